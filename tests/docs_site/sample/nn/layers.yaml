group: nn
description: Layers of networks. Start with `BiasAdd`.
ops:
  - name: BiasAdd
    summary: Adds a bias.
    description: |
      Often follows MatMul, or `ops.linalg.dense.mat_mul`. Add is not `Secret`, nor is `BiasAdd`.
      It computes $y_i = x_i * b_i * c$, see <https://example.org/bias>.

      >>> ops.nn.bias_add([[1.0]], [2.0]).shape
      (1, 1)
    since: "1.1"
    operator: "+"
    aliases: [shift, {name: offset, deprecated: Say shift.}]
    inputs:
      - {name: value, type: T, shape: "*batch channels", doc: The tensor. It has channels.}
      - {name: bias, type: T, shape: channels}
    outputs:
      - {name: output, type: T, shape: "*batch channels"}
    attrs:
      - {name: T, type: type, allowed: float}
      - {name: data_format, type: string, allowed: [NHWC, NCHW], default: NHWC, doc: Axis order.}

  - name: OldBias
    deprecated: {message: It rounds badly., replacement: BiasAdd, since: "1.1"}
    stateful: true
    differentiable: false

  - name: Secret
    hidden: true

group: nn
shared:
  - &T {name: T, type: type, allowed: number}
  - &data_format
    name: data_format
    type: string
    allowed: [NHWC, NCHW]
    default: NHWC
    doc: Where the channels are. With "NHWC" they are the last axis, and with "NCHW" axis 1, at any rank.
  - &bias {name: bias, type: T, shape: "channels", doc: One number for each channel.}
ops:
  - name: BiasAdd
    summary: Adds a bias to each channel of a tensor.
    description: |
      Every element of `value` in channel `c` gains `bias[c]`. This is the usual step between a
      `MatMul` or `Conv2D` and an activation.

      It is stricter than `AddV2`, which catches mistakes: `bias` must be a vector with exactly one
      element for each channel, so not even a vector of length 1 is broadcast.

      By default the channels are the last axis:

      >>> value = np.zeros((2, 3), np.float32)
      >>> ops.nn.bias_add(value, [1, 2, 3]).numpy()
      array([[1., 2., 3.],
             [1., 2., 3.]], dtype=float32)

      With "NCHW" they are axis 1, whatever the rank. Here are two channels of length 3:

      >>> value = np.zeros((1, 2, 3), np.float32)
      >>> BiasAdd.create(scope, value, [10, 20], data_format="NCHW").numpy()
      array([[[10., 10., 10.],
              [20., 20., 20.]]], dtype=float32)

      The gradient of `value` is that of the output, and `BiasAddGrad` gives the gradient of `bias`.
    inputs:
      - {name: value, type: T, shape: "_ _ ...", doc: "The tensor to add to, of rank 2 or more."}
      - *bias
    outputs:
      - {name: output, type: T, doc: "The sum, in the shape of `value`."}
    attrs: [*T, *data_format]

  - name: BiasAddV1
    summary: Adds a bias along the last axis.
    description: The form of `BiasAdd` that older graphs hold. It has no `data_format`.
    inputs:
      - {name: value, type: T, shape: "*outer rows channels", doc: The tensor to add to.}
      - *bias
    outputs:
      - {name: output, type: T, shape: "*outer rows channels", doc: The sum.}
    attrs: [*T]

  - name: BiasAddGrad
    summary: Sums over every axis but the channels, which gives the gradient of a bias.
    description: |
      `BiasAdd` uses each bias once for each position in its channel, so the bias's gradient is the
      sum of the output's gradient over those positions.

      >>> ops.nn.bias_add_grad([[1, 2, 3], [10, 20, 30]]).numpy()
      array([11, 22, 33], dtype=int32)
    inputs:
      - {name: out_backprop, type: T, shape: "_ _ ...", doc: "Gradient of the output of `BiasAdd`, of rank 2 or more."}
    outputs:
      - name: output
        type: T
        shape: shape(out_backprop)[1 if data_format == "NCHW" else -1]
        doc: One sum for each channel.
    attrs: [*T, *data_format]

group: fused
shared:
  - &x {name: x, type: T, shape: "*images", doc: A batch of images.}
  - &vector {name: scale, type: U, shape: "_", doc: As for `FusedBatchNormV3`.}
  - &spare {name: reserve_space_1, type: U, doc: As for `FusedBatchNormV3`.}
ops:
  - name: _FusedBatchNormEx
    summary: Computes a `FusedBatchNormV3`, a sum and an activation. TensorFlow's optimiser writes it in files.
    hidden: true
    inputs:
      - *x
      - *vector
      - {<<: *vector, name: offset}
      - {<<: *vector, name: mean}
      - {<<: *vector, name: variance}
      - {<<: *x, name: side_input, count: num_side_inputs, doc: What is added before the activation.}
    outputs:
      - {<<: *x, name: y, doc: The result of the activation.}
      - {<<: *spare, name: batch_mean}
      - {<<: *spare, name: batch_variance}
      - *spare
      - {<<: *spare, name: reserve_space_2}
      - {<<: *spare, name: reserve_space_3}
    attrs:
      - {name: T, type: type, allowed: [float16, bfloat16, float32]}
      - {name: U, type: type, allowed: [float32]}
      - {name: epsilon, type: float, default: 1e-4, doc: As for `FusedBatchNormV3`.}
      - {name: exponential_avg_factor, type: float, default: 1, doc: As for `FusedBatchNormV3`.}
      - {name: num_side_inputs, type: int, default: 0, minimum: 0}
      - {name: activation_mode, type: string, default: Identity, doc: "`Identity` or `Relu`."}
      - {name: data_format, type: string, allowed: [NHWC, NCHW], default: NHWC, doc: Axis order.}
      - {name: is_training, type: bool, default: true, doc: As for `FusedBatchNormV3`.}
    constraints:
      - check: activation_mode in ["Identity", "Relu"]
        message: activation_mode is not one that is allowed.

group: nn
shared:
  - &narrow {name: T, type: type, allowed: [float16, bfloat16, float32]}
  - &single {name: T, type: type, allowed: [float32]}
  - &U {<<: *single, name: U}
  - &epsilon {name: epsilon, type: float, default: 1e-4, doc: Added to the variance so that it is never zero.}
  - &factor
    name: exponential_avg_factor
    type: float
    default: 1.0
    doc: In training, the weight of this batch in `batch_mean` and `batch_variance`.
  - &data_format
    name: data_format
    type: string
    allowed: [NHWC, NCHW]
    default: NHWC
    doc: The order of the axes of `x`, where C is the channels.
  - &any_data_format {<<: *data_format, allowed: [NHWC, NCHW, NDHWC, NCDHW]}
  - &is_training
    name: is_training
    type: bool
    default: true
    doc: Whether the batch is normalised by its own moments, rather than by given ones.

  - &x {name: x, type: T, doc: The batch to normalise.}
  - &scale {name: scale, type: U, shape: "channels", doc: What each normalised channel is multiplied by.}
  - &offset {name: offset, type: U, shape: "channels", doc: What is then added to it.}
  - &mean {name: mean, type: U, shape: "_", doc: The running mean. It may be empty in training with a factor of 1.}
  - &variance {name: variance, type: U, shape: "_", doc: The running variance. It may be empty when `mean` may.}
  - &inputs [*x, *scale, *offset, *mean, *variance]
  - &y {name: y, type: T, doc: The normalised batch.}
  - &batch_mean {name: batch_mean, type: U, shape: "channels", doc: The new running mean.}
  - &batch_variance {name: batch_variance, type: U, shape: "channels", doc: "The new running variance, with Bessel's correction."}
  - &used_mean {name: reserve_space_1, type: U, shape: "channels", doc: The mean that `x` was normalised by.}
  - &used_variance {name: reserve_space_2, type: U, shape: "channels", doc: The variance that `x` was normalised by.}
  - &spare {name: reserve_space_3, type: U, doc: Unused here; GPU engines keep working data in it.}
  - &y_backprop {name: y_backprop, type: T, doc: Gradient of `y`.}
  - &x_backprop {name: x_backprop, type: T, doc: Gradient of `x`.}
  - &scale_backprop {name: scale_backprop, type: U, shape: "channels", doc: Gradient of `scale`.}
  - &offset_backprop {name: offset_backprop, type: U, shape: "channels", doc: Gradient of `offset`.}
  - &empty {name: reserve_space_4, type: U, shape: "0", doc: Always empty.}

  - &image {type: T, shape: "batch height width channels"}
bases:
  ResponseNorm:
    attrs:
      - {name: depth_radius, type: int, default: 5, doc: How many channels on each side are neighbours.}
      - {name: bias, type: float, default: 1.0, doc: The constant term of the divisor.}
      - {name: alpha, type: float, default: 1.0, doc: The weight of the sum of squares.}
      - {name: beta, type: float, default: 0.5, doc: The exponent.}
      - {<<: *narrow, default: float32}
    constraints:
      - check: depth_radius >= 0
        message: depth_radius must not be negative.
ops:
  - name: FusedBatchNormV3
    aliases: [batch_norm]
    summary: Normalises each channel to a mean of 0 and a variance of 1, then scales and shifts it.
    description: |
      The result is $\text{scale} \cdot (x - \mu) / \sqrt{\sigma^2 + \epsilon} + \text{offset}$.

      In training, $\mu$ and $\sigma^2$ are measured over all the other axes of `x`, and the running
      moments move towards them by `exponential_avg_factor`. Otherwise they are `mean` and
      `variance`, which come out unchanged.

      >>> x = np.float32([1, 5]).reshape(2, 1, 1, 1)
      >>> norm = ops.nn.batch_norm(x, [2.0], [10.0], [0.0], [1.0], epsilon=0.0)
      >>> norm.y.numpy().ravel(), norm.batch_mean.numpy()
      (array([ 8., 12.], dtype=float32), array([3.], dtype=float32))
    inputs: *inputs
    outputs: [*y, *batch_mean, *batch_variance, *used_mean, *used_variance, *spare]
    attrs: [*narrow, {<<: *U, allowed: [bfloat16, float32]}, *epsilon, *factor, *any_data_format, *is_training]

  - name: FusedBatchNormV2
    summary: The form of `FusedBatchNormV3` for images only.
    inputs: *inputs
    outputs: [*y, *batch_mean, *batch_variance, *used_mean, *used_variance]
    attrs: [*narrow, *U, *epsilon, *factor, *data_format, *is_training]

  - name: FusedBatchNorm
    summary: The form of `FusedBatchNormV3` for float32 images only.
    inputs: [*x, {<<: *scale, type: T}, {<<: *offset, type: T}, {<<: *mean, type: T}, {<<: *variance, type: T}]
    outputs:
      - *y
      - {<<: *batch_mean, type: T}
      - {<<: *batch_variance, type: T}
      - {<<: *used_mean, type: T}
      - {<<: *used_variance, type: T}
    attrs: [*single, *epsilon, *factor, *data_format, *is_training]

  - name: FusedBatchNormGradV3
    summary: The gradient of `FusedBatchNormV3` for `x`, `scale` and `offset`.
    description: In training, the gradient of `x` includes its effect on the batch's own moments.
    inputs: [*y_backprop, *x, {<<: *scale, type: float32}, *used_mean, *used_variance, *spare]
    outputs: [*x_backprop, *scale_backprop, *offset_backprop, *empty, {<<: *empty, name: reserve_space_5}]
    attrs: [*narrow, *U, *epsilon, *any_data_format, *is_training]

  - name: FusedBatchNormGradV2
    summary: The gradient of `FusedBatchNormV2` for `x`, `scale` and `offset`.
    inputs: [*y_backprop, *x, {<<: *scale, type: float32}, *used_mean, *used_variance]
    outputs: [*x_backprop, *scale_backprop, *offset_backprop, {<<: *empty, name: reserve_space_3}, *empty]
    attrs: [*narrow, *U, *epsilon, *data_format, *is_training]

  - name: FusedBatchNormGrad
    summary: The gradient of `FusedBatchNorm` for `x`, `scale` and `offset`.
    inputs: [*y_backprop, *x, {<<: *scale, type: T}, {<<: *used_mean, type: T}, {<<: *used_variance, type: T}]
    outputs:
      - *x_backprop
      - {<<: *scale_backprop, type: T}
      - {<<: *offset_backprop, type: T}
      - {<<: *empty, name: reserve_space_3, type: T}
      - {<<: *empty, type: T}
    attrs: [*single, *epsilon, *data_format, *is_training]

  - name: LRN
    extends: ResponseNorm
    aliases: [local_response_normalization]
    summary: Local response normalisation, which damps each channel by the energy of its neighbours.
    description: |
      Each element is divided by $(\text{bias} + \alpha s)^\beta$, where $s$ is the sum of the squares
      of that pixel's channels within `depth_radius` of its own.

      >>> ops.nn.lrn([[[[3.0, 4.0]]]], bias=0.0).numpy()
      array([[[[0.6, 0.8]]]], dtype=float32)
    inputs: [{<<: *image, name: input, doc: A batch of images.}]
    outputs: [{<<: *image, name: output, doc: The normalised images.}]

  - name: LRNGrad
    extends: ResponseNorm
    summary: The gradient of `LRN`.
    inputs:
      - {<<: *image, name: input_grads, doc: Gradient of the normalised images.}
      - {<<: *image, name: input_image, doc: The input of `LRN`.}
      - {<<: *image, name: output_image, doc: Its output.}
    outputs: [{<<: *image, name: output, doc: Gradient of `input_image`.}]

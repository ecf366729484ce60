group: nn
shared:
  - &ksize
    name: ksize
    type: list[int]
    min_length: 4
    doc: The window's size along each axis, in the order of `data_format`; 1 for batch and channels.
  - &strides
    name: strides
    type: list[int]
    min_length: 4
    doc: The window's step along each axis, ordered like `ksize`.
  - &padding
    name: padding
    type: string
    allowed: [SAME, VALID]
    doc: >-
      "VALID" keeps windows inside the input. "SAME" lets them overhang, to give
      `ceil(size / stride)` outputs; the part that overhangs is ignored.
  - &any_padding
    <<: *padding
    allowed: [SAME, VALID, EXPLICIT]
    doc: >-
      "VALID" keeps windows inside the input. "SAME" lets them overhang, to give
      `ceil(size / stride)` outputs, and "EXPLICIT" by `explicit_paddings`; that part is ignored.
  - &explicit_paddings
    name: explicit_paddings
    type: list[int]
    default: []
    minimum: 0
    doc: With "EXPLICIT" padding, the overhang before and after each axis in turn; 8 numbers.
  - &data_format
    name: data_format
    type: string
    allowed: [NHWC, NCHW]
    default: NHWC
    doc: The order of the batch (N), height (H), width (W) and channel (C) axes.
  - &any_data_format
    <<: *data_format
    allowed: [NHWC, NCHW, NCHW_VECT_C]
    doc: >-
      The order of the batch (N), height (H), width (W) and channel (C) axes. "NCHW_VECT_C" is
      "NCHW" with the channels packed in groups along a fifth axis.
  - &ksize_3d {<<: *ksize, min_length: 5}
  - &strides_3d {<<: *strides, min_length: 5}
  - &data_format_3d
    <<: *data_format
    allowed: [NDHWC, NCDHW]
    default: NDHWC
    doc: The order of the batch (N), depth (D), height (H), width (W) and channel (C) axes.
  - &float {name: T, type: type, allowed: float}
  - &real {name: T, type: type, allowed: real}
  - &narrow {name: T, type: type, allowed: [float16, bfloat16, float32]}
  - &poolable {name: T, type: type, allowed: [float, signed, uint8, uint16, qint8], default: float32}
  - &average_attrs [*ksize, *strides, *padding, *data_format, *float]
  - &average_attrs_3d [*ksize_3d, *strides_3d, *padding, *data_format_3d, *float]
  - &Targmax {name: Targmax, type: type, allowed: index}
  - &plain_ksize {<<: *ksize, doc: "The window's size, as `[1, height, width, 1]`."}
  - &include_batch_in_index
    name: include_batch_in_index
    type: bool
    default: false
    doc: Whether `argmax` counts from the start of the whole batch, rather than of each image.
  - &argmax_grad_attrs [*plain_ksize, *strides, *padding, *include_batch_in_index, *Targmax, *real]

  - &images {name: input, type: T, doc: A batch of images.}
  - &volumes {name: input, type: T, shape: "_ _ _ _ _", doc: A batch of volumes.}
  - &ksize_input {name: ksize, type: int32, shape: "4", doc: "The window's size along each axis, in the order of `data_format`."}
  - &strides_input {name: strides, type: int32, shape: "4", doc: The window's step along each axis.}
  - &orig_input_shape {name: orig_input_shape, type: int32, shape: "4", doc: Shape of the tensor that was pooled.}
  - &orig_input {name: orig_input, type: T, doc: The tensor that was pooled.}
  - &orig_output {name: orig_output, type: T, doc: The result of pooling it.}
  - &grad {name: grad, type: T, doc: Gradient of the pooled output.}
  - &grad_grad {name: grad, type: T, doc: A tensor in the shape of the one that was pooled.}
  - &argmax {name: argmax, type: Targmax, doc: "Where each maximum is, as `(y * width + x) * channels + c`."}
  - &maxima {name: output, type: T, doc: The maximum of each window.}
  - &means [{name: output, type: T, doc: The mean of each window.}]
  - &input_gradient [{name: output, type: T, doc: Gradient of the tensor that was pooled.}]
  - &picked [{name: output, type: T, doc: "For each window, the element of `grad` at its maximum."}]
ops:
  - name: AvgPool
    summary: Takes the mean of each window of a batch of images.
    description: |
      Channels are pooled separately. A window that overhangs the edge is averaged over the pixels
      that it really covers, so padding never darkens the border.

      >>> image = np.float32([[1, 3, 5], [1, 3, 7]]).reshape(1, 2, 3, 1)
      >>> ops.nn.avg_pool(image, [1, 2, 2, 1], [1, 2, 2, 1], "SAME").numpy().ravel()
      array([2., 6.], dtype=float32)
    inputs: [{<<: *images, name: value, shape: "_ _ _ _"}]
    outputs: *means
    attrs: *average_attrs

  - name: AvgPoolGrad
    summary: Spreads each pooled gradient evenly over the window it came from.
    description: |
      This is the gradient of `AvgPool`, and takes the same attrs. A mean weighs its pixels equally
      whatever their values, so the op needs only the shape of the tensor that was pooled.

      Each element of `grad` is divided by the number of pixels that its window covers, and added to
      each of them. Two 2x2 windows side by side:

      >>> grad = np.float32([4, 8]).reshape(1, 1, 2, 1)
      >>> spread = AvgPoolGrad.create(scope, [1, 2, 4, 1], grad, [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
      >>> spread.numpy()[0, :, :, 0]
      array([[1., 1., 2., 2.],
             [1., 1., 2., 2.]], dtype=float32)

      Where windows overlap, their shares add up. A pixel that no window covers gets zero.

      >>> spread = ops.nn.avg_pool_grad([1, 2, 3, 1], grad, [1, 2, 2, 1], [1, 1, 1, 1], "VALID")
      >>> spread.numpy()[0, :, :, 0]
      array([[1., 3., 2.],
             [1., 3., 2.]], dtype=float32)

      The op is linear in `grad`, and its own gradient is `AvgPool`. A gradient rule reads the
      arguments of an operation through its `Inputs` view:

      >>> inputs = AvgPoolGrad.Inputs(spread.op)
      >>> inputs.ksize, inputs.padding, inputs.data_format
      ((1, 2, 2, 1), 'VALID', 'NHWC')
    inputs:
      - {<<: *orig_input_shape, doc: "Shape of the tensor that was pooled, in the order of `data_format`."}
      - {<<: *grad, shape: "_ _ _ _", doc: "Gradient of the pooled output, in the shape that `AvgPool` gives."}
    outputs:
      - {name: output, type: T, doc: "Gradient of the tensor that was pooled, of shape `orig_input_shape`."}
    attrs: *average_attrs

  - name: AvgPool3D
    summary: Takes the mean of each window of a batch of volumes.
    description: This is `AvgPool` with one more spatial axis.
    inputs: [*volumes]
    outputs: *means
    attrs: *average_attrs_3d

  - name: AvgPool3DGrad
    summary: The gradient of `AvgPool3D`, which spreads each pooled gradient evenly over its window.
    inputs: [{<<: *orig_input_shape, shape: "5"}, {<<: *grad, shape: "_ _ _ _ _"}]
    outputs: *input_gradient
    attrs: *average_attrs_3d

  - name: MaxPool
    extends: ExplicitlyPadded
    summary: Takes the maximum of each window of a batch of images.
    description: |
      Channels are pooled separately. The window may instead span channels, if it is one pixel in
      size and cuts them into equal runs.

      >>> image = np.float32([[1, 3, 5, 0], [4, 2, 7, 6]]).reshape(1, 2, 4, 1)
      >>> ops.nn.max_pool(image, [1, 2, 2, 1], [1, 2, 2, 1], "VALID").numpy().ravel()
      array([4., 7.], dtype=float32)
    inputs: [*images]
    outputs: [*maxima]
    attrs: [*poolable, *ksize, *strides, *any_padding, *explicit_paddings, *any_data_format]

  - name: MaxPoolV2
    summary: Like `MaxPool`, with the window's size and step as tensors.
    inputs: [*images, *ksize_input, *strides_input]
    outputs: [*maxima]
    attrs: [*poolable, *padding, *any_data_format]

  - name: MaxPool3D
    summary: Takes the maximum of each window of a batch of volumes.
    description: This is `MaxPool` with one more spatial axis.
    inputs: [*volumes]
    outputs: [*maxima]
    attrs: [*ksize_3d, *strides_3d, *padding, *data_format_3d, *narrow]

  - name: MaxPoolWithArgmax
    summary: Like `MaxPool`, and also says where each maximum is.
    description: |
      In a tie, the first pixel in reading order is named.

      >>> image = np.float32([[1, 3, 5, 0], [4, 2, 7, 6]]).reshape(1, 2, 4, 1)
      >>> output, argmax = ops.nn.max_pool_with_argmax(image, [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
      >>> argmax.numpy().ravel()
      array([4, 6])
    inputs: [&plain_images {<<: *images, shape: "batch height width channels"}]
    outputs: [*maxima, *argmax]
    attrs:
      - *plain_ksize
      - *strides
      - {<<: *Targmax, default: int64, doc: The dtype of `argmax`.}
      - *padding
      - *include_batch_in_index
      - *real

  - name: MaxPoolGrad
    extends: ExplicitlyPadded
    summary: The gradient of `MaxPool`, which sends each pooled gradient to its window's maximum.
    description: |
      In a tie, the first pixel in reading order gets all of it.

      >>> image = np.float32([1, 3, 7, 7]).reshape(1, 1, 4, 1)
      >>> window = [1, 1, 2, 1]
      >>> pooled = ops.nn.max_pool(image, window, window, "VALID")
      >>> grad = np.float32([10, 20]).reshape(1, 1, 2, 1)
      >>> ops.nn.max_pool_grad(image, pooled, grad, window, window, "VALID").numpy().ravel()
      array([ 0., 10., 20.,  0.], dtype=float32)
    inputs: [*orig_input, *orig_output, *grad]
    outputs: *input_gradient
    attrs: [*ksize, *strides, *any_padding, *explicit_paddings, *data_format, {<<: *real, default: float32}]

  - name: MaxPoolGradV2
    summary: The gradient of `MaxPoolV2`, which sends each pooled gradient to its window's maximum.
    inputs: [*orig_input, *orig_output, *grad, *ksize_input, *strides_input]
    outputs: *input_gradient
    attrs: [*padding, *data_format, {<<: *real, default: float32}]

  - name: MaxPool3DGrad
    summary: The gradient of `MaxPool3D`, which sends each pooled gradient to its window's maximum.
    inputs: [{<<: *orig_input, type: TInput}, {<<: *orig_output, type: TInput}, *grad]
    outputs: *input_gradient
    attrs:
      - *ksize_3d
      - *strides_3d
      - *padding
      - *data_format_3d
      - {<<: *narrow, default: float32}
      - {<<: *narrow, name: TInput, default: float32}

  - name: MaxPoolGradWithArgmax
    summary: The gradient of `MaxPoolWithArgmax`, which adds each pooled gradient where `argmax` points.
    inputs: [*plain_images, *grad, *argmax]
    outputs: *input_gradient
    attrs: *argmax_grad_attrs

  - name: MaxPoolGradGrad
    summary: The gradient of `MaxPoolGrad`, which reads `grad` at each window's maximum.
    inputs: [*orig_input, *orig_output, *grad_grad]
    outputs: *picked
    attrs: [*ksize, *strides, *padding, *data_format, *real]

  - name: MaxPoolGradGradV2
    summary: The gradient of `MaxPoolGradV2`, which reads `grad` at each window's maximum.
    inputs: [*orig_input, *orig_output, *grad_grad, *ksize_input, *strides_input]
    outputs: *picked
    attrs: [*padding, *data_format, *real]

  - name: MaxPool3DGradGrad
    summary: The gradient of `MaxPool3DGrad`, which reads `grad` at each window's maximum.
    inputs: [*orig_input, *orig_output, *grad_grad]
    outputs: *picked
    attrs: [*ksize_3d, *strides_3d, *padding, *data_format_3d, *real]

  - name: MaxPoolGradGradWithArgmax
    summary: The gradient of `MaxPoolGradWithArgmax`, which reads `grad` where `argmax` points.
    inputs: [*plain_images, *grad_grad, *argmax]
    outputs: *picked
    attrs: *argmax_grad_attrs

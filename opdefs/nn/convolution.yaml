group: nn
shared:
  - &T {name: T, type: type, allowed: float}
  - &T_or_int32 {name: T, type: type, allowed: [float, int32]}
  - &strides
    name: strides
    type: list[int]
    doc: The filter's step along each axis, in the order of `data_format`; 1 for batch and channels.
  - &dilations
    name: dilations
    type: list[int]
    default: [1, 1, 1, 1]
    doc: The distance between the filter's taps along each axis, ordered like `strides`.
  - &cudnn {name: use_cudnn_on_gpu, type: bool, default: true, doc: A hint for GPU engines. It does not change the result.}
  - &padding
    name: padding
    type: string
    allowed: [SAME, VALID, EXPLICIT]
    doc: >-
      "VALID" keeps the filter inside the input. "SAME" adds zeros, any odd one at the end, to give
      `ceil(size / stride)` outputs. "EXPLICIT" adds the zeros of `explicit_paddings`.
  - &explicit_paddings
    name: explicit_paddings
    type: list[int]
    default: []
    minimum: 0
    doc: With "EXPLICIT" padding, how many zeros go before and after each axis in turn; 8 numbers.
  - &data_format
    name: data_format
    type: string
    allowed: [NHWC, NCHW]
    default: NHWC
    doc: The order of the batch, height, width and channel axes. The filter's order never changes.
  - &attrs_2d [*T_or_int32, *strides, *cudnn, *padding, *explicit_paddings, *data_format, *dilations]
  - &attrs_depthwise [*T, *strides, *padding, *explicit_paddings, *data_format, *dilations]
  - &strides_3d {<<: *strides, min_length: 5}
  - &padding_3d
    <<: *padding
    allowed: [SAME, VALID]
    doc: >-
      "VALID" keeps the filter inside the input. "SAME" adds zeros, any odd one at the end, to give
      `ceil(size / stride)` outputs.
  - &data_format_3d
    <<: *data_format
    allowed: [NDHWC, NCDHW]
    default: NDHWC
    doc: The order of the batch, depth, height, width and channel axes. The filter's order never changes.
  - &dilations_3d {<<: *dilations, default: [1, 1, 1, 1, 1]}
  - &attrs_3d [*T, *strides_3d, *padding_3d, *data_format_3d, *dilations_3d]

  - &images {name: input, type: T, shape: "_ _ _ _", doc: A batch of images.}
  - &volumes {name: input, type: T, shape: "_ _ _ _ _", doc: A batch of volumes.}
  - &filter {name: filter, type: T, shape: "height width in_channels out_channels", doc: The weights.}
  - &filter_3d {<<: *filter, shape: "depth height width in_channels out_channels"}
  - &filter_depthwise {<<: *filter, shape: "height width channels multiplier"}
  - &output {name: output, type: T, shape: "_ _ _ _", doc: "The filter's response at each position, laid out like the input."}
  - &backprop {name: out_backprop, type: T, shape: "_ _ _ _", doc: Gradient of the convolution's output.}
  - &backprop_3d {<<: *backprop, shape: "_ _ _ _ _"}
  - &input_sizes {name: input_sizes, type: int32, shape: "4", doc: Shape of the convolution's input.}
  - &filter_sizes {name: filter_sizes, type: int32, shape: "4", doc: Shape of the filter.}
  - &input_gradient [{name: output, type: T, doc: Gradient of the input.}]
  - &filter_gradient [{name: output, type: T, doc: Gradient of the filter.}]
bases:
  ExplicitlyPadded:
    constraints:
      - check: len(explicit_paddings) == (8 if padding == "EXPLICIT" else 0)
        message: >-
          explicit_paddings must be 8 numbers if padding is "EXPLICIT", and must be empty unless it
          is.
      - check: >-
          sum(explicit_paddings[:2] + (explicit_paddings[6:] if data_format == "NHWC" else
          explicit_paddings[2:4])) == 0
        message: explicit_paddings must be 0 for N and C.
ops:
  - name: Conv2D
    extends: ExplicitlyPadded
    summary: Slides a bank of filters over a batch of images.
    description: |
      Each output is the dot product of one filter with the patch under it. The filter is not
      flipped, so strictly this is a correlation. With strides $s$, dilations $d$ and the padded
      input $x$:

      $y[n, i, j, k] = \sum_{p, q, c} x[n, s_1 i + d_1 p, s_2 j + d_2 q, c] \, f[p, q, c, k]$

      If the input has several times the filter's `in_channels`, the convolution is grouped: input
      and output channels are cut into that many runs, and each run of outputs sees only its own
      run of inputs.

      A filter of ones sums each 2x2 patch:

      >>> image = np.arange(9, dtype=np.float32).reshape(1, 3, 3, 1)
      >>> ones = np.ones((2, 2, 1, 1), np.float32)
      >>> ops.nn.conv2d(image, ones, [1, 1, 1, 1], "VALID").numpy()[0, :, :, 0]
      array([[ 8., 12.],
             [20., 24.]], dtype=float32)
    inputs: [*images, *filter]
    outputs: [*output]
    attrs: *attrs_2d

  - name: Conv2DBackpropInput
    extends: ExplicitlyPadded
    aliases: [conv2d_transpose]
    summary: The gradient of `Conv2D` for its input, also known as a transposed convolution.
    description: |
      Each element of `out_backprop` adds a scaled copy of its filter to the patch that it came
      from. With a stride above 1, that enlarges an image:

      >>> small = np.float32([1, 2]).reshape(1, 1, 2, 1)
      >>> ones = np.ones((2, 2, 1, 1), np.float32)
      >>> large = ops.nn.conv2d_backprop_input([1, 2, 4, 1], ones, small, [1, 2, 2, 1], "VALID")
      >>> large.numpy()[0, :, :, 0]
      array([[1., 1., 2., 2.],
             [1., 1., 2., 2.]], dtype=float32)
    inputs:
      - {<<: *input_sizes, shape: "_", doc: "Shape of the convolution's input, or only its height and width."}
      - *filter
      - *backprop
    outputs: *input_gradient
    attrs: *attrs_2d
    constraints:
      - check: shape(input_sizes)[0] in [2, 4]
        message: input_sizes must hold 4 or 2 sizes.

  - name: Conv2DBackpropFilter
    extends: ExplicitlyPadded
    summary: The gradient of `Conv2D` for its filter.
    description: It is the sum of all the input's patches, each weighted by its output's gradient.
    inputs: [*images, *filter_sizes, *backprop]
    outputs: *filter_gradient
    attrs: [*T, *strides, *cudnn, *padding, *explicit_paddings, *data_format, *dilations]

  - name: DepthwiseConv2dNative
    extends: ExplicitlyPadded
    aliases: [depthwise_conv2d]
    summary: Convolves each channel of a batch of images with its own filters.
    description: |
      Unlike in `Conv2D`, channels are never mixed. Input channel `c` and filter `m` give output
      channel `c * multiplier + m`.

      Here the first channel is summed over the window, and the second is differenced:

      >>> image = np.float32([[[[1, 10], [2, 30]]]])
      >>> weights = np.float32([[1, -1], [1, 1]]).reshape(1, 2, 2, 1)
      >>> ops.nn.depthwise_conv2d(image, weights, [1, 1, 1, 1], "VALID").numpy()
      array([[[[ 3., 20.]]]], dtype=float32)
    inputs: [*images, *filter_depthwise]
    outputs: [*output]
    attrs: *attrs_depthwise

  - name: DepthwiseConv2dNativeBackpropInput
    extends: ExplicitlyPadded
    summary: The gradient of `DepthwiseConv2dNative` for its input.
    inputs: [*input_sizes, *filter_depthwise, *backprop]
    outputs: *input_gradient
    attrs: *attrs_depthwise

  - name: DepthwiseConv2dNativeBackpropFilter
    extends: ExplicitlyPadded
    summary: The gradient of `DepthwiseConv2dNative` for its filter.
    inputs: [*images, *filter_sizes, *backprop]
    outputs: *filter_gradient
    attrs: *attrs_depthwise

  - name: Conv3D
    summary: Slides a bank of filters over a batch of volumes.
    description: |
      This is `Conv2D` with one more spatial axis, and it forms groups in the same way.

      >>> volume = np.ones((1, 4, 4, 4, 3), np.float32)
      >>> weights = np.ones((2, 2, 2, 3, 5), np.float32)
      >>> ops.nn.conv3d(volume, weights, [1, 2, 2, 2, 1], "VALID").shape
      (1, 2, 2, 2, 5)
    inputs: [*volumes, *filter_3d]
    outputs: [{<<: *output, shape: "_ _ _ _ _"}]
    attrs: *attrs_3d

  - name: Conv3DBackpropInputV2
    aliases: [conv3d_transpose]
    summary: The gradient of `Conv3D` for its input, also known as a transposed convolution.
    inputs: [{<<: *input_sizes, type: Tshape, shape: "5"}, *filter_3d, *backprop_3d]
    outputs: *input_gradient
    attrs:
      - *T
      - *strides_3d
      - *padding_3d
      - *data_format_3d
      - *dilations_3d
      - {name: Tshape, type: type, allowed: index, default: int32}

  - name: Conv3DBackpropFilterV2
    summary: The gradient of `Conv3D` for its filter.
    inputs: [*volumes, {<<: *filter_sizes, shape: "5"}, *backprop_3d]
    outputs: *filter_gradient
    attrs: *attrs_3d

group: nn
shared:
  - &input {name: input, type: T, shape: "batch height width channels", doc: A batch of images.}
  - &filter {name: filter, type: T, shape: "rows columns channels", doc: What is added to each element of a window.}
  - &output {name: output, type: T, shape: "batch _ _ channels", doc: The largest sum in each window.}
  - &backprop_inputs [*input, *filter, {<<: *output, name: out_backprop, doc: Gradient of the dilated images.}]
  - &attrs
    - {name: T, type: type, allowed: real}
    - {name: strides, type: "list[int]", min_length: 4, doc: "The window's step, as `[1, down, across, 1]`."}
    - {name: rates, type: "list[int]", min_length: 4, doc: "The distance between taps, as `[1, down, across, 1]`."}
    - name: padding
      type: string
      allowed: [SAME, VALID]
      doc: >-
        "VALID" keeps windows inside the image. "SAME" gives `ceil(size / stride)` outputs, and
        ignores taps that fall outside.
bases:
  Dilation:
    constraints:
      - check: rows > 0 and columns > 0
        message: A filter without rows or columns would read nothing.
ops:
  - name: Dilation2D
    extends: Dilation
    summary: Greyscale dilation, which takes the maximum of each window plus a filter.
    description: |
      It is `DepthwiseConv2dNative` with the maximum in place of the sum, and the sum in place of the
      product. With a filter of zeros it equals `MaxPool`.

      >>> image = np.float32([0, 0, 5, 0, 0]).reshape(1, 1, 5, 1)
      >>> peak = np.float32([-1, 0, -1]).reshape(1, 3, 1)
      >>> ops.nn.dilation2d(image, peak, [1, 1, 1, 1], [1, 1, 1, 1], "SAME").numpy().ravel()
      array([0., 4., 5., 4., 0.], dtype=float32)
    inputs: [*input, *filter]
    outputs: [*output]
    attrs: *attrs

  - name: Dilation2DBackpropInput
    extends: Dilation
    summary: The gradient of `Dilation2D` for its input.
    description: Each output's gradient goes to the pixel that gave its maximum; the first, in a tie.
    inputs: *backprop_inputs
    outputs: [{<<: *input, name: in_backprop, doc: Gradient of the input.}]
    attrs: *attrs

  - name: Dilation2DBackpropFilter
    extends: Dilation
    summary: The gradient of `Dilation2D` for its filter.
    description: Each output's gradient goes to the tap that gave its maximum; the first, in a tie.
    inputs: *backprop_inputs
    outputs: [{<<: *filter, name: filter_backprop, doc: Gradient of the filter.}]
    attrs: *attrs

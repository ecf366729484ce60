group: quantization
shared:
  - &inputs {name: inputs, type: float32, shape: "*shape", doc: The values to quantize.}
  - &outputs {name: outputs, type: float32, shape: "*shape", doc: The nearest level to each value.}
  - &gradients {name: gradients, type: float32, shape: "*shape", doc: The gradient of the quantized values.}
  - &backprops {name: backprops_wrt_input, type: float32, shape: "*shape", doc: "The gradient of `inputs`: `gradients` within the range, and zero outside."}
  - &min {name: min, type: float32, shape: "", doc: The low end of the range.}
  - &max {name: max, type: float32, shape: "", doc: The high end of the range.}
  - &channel_min {name: min, type: float32, shape: "channels", doc: The low end of each channel's range.}
  - &channel_max {name: max, type: float32, shape: "channels", doc: The high end of each channel's range.}
  - &wrt_min {name: backprop_wrt_min, type: float32, shape: "", doc: The sum of `gradients` where `inputs` is below the range.}
  - &wrt_max {name: backprop_wrt_max, type: float32, shape: "", doc: The sum of `gradients` where `inputs` is above the range.}
bases:
  FixedRange:
    attrs:
      - {name: min, type: float, default: -6, doc: The low end of the range.}
      - {name: max, type: float, default: 6, doc: "The high end of the range, above `min`."}
    constraints:
      - check: min < max
        message: min must be less than max.
  Quantizer:
    attrs:
      - {name: num_bits, type: int, default: 8, doc: "From 2 to 16. There are `2 ** num_bits` levels."}
      - {name: narrow_range, type: bool, default: false, doc: "Use one level fewer, so that a symmetric range has zero in its middle."}
    constraints:
      - check: 2 <= num_bits <= 16
        message: num_bits must be from 2 to 16.
ops:
  - name: FakeQuantWithMinMaxArgs
    extends: [FixedRange, Quantizer]
    summary: Rounds values to evenly spaced levels in a fixed range, and keeps them as floats.
    description: |
      This lets a model train with the error that integer inference will bring. The range is first
      shifted as little as it takes for zero to be one of the levels. Values outside it are clamped.
      The gradient passes unchanged within the range, as if there were no rounding.

      >>> x = [-1.0, 0.4, 1.6, 9.0]
      >>> ops.quantization.fake_quant_with_min_max_args(x, min=0, max=3, num_bits=2).numpy()
      array([0., 0., 2., 3.], dtype=float32)
    inputs: [*inputs]
    outputs: [*outputs]

  - name: FakeQuantWithMinMaxVars
    extends: Quantizer
    summary: Rounds values to evenly spaced levels in a range that can be trained.
    description: |
      Like `FakeQuantWithMinMaxArgs`, but each end of the range gets the gradient of the values that
      were clamped to it. If both ends are zero, so is the result. If they have crossed, every value
      is clamped to the low end, and one that lies between them passes its gradient to both.

      >>> ops.quantization.fake_quant_with_min_max_vars([0.4, 1.6], 0.0, 3.0, num_bits=2).numpy()
      array([0., 2.], dtype=float32)
    inputs: [*inputs, *min, *max]
    outputs: [*outputs]

  - name: FakeQuantWithMinMaxVarsPerChannel
    extends: Quantizer
    summary: Rounds values to evenly spaced levels, with a trainable range for each channel.
    description: |
      Like `FakeQuantWithMinMaxVars` for each position along the last axis.

      >>> quantize = ops.quantization.fake_quant_with_min_max_vars_per_channel
      >>> quantize([[2.6, 2.6]], [0.0, 0.0], [3.0, 6.0], num_bits=2).numpy()
      array([[3., 2.]], dtype=float32)
    inputs: [{<<: *inputs, shape: "*batch channels"}, *channel_min, *channel_max]
    outputs: [{<<: *outputs, shape: "*batch channels"}]

  - name: FakeQuantWithMinMaxArgsGradient
    extends: [FixedRange, Quantizer]
    summary: Computes the gradient of `FakeQuantWithMinMaxArgs`.
    inputs: [*gradients, *inputs]
    outputs: [{<<: *backprops, name: backprops}]

  - name: FakeQuantWithMinMaxVarsGradient
    extends: Quantizer
    summary: Computes the gradients of `FakeQuantWithMinMaxVars`.
    inputs: [*gradients, *inputs, *min, *max]
    outputs: [*backprops, *wrt_min, *wrt_max]

  - name: FakeQuantWithMinMaxVarsPerChannelGradient
    extends: Quantizer
    summary: Computes the gradients of `FakeQuantWithMinMaxVarsPerChannel`.
    inputs:
      - {<<: *gradients, shape: "*batch channels"}
      - {<<: *inputs, shape: "*batch channels"}
      - *channel_min
      - *channel_max
    outputs:
      - {<<: *backprops, shape: "*batch channels"}
      - {<<: *wrt_min, shape: "channels"}
      - {<<: *wrt_max, shape: "channels"}

group: fused
shared:
  - &args {name: args, type: T, count: num_args, doc: "The further inputs of `fused_ops`, in order."}
  - &num_args {name: num_args, type: int, minimum: 0, doc: The length of `args`.}
  - &fused_ops
    name: fused_ops
    type: "list[string]"
    default: []
    doc: The ops that follow. `BiasAdd` and `Add` take one of `args`, `FusedBatchNorm` takes four,
      and activations such as `Relu` take none.
  - &epsilon {name: epsilon, type: float, default: 1e-4, doc: The `epsilon` of a `FusedBatchNorm`.}
  - &alpha {name: leakyrelu_alpha, type: float, default: 0.2, doc: The slope of a `LeakyRelu`.}
  - &input {name: input, type: T, doc: A batch of images.}
  - &filter {name: filter, type: T, doc: "Weights by row, column, input channel and output."}
  - &output {name: output, type: T, doc: The result of the last op.}
  - &strides {name: strides, type: "list[int]", doc: The step along each axis.}
  - &padding {name: padding, type: string, allowed: [SAME, VALID], doc: How edges are padded.}
  - &data_format
    {name: data_format, type: string, allowed: [NHWC, NCHW], default: NHWC, doc: Axis order.}
  - &dilations
    name: dilations
    type: "list[int]"
    default: [1, 1, 1, 1]
    doc: The distance between the filter's taps along each axis.
ops:
  - name: _FusedMatMul
    summary: Computes a `MatMul` and the ops after it. TensorFlow's optimiser writes it in files.
    hidden: true
    inputs:
      - {name: a, type: T, doc: The left matrix.}
      - {name: b, type: T, doc: The right matrix.}
      - *args
    outputs:
      - {<<: *output, name: product}
    attrs:
      - {name: transpose_a, type: bool, default: false, doc: Whether to transpose `a` first.}
      - {name: transpose_b, type: bool, default: false, doc: Whether to transpose `b` first.}
      - {name: T, type: type, allowed: [bfloat16, float16, float32], doc: The dtype.}
      - *num_args
      - *fused_ops
      - *epsilon
      - *alpha

  - name: _FusedConv2D
    summary: Computes a `Conv2D` and the ops after it. TensorFlow's optimiser writes it in files.
    hidden: true
    inputs:
      - *input
      - *filter
      - {name: args, type: TArgs, doc: "The further inputs of `fused_ops`, in order."}
      - name: host_args
        type: float32
        count: num_host_args
        doc: Scales for quantized convolutions, which only TensorFlow runs.
    outputs: [*output]
    attrs:
      - {name: T, type: type, allowed: [float16, float32, float64, int8, qint8], doc: The dtype.}
      - {name: TArgs, type: "list[type]", min_length: 1, doc: The dtypes of `args`.}
      - *num_args
      - {name: num_host_args, type: int, default: 0, minimum: 0, doc: The length of `host_args`.}
      - *strides
      - {<<: *padding, allowed: [SAME, VALID, EXPLICIT]}
      - name: explicit_paddings
        type: "list[int]"
        default: []
        doc: With `EXPLICIT`, the padding before and after each axis.
      - {<<: *data_format, allowed: [NHWC, NCHW, NCHW_VECT_C]}
      - name: filter_format
        type: string
        allowed: [HWIO, OIHW, OIHW_VECT_I]
        default: HWIO
        doc: The filter's axis order. The NumPy runtime takes only `HWIO`.
      - *dilations
      - {name: use_cudnn_on_gpu, type: bool, default: true, doc: Matters only on a GPU.}
      - *fused_ops
      - *epsilon
      - *alpha

  - name: _FusedDepthwiseConv2dNative
    summary: Computes a `DepthwiseConv2dNative` and the ops after it, as optimised files ask.
    hidden: true
    inputs: [*input, *filter, *args]
    outputs: [*output]
    attrs:
      - {name: T, type: type, allowed: float, doc: The dtype.}
      - *num_args
      - *strides
      - *padding
      - *data_format
      - *dilations
      - *fused_ops
      - *epsilon
      - *alpha

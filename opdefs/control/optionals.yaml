group: control
shared:
  - &optional {name: optional, type: variant, shape: "", doc: "Some tensors, or nothing."}
ops:
  - name: OptionalFromValue
    summary: Wraps tensors, so that a branch can give them where the other gives `OptionalNone`.
    description: TensorFlow passes a branch's intermediate values to its gradient in this way.
    inputs:
      - {name: components, type: Toutput_types, doc: The tensors.}
    outputs: [*optional]
    attrs:
      - {name: Toutput_types, type: "list[type]", min_length: 1}

  - name: OptionalNone
    summary: Gives an optional that holds nothing.
    outputs: [*optional]
    differentiable: false

  - name: OptionalGetValue
    summary: Unwraps what `OptionalFromValue` wrapped.
    description: A gradient through this op raises `GradientError`.
    inputs: [*optional]
    outputs:
      - {name: components, type: output_types, shape: "*output_shapes[item]", doc: The tensors.}
    attrs:
      - {name: output_types, type: "list[type]", min_length: 1, doc: Their dtypes.}
      - {name: output_shapes, type: "list[shape]", min_length: 1, doc: Their shapes.}
    constraints:
      - check: len(output_types) == len(output_shapes)
        message: output_types and output_shapes differ in length.

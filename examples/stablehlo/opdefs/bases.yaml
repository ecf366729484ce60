bases:
  OneResult:
    outputs: [{name: result, type: T, shape: "*s"}]
    attrs: [{name: T, type: type, allowed: element}]

  OneOperand:
    extends: OneResult
    inputs: [{name: operand, type: T, shape: "*s"}]

  # The kernels of Reduce and Sort run a region on whole arrays if all of its ops are elementwise.
  Elementwise:
    extends: OneResult
    metadata: {elementwise: true}

  Unary:
    extends: [OneOperand, Elementwise]

  Binary:
    extends: Elementwise
    inputs:
      - {name: lhs, type: T, shape: "*s"}
      - {name: rhs, type: T, shape: "*s"}

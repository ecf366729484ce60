group: array
shared:
  - &T {name: T, type: type}
  - &pass_through
    inputs:
      - {name: input, type: T, shape: "*shape", doc: Any tensor.}
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The same values.}
    attrs: [*T]
ops:
  - name: Identity
    summary: Passes a tensor on unchanged.
    description: |
      It gives a tensor another name, or makes its users wait for control dependencies.
    <<: *pass_through

  - name: IdentityN
    summary: Passes several tensors on unchanged, once all of them are ready.
    description: |
      >>> count, mean = ops.array.identity_n([3, [0.5, 1.5]])
      >>> mean.numpy()
      array([0.5, 1.5], dtype=float32)
    inputs:
      - {name: input, type: T, doc: Tensors of any dtypes and shapes.}
    outputs:
      - {name: output, type: T, shape: "*shape(input[item])", doc: The same tensors in the same order.}
    attrs:
      - {name: T, type: "list[type]", min_length: 1}

  - name: Snapshot
    summary: Copies a tensor.
    description: |
      Unlike the result of `Identity`, the copy shares no memory with the input. A small slice that
      is copied no longer keeps the large tensor behind it alive.
    <<: *pass_through

  - name: StopGradient
    summary: Passes a tensor on unchanged, but as a constant to differentiation.
    description: |
      Here only the first factor of $x \cdot x$ counts, so the gradient is $x$ and not $2x$.

      >>> x = scope.constant(3.0)
      >>> with opwright.Tape() as tape:
      ...     y = x * ops.array.stop_gradient(x)
      >>> float(tape.gradients(y, x)[0])
      3.0
    <<: *pass_through
    differentiable: false

  - name: PreventGradient
    summary: Passes a tensor on unchanged, and makes it an error to differentiate through it.
    description: |
      Use it where a gradient would be wrong, so that nobody gets one by accident. To treat the
      tensor as a constant instead, use `StopGradient`.
    <<: *pass_through
    attrs:
      - *T
      - {name: message, type: string, default: "", doc: The reason that the error gives.}

  - name: EnsureShape
    summary: Passes a tensor on, and fails unless it has the given shape.
    description: |
      The output's static shape is all that the input's static shape and `shape` know together.
      Whatever cannot be checked while the graph is built is checked when it runs.

      >>> graph = opwright.Graph()
      >>> x = graph.scope.placeholder(np.float32, shape=(8, None))
      >>> EnsureShape.create(graph.scope, x, shape=(None, 3)).shape
      (8, 3)
    <<: *pass_through
    attrs:
      - {name: shape, type: shape, doc: The expected shape. An unknown size matches any.}
      - *T

  - name: CheckNumerics
    summary: Passes a tensor on, and fails if it holds a NaN or an infinity.
    description: |
      The error names the first such element. The gradient is checked in the same way.

      >>> ops.array.check_numerics([1.0, 2.0], "after the first layer").numpy()
      array([1., 2.], dtype=float32)
    stateful: true
    inputs:
      - {name: tensor, type: T, shape: "*shape", doc: The values to check.}
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The same values.}
    attrs:
      - {name: T, type: type, allowed: float}
      - {name: message, type: string, doc: Text that the error starts with.}

  - name: PlaceholderWithDefault
    summary: An input of a graph that need not be fed.
    description: |
      >>> graph = opwright.Graph()
      >>> rate = PlaceholderWithDefault.create(graph.scope, 0.5, shape=())
      >>> session = opwright.Session(graph)
      >>> float(session.run(rate)), float(session.run(rate, {rate: 0.25}))
      (0.5, 0.25)
    inputs:
      - {name: input, type: dtype, doc: The value when nothing is fed.}
    outputs:
      - {name: output, type: dtype, shape: "*shape", doc: The value that was fed or else the default.}
    attrs:
      - {name: dtype, type: type}
      - {name: shape, type: shape, doc: The shape that a fed value and the default must fit.}
    constraints:
      - check: shape(input) == shape
        message: input must have the shape that the attr gives.

  - name: Bitcast
    summary: Reads the bytes of a tensor as another dtype.
    description: |
      Values are not converted; for that, use `Cast`. If the new dtype is narrower, each element
      becomes several along a new last axis. If it is wider, the last axis must hold exactly the
      bytes of one new element, and disappears. Bytes are in the machine's order.

      >>> hex(int(ops.array.bitcast(1.0, np.uint32)))
      '0x3f800000'
      >>> ops.array.bitcast([1.0, 2.0, 3.0], np.uint8).shape
      (3, 4)
    differentiable: false
    inputs:
      - {name: input, type: T, doc: The tensor whose bytes are read.}
    outputs:
      - {name: output, type: type, doc: The same bytes as the new dtype.}
    attrs:
      - {name: T, type: type, allowed: number}
      - {name: type, type: type, allowed: number, doc: The dtype to read them as.}

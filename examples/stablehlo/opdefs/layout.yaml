bases:
  GivenShape:
    extends: OneResult
    outputs: [{name: result, shape: "*shape"}]
    attrs: [{name: shape, type: "list[int]", minimum: 0, doc: The shape of the result.}]

ops:
  - name: Iota
    summary: Makes a tensor that counts up from zero along one axis.
    description: |
      >>> ops.iota([4, 5], 0, np.int32).numpy().tolist()
      [[0, 0, 0, 0, 0], [1, 1, 1, 1, 1], [2, 2, 2, 2, 2], [3, 3, 3, 3, 3]]
      >>> ops.iota([4, 5], 1, np.int32).numpy().tolist()
      [[0, 1, 2, 3, 4], [0, 1, 2, 3, 4], [0, 1, 2, 3, 4], [0, 1, 2, 3, 4]]
    outputs: [{name: output, type: dtype, shape: "*shape"}]
    attrs:
      - {name: shape, type: "list[int]", minimum: 0, min_length: 1}
      - {name: iota_dimension, type: int, minimum: 0}
      - {name: dtype, type: type, allowed: number}
    constraints: [iota_dimension < len(shape)]

  - name: Reshape
    extends: [OneOperand, GivenShape]
    summary: Lays out the same elements, in row-major order, in another shape.
    description: |
      >>> ops.reshape([[1, 2, 3], [4, 5, 6]], [3, 2]).numpy().tolist()
      [[1, 2], [3, 4], [5, 6]]
    constraints:
      - check: prod(shape) == prod(s)
        message: The number of elements must stay the same.

  - name: BroadcastInDim
    extends: [OneOperand, GivenShape]
    summary: Places the operand's axes in a larger shape, and repeats it to fill that.
    description: |
      >>> ops.broadcast_in_dim([[1, 2, 3]], [2, 3, 2], [2, 1]).numpy().tolist()
      [[[1, 1], [2, 2], [3, 3]], [[1, 1], [2, 2], [3, 3]]]
    attrs:
      - name: broadcast_dimensions
        type: list[int]
        minimum: 0
        doc: For each axis of the operand, the axis of the result that it becomes.
    constraints:
      - len(broadcast_dimensions) == rank(operand)
      - distinct(broadcast_dimensions) and all(axis < len(shape) for axis in broadcast_dimensions)
      - check: all(size in [1, shape[axis]] for size, axis in zip(s, broadcast_dimensions))
        message: Only an axis of size 1 can be stretched.

  - name: Transpose
    extends: OneOperand
    summary: Reorders the axes.
    description: |
      >>> operand = np.arange(1, 13).reshape(2, 3, 2)
      >>> ops.transpose(operand, [2, 1, 0]).numpy().tolist()
      [[[1, 7], [3, 9], [5, 11]], [[2, 8], [4, 10], [6, 12]]]
    outputs: [{name: result, shape: "*[s[axis] for axis in permutation]"}]
    attrs:
      - name: permutation
        type: list[int]
        doc: For each axis of the result, the axis of the operand that it was.
    constraints:
      - check: sorted(permutation) == range(len(permutation))
        message: permutation must name each axis once.
      - len(permutation) == rank(operand)

  - name: Reverse
    extends: OneOperand
    summary: Flips the order of the elements along some axes.
    description: |
      >>> ops.reverse([[1, 2], [3, 4], [5, 6]], [1]).numpy().tolist()
      [[2, 1], [4, 3], [6, 5]]
    attrs: [{name: dimensions, type: "list[int]", minimum: 0}]
    constraints:
      - distinct(dimensions) and all(axis < rank(operand) for axis in dimensions)

  - name: Concatenate
    extends: OneResult
    summary: Joins tensors end to end along one axis.
    description: |
      >>> ops.concatenate([[[1, 2], [3, 4], [5, 6]], [[7, 8]]], 0).numpy().tolist()
      [[1, 2], [3, 4], [5, 6], [7, 8]]
    inputs: [{name: inputs, type: T, count: N}]
    outputs:
      - name: result
        shape: |
          *shape(inputs[0])[:dimension]
          sum(shape(x)[dimension] for x in inputs)
          *shape(inputs[0])[dimension+1:]
    attrs:
      - {name: N, type: int, minimum: 1}
      - {name: dimension, type: int, minimum: 0}
    constraints:
      - all(dimension < rank(x) == rank(inputs[0]) for x in inputs)
      - check: |
          all(shape(x)[axis] == shape(inputs[0])[axis]
              for x in inputs for axis in range(rank(x)) if axis != dimension)
        message: The inputs can differ in size only along dimension.

  - name: Pad
    extends: OneOperand
    summary: Puts a value between the elements of a tensor, and then around them.
    description: |
      A negative amount at an edge removes that many elements instead.

      >>> ops.pad([[1, 2, 3], [4, 5, 6]], 0, [0, 1], [2, 1], [1, 2]).numpy()
      array([[0, 1, 0, 0, 2, 0, 0, 3, 0],
             [0, 0, 0, 0, 0, 0, 0, 0, 0],
             [0, 4, 0, 0, 5, 0, 0, 6, 0],
             [0, 0, 0, 0, 0, 0, 0, 0, 0],
             [0, 0, 0, 0, 0, 0, 0, 0, 0]], dtype=int32)
      >>> ops.pad([1, 2, 3], 9, [-1], [1], [1]).numpy().tolist()
      [9, 2, 9, 3, 9]
    inputs: [{name: padding_value, type: T, shape: ""}]
    outputs:
      - name: result
        shape: |
          *[low + size + max(size - 1, 0) * gap + high
            for size, low, high, gap in zip(s, edge_padding_low, edge_padding_high, interior_padding)]
    attrs:
      - {name: edge_padding_low, type: "list[int]", doc: How much goes before each axis.}
      - {name: edge_padding_high, type: "list[int]", doc: How much goes after each axis.}
      - {name: interior_padding, type: "list[int]", minimum: 0, doc: How much goes in each gap.}
    constraints:
      - len(edge_padding_low) == len(edge_padding_high) == len(interior_padding) == rank(operand)

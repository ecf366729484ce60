bases:
  SlicesAtIndices:
    extends: OneOperand
    inputs: [{name: start_indices, type: Index}]
    attrs: [{name: Index, type: type, allowed: integer, default: int32}]
    constraints:
      - len(slice_sizes) == rank(operand)
      - check: all(wanted <= size for wanted, size in zip(slice_sizes, s))
        message: A slice must fit the operand.

shared:
  - &slice_sizes {name: slice_sizes, type: "list[int]", minimum: 0, doc: The shape of a slice.}

ops:
  - name: Slice
    extends: OneOperand
    summary: Cuts out a block whose place is fixed when the op is created.
    description: |
      >>> operand = [[0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]]
      >>> ops.slice(operand, [1, 2], [3, 4], [1, 1]).numpy().tolist()
      [[1, 1], [1, 1]]
    outputs:
      - name: result
        shape: |
          *[(limit - start + stride - 1) // stride
            for start, limit, stride in zip(start_indices, limit_indices, strides)]
    attrs:
      - {name: start_indices, type: "list[int]", minimum: 0}
      - {name: limit_indices, type: "list[int]", minimum: 0, doc: The first indices left out.}
      - {name: strides, type: "list[int]", minimum: 1}
    constraints:
      - len(start_indices) == len(limit_indices) == len(strides) == rank(operand)
      - all(start <= limit <= size for start, limit, size in zip(start_indices, limit_indices, s))

  - name: DynamicSlice
    extends: SlicesAtIndices
    summary: Cuts out a block whose place is computed.
    description: |
      A block that would stick out is moved until it fits.

      >>> operand = [[0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0]]
      >>> ops.dynamic_slice(operand, [-1, 3], [2, 2]).numpy().tolist()
      [[1, 1], [1, 1]]
    inputs: [{name: start_indices, count: N, shape: "", doc: One for each axis.}]
    outputs: [{name: result, shape: "*slice_sizes"}]
    attrs: [*slice_sizes, {name: N, type: int, minimum: 0}]
    constraints: [N == len(slice_sizes)]

  - name: Gather
    extends: SlicesAtIndices
    # As in StableHLO's portable format, where gather_v1 has no batching dimensions.
    version: 2
    summary: Cuts out a block at each of many computed places.
    description: |
      A block that would stick out is moved until it fits. The result has the axes of a block at
      `offset_dims`, and those of `start_indices`, less `index_vector_dim`, around them.

      >>> operand = np.arange(1, 49).reshape(2, 3, 4, 2)
      >>> starts = [[[[0, 0], [1, 0], [2, 1]], [[0, 1], [1, 1], [0, 9]]],
      ...           [[[0, 0], [2, 1], [2, 2]], [[1, 2], [0, 1], [1, 0]]]]
      >>> numbers = GatherDimensionNumbers(
      ...     offset_dims=[3, 4], collapsed_slice_dims=[1], operand_batching_dims=[0],
      ...     start_indices_batching_dims=[1], start_index_map=[2, 1], index_vector_dim=3)
      >>> ops.gather(operand, starts, numbers, [1, 1, 2, 2]).numpy().tolist()
      [[[[[1, 2], [3, 4]], [[3, 4], [5, 6]], [[13, 14], [15, 16]]],
        [[[33, 34], [35, 36]], [[35, 36], [37, 38]], [[41, 42], [43, 44]]]],
       [[[[1, 2], [3, 4]], [[13, 14], [15, 16]], [[21, 22], [23, 24]]],
        [[[43, 44], [45, 46]], [[33, 34], [35, 36]], [[27, 28], [29, 30]]]]]
    inputs: [{name: start_indices, shape: "*indices"}]
    outputs:
      - name: result
        shape: |
          *[block[index(d.offset_dims, axis)] if axis in d.offset_dims
            else batch[axis - sum(other < axis for other in d.offset_dims)]
            for d in [dimension_numbers]
            for batch in [indices[:d.index_vector_dim] + indices[d.index_vector_dim + 1:]]
            for block in [[slice_sizes[axis] for axis in range(len(slice_sizes))
                           if axis not in d.collapsed_slice_dims + d.operand_batching_dims]]
            for axis in range(len(batch) + len(block))]
    attrs:
      - {name: dimension_numbers, type: GatherDimensionNumbers}
      - *slice_sizes
      - {name: indices_are_sorted, type: bool, default: false, doc: A promise that devices can use.}
    constraints:
      - dimension_numbers.index_vector_dim <= rank(start_indices)
      - check: |
          all(len(d.start_index_map) == (indices + [1])[d.index_vector_dim]
              for d in [dimension_numbers])
        message: start_index_map needs an axis for each item of an index.
      - check: |
          all(axes == sorted(axes) and distinct(axes) for d in [dimension_numbers]
              for axes in [d.offset_dims, d.collapsed_slice_dims, d.operand_batching_dims])
        message: offset_dims, collapsed_slice_dims and operand_batching_dims must each ascend.
      - check: |
          all(distinct(axes) and all(axis < len(slice_sizes) for axis in axes)
              for d in [dimension_numbers]
              for axes in [d.collapsed_slice_dims + d.operand_batching_dims,
                           d.start_index_map + d.operand_batching_dims])
        message: The operand's axes must exist, and a batching axis is neither collapsed nor indexed.
      - check: |
          all(len(d.offset_dims + dropped) == len(slice_sizes)
              and all(slice_sizes[axis] <= 1 for axis in dropped)
              for d in [dimension_numbers]
              for dropped in [d.collapsed_slice_dims + d.operand_batching_dims])
        message: Each axis of a slice needs an item in offset_dims, or is dropped and at most 1 long.
      - check: |
          all(axis < len(d.offset_dims) + len(indices) - (1 if d.index_vector_dim < len(indices) else 0)
              for d in [dimension_numbers] for axis in d.offset_dims)
        message: offset_dims must be axes of the result.
      - check: |
          all(distinct(d.start_indices_batching_dims + [d.index_vector_dim])
              and [s[axis] for axis in d.operand_batching_dims]
                  == [indices[axis] for axis in d.start_indices_batching_dims]
              for d in [dimension_numbers])
        message: Batching axes must pair up with equal sizes, and exclude index_vector_dim.

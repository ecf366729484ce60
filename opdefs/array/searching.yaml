group: array
shared:
  - &T {name: T, type: type}
  - &out_idx {name: out_idx, type: type, allowed: index, default: int32, doc: The dtype of positions and counts.}
  - &Taxis {name: Taxis, type: type, allowed: index, default: int64}
  - &vector {name: x, type: T, shape: n, doc: The values.}
  - &distinct {name: y, type: T, shape: "_", doc: Each value once in the order of first appearance.}
  - &idx {name: idx, type: out_idx, shape: n, doc: "For each item of `x`, its position in `y`."}
  - &count {name: count, type: out_idx, shape: "_", doc: How often each item of `y` occurs in `x`.}
  - &along_axis
    - {name: x, type: T, shape: "_ ...", doc: The tensor whose slices are compared.}
    - {name: axis, type: Taxis, shape: "_", doc: A vector that holds the axis. It may be empty if `x` is a vector.}
  - &distinct_slices {name: y, type: T, doc: Each slice once in the order of first appearance.}
  - &slice_idx {<<: *idx, shape: "_"}
  - &bound
    inputs:
      - {name: sorted_inputs, type: T, shape: batch n, doc: Rows that are each in ascending order.}
      - {name: values, type: T, shape: batch m, doc: "For each row, the values to look for in it."}
    outputs:
      - {name: output, type: out_type, shape: batch m, doc: A position from 0 to `n` for each value.}
    attrs:
      - *T
      - {name: out_type, type: type, allowed: index, default: int32, doc: The dtype of the positions.}
ops:
  - name: Where
    summary: Lists the coordinates of the elements that are true, or not zero.
    description: |
      `GatherNd` picks the elements at these coordinates. To choose between two tensors by a
      condition, use `SelectV2`.

      >>> ops.array.where([[True, False], [True, True]]).numpy().tolist()
      [[0, 0], [1, 0], [1, 1]]
    inputs:
      - {name: input, type: T, doc: The tensor to search. NaN is not zero.}
    outputs:
      - {name: index, type: int64, shape: "_ rank(input)", doc: One row of coordinates for each find in row-major order.}
    attrs:
      - {name: T, type: type, allowed: [number, bool], default: bool}

  - name: Unique
    summary: Finds the distinct values of a vector.
    description: |
      The values are not sorted, and no NaN equals another. The gradient of a value goes to its
      first appearance.

      >>> y, idx = ops.array.unique([7, 3, 7, 5, 3])
      >>> y.numpy().tolist(), idx.numpy().tolist()
      ([7, 3, 5], [0, 1, 0, 2, 1])
    inputs: [*vector]
    outputs: [*distinct, *idx]
    attrs: [*T, *out_idx]

  - name: UniqueWithCounts
    summary: Finds the distinct values of a vector like `Unique`, and counts them.
    description: |
      >>> found = ops.array.unique_with_counts([7, 3, 7, 5, 7])
      >>> found.y.numpy().tolist(), found.count.numpy().tolist()
      ([7, 3, 5], [3, 1, 1])
    inputs: [*vector]
    outputs: [*distinct, *idx, *count]
    attrs: [*T, *out_idx]

  - name: UniqueV2
    summary: Finds the distinct slices along an axis, as `Unique` finds values.
    description: |
      >>> y, idx = ops.array.unique_v2([[1, 2], [3, 4], [1, 2]], [0])
      >>> y.numpy().tolist(), idx.numpy().tolist()
      ([[1, 2], [3, 4]], [0, 1, 0])
    inputs: *along_axis
    outputs: [*distinct_slices, *slice_idx]
    attrs: [*T, *Taxis, *out_idx]

  - name: UniqueWithCountsV2
    summary: Finds the distinct slices along an axis like `UniqueV2`, and counts them.
    description: |
      >>> ops.array.unique_with_counts_v2([[1, 2], [3, 4], [1, 2]], [0]).count.numpy()
      array([2, 1], dtype=int32)
    inputs: *along_axis
    outputs: [*distinct_slices, *slice_idx, *count]
    attrs: [*T, *Taxis, *out_idx]

  - name: ListDiff
    summary: Keeps the values of a vector that another vector lacks.
    description: |
      >>> out, idx = ops.array.list_diff([5, 1, 5, 2, 3], [1, 3])
      >>> out.numpy().tolist(), idx.numpy().tolist()
      ([5, 5, 2], [0, 2, 3])
    inputs:
      - {name: x, type: T, shape: "_", doc: The values to filter.}
      - {name: y, type: T, shape: "_", doc: The values to leave out.}
    outputs:
      - {name: out, type: T, shape: "_", doc: What remains of `x` with its order and its repeats.}
      - {name: idx, type: out_idx, shape: "_", doc: The position of each of those values in `x`.}
    attrs: [*T, *out_idx]

  - name: LowerBound
    summary: Finds the first place in a sorted row at which each value could be inserted.
    description: |
      That is the number of elements in the row that are smaller than the value.

      >>> ops.array.lower_bound([[1, 3, 3, 7]], [[0, 3, 9]]).numpy()
      array([[0, 1, 4]], dtype=int32)
    <<: *bound

  - name: UpperBound
    summary: Finds the last place in a sorted row at which each value could be inserted.
    description: |
      That is the number of elements in the row that are not larger than the value.

      >>> ops.array.upper_bound([[1, 3, 3, 7]], [[0, 3, 9]]).numpy()
      array([[0, 3, 4]], dtype=int32)
    <<: *bound

  - name: UnravelIndex
    summary: Turns positions in a flattened tensor into coordinates.
    description: |
      In a tensor of shape `[2, 3]`, position 5 is at `(1, 2)` and position 1 at `(0, 1)`:

      >>> ops.array.unravel_index([5, 1], [2, 3]).numpy()
      array([[1, 0],
             [2, 1]], dtype=int32)
    inputs:
      - {name: indices, type: Tidx, shape: "*positions", doc: A row-major position or a vector of them.}
      - {name: dims, type: Tidx, shape: rank, doc: The shape of the tensor.}
    outputs:
      - {name: output, type: Tidx, shape: "rank *positions", doc: "For each axis, the coordinates along it."}
    attrs:
      - {name: Tidx, type: type, allowed: index, default: int32}
    constraints:
      - check: rank(indices) <= 1
        message: indices must be a scalar or a vector.

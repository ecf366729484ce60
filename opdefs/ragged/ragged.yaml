group: ragged
shared:
  - &T {name: T, type: type, doc: Dtype of the values.}
  - &Tsplits {name: Tsplits, type: type, allowed: index, default: int64, doc: Dtype of the splits.}
  - &splits
    name: rt_nested_splits
    type: Tsplits
    shape: "_"
    doc: For each ragged axis, outermost first, where each row starts and where the last ends.
  - &values {name: rt_dense_values, type: T, shape: "_ *item", doc: The items of all rows.}
ops:
  - name: RaggedTensorToTensor
    summary: Pads or cuts rows of different lengths to one length.
    description: |
      >>> splits = [np.array([0, 1, 3])]
      >>> ops.ragged.ragged_tensor_to_tensor(-1, [1, 2, 3], 0, splits, ["ROW_SPLITS"]).numpy()
      array([[1, 0],
             [2, 3]], dtype=int32)
    inputs:
      - {name: shape, type: Tshape, doc: "The result's shape, with -1 for a size that just fits; or the scalar -1."}
      - {<<: *values, name: values}
      - {name: default_value, type: T, doc: The padding. It stretches to the shape of an item.}
      - name: row_partition_tensors
        type: Tindex
        count: num_row_partition_tensors
        doc: How each ragged axis is divided into rows, outermost first.
    outputs:
      - {name: result, type: T, doc: The dense tensor.}
    attrs:
      - *T
      - {name: Tindex, type: type, allowed: index}
      - {name: Tshape, type: type, allowed: index}
      - {name: num_row_partition_tensors, type: int, minimum: 1}
      - name: row_partition_types
        type: "list[string]"
        doc: >-
          What each of those is: `ROW_SPLITS`, or `VALUE_ROWIDS` for the row of each item. If the
          outermost is the latter, a `FIRST_DIM_SIZE` comes before it.
    constraints:
      - check: len(row_partition_types) == num_row_partition_tensors
        message: row_partition_types needs a type for each of its tensors.
      - check: row_partition_types[0] in ["ROW_SPLITS", "FIRST_DIM_SIZE"]
        message: row_partition_types must start with one that tells the number of rows.
      - check: all(kind in ["ROW_SPLITS", "VALUE_ROWIDS"] for kind in row_partition_types[1:])
        message: After its first, row_partition_types must name ragged axes.
      - check: row_partition_types != ["FIRST_DIM_SIZE"]
        message: row_partition_types has no ragged axis.

  - name: RaggedTensorToSparse
    summary: Gives a ragged tensor as a sparse one.
    inputs:
      - {<<: *splits, count: RAGGED_RANK}
      - *values
    outputs:
      - name: sparse_indices
        type: int64
        shape: "prod(shape(rt_dense_values)) RAGGED_RANK+rank(rt_dense_values)"
        doc: The place of each value.
      - {name: sparse_values, type: T, shape: "prod(shape(rt_dense_values))", doc: The values.}
      - {name: sparse_dense_shape, type: int64, shape: "RAGGED_RANK+rank(rt_dense_values)", doc: The smallest shape that holds them.}
    attrs:
      - {name: RAGGED_RANK, type: int, minimum: 1}
      - *T
      - *Tsplits

  - name: RaggedRange
    summary: Makes a row of evenly spaced numbers for each start, limit and step.
    description: |
      >>> splits, values = ops.ragged.ragged_range([0, 5], [2, 8], 1)
      >>> splits.numpy(), values.numpy()
      (array([0, 2, 5]), array([0, 1, 5, 6, 7], dtype=int32))
    inputs:
      - {name: starts, type: T, doc: "The first number of each row, or a scalar for all."}
      - {name: limits, type: T, doc: "What each row stops short of, or a scalar for all."}
      - {name: deltas, type: T, doc: "The step of each row, or a scalar for all."}
    outputs:
      - {<<: *splits, doc: "Where each row starts, and where the last ends."}
      - {<<: *values, shape: "_"}
    attrs:
      - {<<: *T, allowed: [bfloat16, float32, float64, index], default: int32}
      - *Tsplits
    differentiable: false

  - name: RaggedGather
    summary: Picks rows of a ragged tensor.
    inputs:
      - {<<: *splits, name: params_nested_splits, count: PARAMS_RAGGED_RANK}
      - {<<: *values, name: params_dense_values, type: Tvalues}
      - {name: indices, type: Tindices, doc: "The rows to pick. A scalar gives the row itself, with one ragged axis fewer."}
    outputs:
      - {<<: *splits, name: output_nested_splits, count: OUTPUT_RAGGED_RANK}
      - {<<: *values, name: output_dense_values, type: Tvalues}
    attrs:
      - {<<: *T, name: Tvalues}
      - {name: Tindices, type: type, allowed: index}
      - *Tsplits
      - {name: PARAMS_RAGGED_RANK, type: int, minimum: 1}
      - name: OUTPUT_RAGGED_RANK
        type: int
        minimum: 0
        doc: The number of ragged axes, plus the rank of `indices`, minus one.
    constraints:
      - check: OUTPUT_RAGGED_RANK == PARAMS_RAGGED_RANK + rank(indices) - 1
        message: OUTPUT_RAGGED_RANK must be the number of ragged axes that the result has.

  - name: RaggedBincount
    summary: Counts how often each number occurs in each row.
    inputs:
      - {name: splits, type: int64, shape: "_", doc: "Where each row starts, and where the last ends."}
      - {name: values, type: Tidx, shape: "_", doc: The numbers of all rows. Those from `size` up are left out.}
      - {name: size, type: Tidx, shape: "", doc: How many bins there are.}
      - {name: weights, type: T, doc: "What each number counts as; if it is empty, 1."}
    outputs:
      - {name: output, type: T, shape: "_ _", doc: The bins of each row.}
    attrs:
      - {name: Tidx, type: type, allowed: index}
      - {<<: *T, allowed: [index, float32, float64], doc: Dtype of the counts.}
      - {name: binary_output, type: bool, default: false, doc: Whether to give 1 for each bin that is not empty.}
    differentiable: false
    constraints:
      - check: 0 in shape(weights) or shape(weights) == shape(values)
        message: weights must be empty or of the shape of values.

group: sparse
shared:
  - &T {name: T, type: type}
  - &number {name: T, type: type, allowed: number}
  - &Tindices {name: Tindices, type: type, allowed: index}
  - &indices {name: input_indices, type: int64, shape: entries rank, doc: The coordinates of each entry.}
  - &values {name: input_values, type: T, shape: entries, doc: The value of each entry.}
  - &shape {name: input_shape, type: int64, shape: rank, doc: The shape of the dense tensor.}
ops:
  - name: SparseToDense
    summary: Builds a dense tensor from the coordinates and values of some of its elements.
    description: |
      >>> ops.sparse.sparse_to_dense([[0, 1], [1, 2]], [2, 3], [5, 7], 0).numpy()
      array([[0, 5, 0],
             [0, 0, 7]], dtype=int32)
    aliases: [to_dense]
    inputs:
      - name: sparse_indices
        type: Tindices
        doc: One row of coordinates for each entry. For a vector, plain positions or one position will do.
      - {name: output_shape, type: Tindices, shape: "rank", doc: The shape of the result.}
      - {name: sparse_values, type: T, doc: "The value of each entry, or one scalar for all."}
      - {name: default_value, type: T, shape: "", doc: The value of every other element.}
    outputs:
      - {name: dense, type: T, doc: A tensor of shape `output_shape`.}
    attrs:
      - name: validate_indices
        type: bool
        default: true
        doc: >-
          Whether entries must be in row-major order, without repeats. If not, the last of a repeat
          wins. Coordinates out of range are always refused.
      - *T
      - *Tindices
    constraints:
      - check: rank(sparse_indices) <= 2
        message: For sparse_indices, at most rank 2 is allowed.
      - check: rank == (shape(sparse_indices)[1] if rank(sparse_indices) == 2 else 1)
        message: Each entry of sparse_indices needs as many coordinates as output_shape has sizes.
      - check: rank(sparse_values) == 0 or shape(sparse_values) == [prod(shape(sparse_indices)[:1])]
        message: sparse_values must be a scalar, or a vector with a value for each entry.

  - name: SparseReorder
    summary: Sorts the entries of a sparse tensor into row-major order.
    description: |
      Entries with equal coordinates keep their order.

      >>> indices, values = ops.sparse.sparse_reorder([[1, 0], [0, 2]], [5, 7], [2, 3])
      >>> indices.numpy().tolist(), values.numpy().tolist()
      ([[0, 2], [1, 0]], [7, 5])
    aliases: [reorder]
    inputs: [*indices, *values, *shape]
    outputs:
      - {name: output_indices, type: int64, shape: entries rank, doc: The sorted coordinates.}
      - {name: output_values, type: T, shape: entries, doc: The values in the same order.}
    attrs: [*T]

  - name: SparseReshape
    summary: Gives the coordinates that a sparse tensor's entries have in another shape.
    description: |
      Entries move as `Reshape` would move them in the dense tensor. They keep their order, so
      their values need no change.

      >>> indices, shape = ops.sparse.sparse_reshape([[0, 2], [1, 0]], [2, 3], [-1, 2])
      >>> indices.numpy().tolist(), shape.numpy().tolist()
      ([[1, 0], [1, 1]], [3, 2])
    aliases: [reshape]
    inputs:
      - *indices
      - *shape
      - name: new_shape
        type: int64
        shape: new_rank
        doc: The new sizes. One may be -1, which stands for whatever keeps the number of elements.
    outputs:
      - {name: output_indices, type: int64, shape: entries new_rank, doc: The new coordinates.}
      - {name: output_shape, type: int64, shape: new_rank, doc: The new shape with any -1 worked out.}

  - name: SparseReduceSum
    summary: Sums a sparse tensor along some axes, into a dense one.
    description: |
      >>> ops.sparse.sparse_reduce_sum([[0, 0], [0, 2], [2, 1]], [1, 2, 4], [3, 3], [1]).numpy()
      array([3, 0, 4], dtype=int32)
    aliases: [reduce_sum]
    inputs:
      - *indices
      - *values
      - *shape
      - name: reduction_axes
        type: int32
        doc: An axis or a vector of them; -1 is the last. An empty vector stands for all axes.
    outputs:
      - {name: output, type: T, doc: The sums.}
    attrs:
      - {name: keep_dims, type: bool, default: false, doc: Whether the summed axes stay with size 1.}
      - *number
    constraints:
      - check: rank(reduction_axes) <= 1
        message: reduction_axes must be a scalar or a vector.

  - name: SparseTensorDenseAdd
    summary: Adds a sparse tensor to a dense one of the same shape.
    description: |
      Entries with equal coordinates add up.

      >>> ops.sparse.sparse_tensor_dense_add([[0, 1]], [10], [2, 2], [[1, 2], [3, 4]]).numpy()
      array([[ 1, 12],
             [ 3,  4]], dtype=int32)
    inputs:
      - {<<: *indices, name: a_indices, type: Tindices}
      - {<<: *values, name: a_values}
      - {<<: *shape, name: a_shape, type: Tindices}
      - {name: b, type: T, doc: A dense tensor of shape `a_shape`.}
    outputs:
      - {name: output, type: T, doc: The dense sum.}
    attrs: [*number, *Tindices]

  - name: SparseTensorDenseMatMul
    summary: Multiplies a sparse matrix by a dense one.
    description: |
      The work grows with the number of entries, not with the size of the sparse matrix. Entries
      may come in any order, and those with equal coordinates add up.

      >>> b = [[1, 2], [3, 4]]
      >>> ops.sparse.sparse_tensor_dense_mat_mul([[0, 1], [2, 0]], [10, 100], [3, 2], b).numpy()
      array([[ 30,  40],
             [  0,   0],
             [100, 200]], dtype=int32)
    inputs:
      - {name: a_indices, type: Tindices, shape: entries 2, doc: The row and column of each entry.}
      - {<<: *values, name: a_values}
      - {name: a_shape, type: int64, shape: "2", doc: The shape of the sparse matrix.}
      - {name: b, type: T, shape: "_ _", doc: The dense matrix.}
    outputs:
      - {name: product, type: T, shape: "_ _", doc: The dense product.}
    attrs:
      - *T
      - {<<: *Tindices, default: int64}
      - {name: adjoint_a, type: bool, default: false, doc: Whether to use the sparse matrix's conjugate transpose.}
      - {name: adjoint_b, type: bool, default: false, doc: Whether to use the dense matrix's conjugate transpose.}

  - name: SparseFillEmptyRows
    summary: Gives each empty row of a sparse tensor one entry, at its start.
    description: |
      The result is sorted by row. Within a row, entries keep their order.

      >>> filled = ops.sparse.sparse_fill_empty_rows([[2, 1], [0, 1]], [5, 7], [3, 2], -1)
      >>> filled.output_indices.numpy().tolist(), filled.output_values.numpy().tolist()
      ([[0, 1], [1, 0], [2, 1]], [7, -1, 5])
      >>> filled.empty_row_indicator.numpy().tolist(), filled.reverse_index_map.numpy().tolist()
      ([False, True, False], [2, 0])
    aliases: [fill_empty_rows]
    inputs:
      - {<<: *indices, name: indices}
      - {<<: *values, name: values}
      - {<<: *shape, name: dense_shape}
      - {name: default_value, type: T, shape: "", doc: The value of each new entry.}
    outputs:
      - {name: output_indices, type: int64, shape: "_ rank", doc: The coordinates of old and new entries.}
      - {name: output_values, type: T, shape: "_", doc: Their values.}
      - {name: empty_row_indicator, type: bool, shape: "_", doc: "For each row, whether it was empty."}
      - {name: reverse_index_map, type: int64, shape: entries, doc: The position of each old entry in the result.}
    attrs: [*T]
    constraints:
      - check: rank > 0
        message: dense_shape is empty, but a scalar has no rows.

  - name: SparseFillEmptyRowsGrad
    summary: Divides the gradient of `SparseFillEmptyRows` between the old entries and the default.
    description: |
      >>> d_values, d_default = ops.sparse.sparse_fill_empty_rows_grad([2, 0], [1.0, 2.0, 4.0])
      >>> d_values.numpy().tolist(), float(d_default)
      ([4.0, 1.0], 2.0)
    inputs:
      - {name: reverse_index_map, type: int64, shape: entries, doc: The position of each old entry.}
      - {name: grad_values, type: T, shape: "_", doc: The gradient of the filled values.}
    outputs:
      - {name: d_values, type: T, shape: entries, doc: The gradient of the old values.}
      - {name: d_default_value, type: T, shape: "", doc: The sum of the gradients of the new entries.}
    attrs: [*T]

group: array
shared:
  - &T {name: T, type: type}
  - &Tparams {name: Tparams, type: type}
  - &Tindices {name: Tindices, type: type, allowed: [int16, index]}
  - &params {name: params, type: Tparams, shape: "_ ...", doc: The tensor to pick from.}
  - &positions {name: indices, type: Tindices, doc: The positions to pick. None may be negative or past the end.}
  - &points
    name: indices
    type: Tindices
    shape: "*points depth"
    doc: Indices into the tensor's leading axes, each with its coordinates along the last axis.
  - &updates
    name: updates
    type: T
    doc: One slice for each index, in the shape of the axes that the index does not reach.
  - &policy
    name: bad_indices_policy
    type: string
    default: ""
    doc: With `IGNORE`, an index out of range is skipped. With `ERROR`, `DEFAULT` or none, it is refused.
bases:
  IndexedByPoints:
    constraints:
      - check: bad_indices_policy in ["", "DEFAULT", "ERROR", "IGNORE"]
        message: bad_indices_policy is not one that is allowed.
  TensorScatter:
    extends: IndexedByPoints
    inputs:
      - {name: tensor, type: T, shape: "*shape", doc: The tensor to copy.}
      - *points
      - *updates
    outputs:
      - {name: output, type: T, shape: "*shape", doc: The changed copy.}
    attrs:
      - *T
      - {name: Tindices, type: type, allowed: index}
      - *policy
    constraints:
      - check: depth <= rank(tensor)
        message: Each index has too many coordinates for the shape of tensor.
      - check: shape(updates) == shape(indices)[:-1] + shape(tensor)[depth:]
        message: updates must have one slice of tensor for each index.
ops:
  - name: GatherV2
    summary: Picks slices along an axis by their positions.
    description: |
      In the output's shape, the shape of `indices` takes the place of the axis.

      >>> table = [[1, 2, 3], [4, 5, 6]]
      >>> ops.array.gather_v2(table, [2, 0], 1).numpy()
      array([[3, 1],
             [6, 4]], dtype=int32)

      With `batch_dims`, each item of a batch has its own indices:

      >>> ops.array.gather_v2(table, [2, 0], 1, batch_dims=1).numpy()
      array([3, 4], dtype=int32)
    aliases: [take]
    inputs:
      - *params
      - *positions
      - {name: axis, type: Taxis, shape: "", doc: The axis to pick along; -1 is the last.}
    outputs:
      - {name: output, type: Tparams, doc: The picked slices.}
    attrs:
      - name: batch_dims
        type: int
        default: 0
        doc: >-
          How many leading axes `params` and `indices` share; they come before `axis`. A negative
          number counts back from the rank of `indices`.
      - *Tparams
      - *Tindices
      - {name: Taxis, type: type, allowed: index}
    constraints:
      - check: -rank(indices) <= batch_dims <= rank(indices)
        message: batch_dims cannot count more axes than indices has.

  - name: Gather
    summary: Picks rows by their positions, like `GatherV2` along axis 0.
    description: |
      >>> ops.array.gather([10, 20, 30], [[2, 2], [0, 1]]).numpy()
      array([[30, 30],
             [10, 20]], dtype=int32)
    inputs:
      - {<<: *params, shape: "_ *row"}
      - {<<: *positions, shape: "*positions"}
    outputs:
      - {name: output, type: Tparams, shape: "*positions *row", doc: A row in place of each index.}
    attrs:
      - {name: validate_indices, type: bool, default: true, doc: Has no effect; indices are always checked.}
      - *Tparams
      - {name: Tindices, type: type, allowed: index}

  - name: GatherNd
    extends: IndexedByPoints
    summary: Picks elements or slices by their coordinates.
    description: |
      An index with as many coordinates as `params` has axes picks an element. A shorter one picks
      a slice.

      >>> table = [[1, 2, 3], [4, 5, 6]]
      >>> ops.array.gather_nd(table, [[0, 2], [1, 0]]).numpy()
      array([3, 4], dtype=int32)
      >>> ops.array.gather_nd(table, [[1]]).numpy()
      array([[4, 5, 6]], dtype=int32)
    inputs: [{<<: *params, shape: "..."}, *points]
    outputs:
      - name: output
        type: Tparams
        shape: "*points *shape(params)[depth:]"
        doc: What each index picks. A skipped index gives zeros.
    attrs: [*Tparams, *Tindices, *policy]
    constraints:
      - check: depth <= rank(params)
        message: Each index has too many coordinates for the shape of params.

  - name: ScatterNd
    extends: IndexedByPoints
    summary: Adds elements or slices into a tensor of zeros, by their coordinates.
    description: |
      Updates with the same index add up, which makes this the gradient of `GatherNd`.

      >>> ops.array.scatter_nd([[3], [1], [3]], [10, 20, 30], [5]).numpy()
      array([ 0, 20,  0, 40,  0], dtype=int32)
    inputs:
      - *points
      - *updates
      - {name: shape, type: Tindices, shape: "_", doc: The shape of the result.}
    outputs:
      - {name: output, type: T, doc: The sum of the updates at each place.}
    attrs: [*T, *Tindices, *policy]

  - name: TensorScatterUpdate
    summary: Copies a tensor with some elements or slices replaced.
    description: |
      Where an index repeats, the last update wins, and only that one gets a gradient.

      >>> ops.array.tensor_scatter_update([[1, 2], [3, 4]], [[0, 1], [1, 0]], [20, 30]).numpy()
      array([[ 1, 20],
             [30,  4]], dtype=int32)
    extends: TensorScatter
    attrs:
      - {name: Tindices, allowed: [int16, index, uint16]}

  - name: TensorScatterAdd
    summary: Copies a tensor with updates added to some elements or slices.
    description: |
      >>> ops.array.tensor_scatter_add([1, 1, 1], [[2], [0], [2]], [10, 20, 30]).numpy()
      array([21,  1, 41], dtype=int32)
    extends: TensorScatter

  - name: TensorScatterSub
    summary: Copies a tensor with updates subtracted from some elements or slices.
    description: |
      >>> ops.array.tensor_scatter_sub([9, 9, 9], [[2], [0], [2]], [1, 2, 3]).numpy()
      array([7, 9, 5], dtype=int32)
    extends: TensorScatter

  - name: TensorScatterMax
    summary: Copies a tensor with some elements raised to the largest of their updates.
    description: |
      Values that tie for the maximum share its gradient equally.

      >>> ops.array.tensor_scatter_max([5, 5, 5], [[2], [0], [2]], [7, 1, 9]).numpy()
      array([5, 5, 9], dtype=int32)
    extends: TensorScatter

  - name: TensorScatterMin
    summary: Copies a tensor with some elements lowered to the smallest of their updates.
    description: |
      Values that tie for the minimum share its gradient equally.

      >>> ops.array.tensor_scatter_min([5, 5, 5], [[2], [0], [2]], [7, 1, 9]).numpy()
      array([1, 5, 5], dtype=int32)
    extends: TensorScatter

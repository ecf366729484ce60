group: array
shared:
  - &T {name: T, type: type}
  - &index {name: Tidx, type: type, allowed: index, default: int32}
  - &like {name: x, type: T, shape: "*shape", doc: The tensor whose shape and dtype are copied.}
  - &diagonal_type {name: T, type: type, allowed: [inexact, index]}
ops:
  - name: Fill
    summary: Makes a tensor in which every element is the same.
    description: |
      >>> ops.array.fill([2, 3], 7).numpy()
      array([[7, 7, 7],
             [7, 7, 7]], dtype=int32)
    inputs:
      - {name: dims, type: index_type, shape: "_", doc: The shape to make.}
      - {name: value, type: T, shape: "", doc: The element.}
    outputs:
      - {name: output, type: T, doc: A tensor of shape `dims`.}
    attrs:
      - *T
      - {<<: *index, name: index_type}

  - name: ZerosLike
    summary: Makes a tensor of zeros with another's shape and dtype.
    differentiable: false
    inputs: [*like]
    outputs:
      - {name: y, type: T, shape: "*shape", doc: "Zeros, `False` or empty strings."}
    attrs: [*T]

  - name: OnesLike
    summary: Makes a tensor of ones with another's shape and dtype.
    differentiable: false
    inputs: [*like]
    outputs:
      - {name: y, type: T, shape: "*shape", doc: Ones or `True`.}
    attrs:
      - {name: T, type: type, allowed: [real, complex, bool]}

  - name: BroadcastTo
    summary: Repeats a tensor along the axes where it has size 1, or which it lacks.
    description: |
      The input's shape is lined up with the end of `shape`. The repeats take no memory.

      >>> ops.array.broadcast_to([1, 2, 3], [2, 3]).numpy()
      array([[1, 2, 3],
             [1, 2, 3]], dtype=int32)
    inputs:
      - {name: input, type: T, doc: A tensor each of whose sizes is 1 or the one in `shape`.}
      - {name: shape, type: Tidx, shape: "_", doc: The shape to stretch it to.}
    outputs:
      - {name: output, type: T, doc: A tensor of that shape.}
    attrs: [*T, *index]

  - name: Tile
    summary: Repeats a whole tensor along each axis.
    description: |
      >>> ops.array.tile([[1, 2]], [2, 3]).numpy()
      array([[1, 2, 1, 2, 1, 2],
             [1, 2, 1, 2, 1, 2]], dtype=int32)
    inputs:
      - {name: input, type: T, doc: The tile.}
      - {name: multiples, type: Tmultiples, shape: "_", doc: The number of copies along each axis.}
    outputs:
      - {name: output, type: T, doc: A tensor whose sizes are the input's times `multiples`.}
    attrs:
      - *T
      - {<<: *index, name: Tmultiples}

  - name: OneHot
    summary: Turns each index into a row that is marked at that position only.
    description: |
      An index that is negative, or not below `depth`, gives a row with no mark.

      >>> ops.array.one_hot([2, 0, -1], 3, 1.0, 0.0).numpy()
      array([[0., 0., 1.],
             [1., 0., 0.],
             [0., 0., 0.]], dtype=float32)
    inputs:
      - {name: indices, type: TI, doc: The positions to mark.}
      - {name: depth, type: int32, shape: "", doc: The length of each row.}
      - {name: on_value, type: T, shape: "", doc: The value at a marked position.}
      - {name: off_value, type: T, shape: "", doc: The value everywhere else.}
    outputs:
      - {name: output, type: T, doc: The shape of `indices` with a new axis of size `depth`.}
    attrs:
      - {name: axis, type: int, default: -1, doc: "The place of the new axis, or -1 for the last."}
      - *T
      - {name: TI, type: type, allowed: [uint8, int8, index], default: int64}
    constraints:
      - check: -1 <= axis <= rank(indices)
        message: axis must be from -1 to the rank of indices.

  - name: Diag
    summary: Makes a tensor that is zero but for its diagonal.
    description: |
      The output has each axis of the input twice: `output[i, j, i, j]` is `diagonal[i, j]`. For a
      batch of diagonal matrices, use `MatrixDiag`.

      >>> ops.array.diag([1, 2]).numpy()
      array([[1, 0],
             [0, 2]], dtype=int32)
    inputs:
      - {name: diagonal, type: T, shape: "_ ...", doc: The values on the diagonal.}
    outputs:
      - {name: output, type: T, shape: "*shape(diagonal) *shape(diagonal)", doc: A tensor of twice the rank.}
    attrs: [*diagonal_type]

  - name: DiagPart
    summary: Reads the diagonal of a tensor, which undoes `Diag`.
    description: |
      `diagonal[i, j]` is `input[i, j, i, j]`. For a batch of matrices, use `MatrixDiagPart`.

      >>> ops.array.diag_part([[1, 2], [3, 4]]).numpy()
      array([1, 4], dtype=int32)
    inputs:
      - {name: input, type: T, shape: "_ _ ...", doc: A tensor whose shape is two equal halves.}
    outputs:
      - {name: diagonal, type: T, doc: A tensor of half the rank.}
    attrs: [*diagonal_type]

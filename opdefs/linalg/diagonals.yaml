group: linalg
shared:
  - &T {name: T, type: type}
  - &matrices {name: input, type: T, shape: "*batch m n", doc: Matrices in the last two axes.}
  - &changed {name: output, type: T, shape: "*batch m n", doc: "A copy of `input`, with the new values in place."}
  - &k
    name: k
    type: int32
    doc: >-
      One diagonal, or the lowest and the highest of a band. 0 is the main diagonal, and positive
      numbers lie above it.
  - &packed
    name: diagonal
    type: T
    shape: "... _"
    doc: >-
      For one diagonal, its values along the last axis. For a band, a row for each diagonal from the
      highest down, padded to the length of the longest.
  - &align
    name: align
    type: string
    allowed: [LEFT_RIGHT, RIGHT_LEFT, LEFT_LEFT, RIGHT_RIGHT]
    default: RIGHT_LEFT
    doc: >-
      At which end of its row a short diagonal sits: first for those above the main diagonal, then
      for those below it.
ops:
  - name: MatrixBandPart
    summary: Keeps a band around each matrix's diagonal, and sets the rest to zero.
    description: |
      `(-1, 0)` gives the lower triangle, `(0, -1)` the upper one, and `(0, 0)` the diagonal.

      >>> ops.linalg.matrix_band_part(np.ones((3, 3), np.int32), 1, 0).numpy()
      array([[1, 0, 0],
             [1, 1, 0],
             [0, 1, 1]], dtype=int32)
    aliases: [band_part]
    inputs:
      - *matrices
      - {name: num_lower, type: Tindex, shape: "", doc: "How many diagonals to keep below the main one, at most `m`. A negative number keeps all."}
      - {name: num_upper, type: Tindex, shape: "", doc: "How many diagonals to keep above the main one, at most `n`. A negative number keeps all."}
    outputs:
      - {name: band, type: T, shape: "*batch m n", doc: "The matrices, zero outside the band."}
    attrs:
      - *T
      - {name: Tindex, type: type, allowed: index, default: int64}

  - name: MatrixDiag
    summary: Makes a diagonal matrix of each vector.
    description: |
      >>> ops.linalg.matrix_diag([1, 2]).numpy()
      array([[1, 0],
             [0, 2]], dtype=int32)
    inputs:
      - {name: diagonal, type: T, shape: "*batch n", doc: Vectors along the last axis.}
    outputs:
      - {name: output, type: T, shape: "*batch n n", doc: Square matrices that are zero off the diagonal.}
    attrs: [*T]

  - name: MatrixDiagPart
    summary: Reads the main diagonal of each matrix.
    description: |
      >>> ops.linalg.matrix_diag_part([[1, 2, 3], [4, 5, 6]]).numpy()
      array([1, 5], dtype=int32)
    inputs: [*matrices]
    outputs:
      - {name: diagonal, type: T, shape: "*batch min(m, n)", doc: "Vectors of `min(m, n)` values."}
    attrs: [*T]

  - name: MatrixSetDiag
    summary: Replaces the main diagonal of each matrix.
    description: |
      >>> ops.linalg.matrix_set_diag([[1, 2], [3, 4]], [0, 9]).numpy()
      array([[0, 2],
             [3, 9]], dtype=int32)
    inputs:
      - *matrices
      - {name: diagonal, type: T, shape: "*batch min(m, n)", doc: "For each matrix, `min(m, n)` new values."}
    outputs: [*changed]
    attrs: [*T]

  - name: MatrixDiagV3
    summary: Builds matrices from one diagonal or a band of them.
    description: |
      A size of -1 is the least that holds the diagonals. If both are -1, the matrices are square.

      >>> ops.linalg.matrix_diag_v3([1, 2], 1, -1, -1, 9).numpy()
      array([[9, 1, 9],
             [9, 9, 2],
             [9, 9, 9]], dtype=int32)
    inputs:
      - *packed
      - *k
      - {name: num_rows, type: int32, shape: "", doc: "The number of rows, or -1."}
      - {name: num_cols, type: int32, shape: "", doc: "The number of columns, or -1."}
      - {name: padding_value, type: T, shape: "", doc: The value outside the band.}
    outputs:
      - {name: output, type: T, doc: Matrices in the last two axes.}
    attrs: [*T, *align]

  - name: MatrixDiagPartV3
    summary: Reads one diagonal, or a band of them, from each matrix.
    description: |
      >>> ops.linalg.matrix_diag_part_v3([[1, 2, 3], [4, 5, 6], [7, 8, 9]], [-1, 1], 0).numpy()
      array([[0, 2, 6],
             [1, 5, 9],
             [4, 8, 0]], dtype=int32)
    inputs:
      - *matrices
      - *k
      - {name: padding_value, type: T, shape: "", doc: Fills the rows of short diagonals.}
    outputs: [*packed]
    attrs: [*T, *align]

  - name: MatrixSetDiagV3
    summary: Replaces one diagonal, or a band of them, in each matrix.
    description: |
      >>> ops.linalg.matrix_set_diag_v3(np.zeros((2, 3), np.int32), [7, 8], 1).numpy()
      array([[0, 7, 0],
             [0, 0, 8]], dtype=int32)
    inputs: [*matrices, *packed, *k]
    outputs: [*changed]
    attrs: [*T, *align]

group: linalg
shared:
  - &T {name: T, type: type, allowed: [float16, float32, float64, complex]}
  - &matrices {name: input, type: T, shape: "*batch m n", doc: "Matrices in the last two axes. Below, `k` is `min(m, n)`."}
  - &full_matrices
    name: full_matrices
    type: bool
    default: false
    doc: >-
      Extend the `k` orthonormal columns to a square matrix. The added columns are not unique, and
      gradients assume that only the space they span matters.
bases:
  OfSquareMatrices:
    inputs:
      - {name: input, type: T, shape: "*batch n n", doc: Square matrices in the last two axes.}
ops:
  - name: Cholesky
    extends: OfSquareMatrices
    summary: Factors each positive definite matrix as $LL^H$, with $L$ lower triangular.
    description: |
      Only the lower triangle is read. A matrix that is not positive definite gives a triangle of
      NaNs. The gradient is symmetric: it is shared equally between both triangles.

      >>> ops.linalg.cholesky([[4.0, 2.0], [2.0, 10.0]]).numpy()
      array([[2., 0.],
             [1., 3.]], dtype=float32)
    outputs:
      - {name: output, type: T, shape: "*batch n n", doc: The factors $L$.}
    attrs: [*T]

  - name: Lu
    extends: OfSquareMatrices
    summary: Factors each matrix, with its rows reordered, into a lower and an upper triangle.
    description: |
      For one matrix, `input[p]` equals $LU$. A matrix that is exactly singular is refused.

      >>> lu, p = ops.linalg.lu([[1.0, 3.0], [2.0, 4.0]])
      >>> lu.numpy().tolist(), p.numpy().tolist()
      ([[2.0, 4.0], [0.5, 1.0]], [1, 0])
    outputs:
      - {name: lu, type: T, shape: "*batch n n", doc: "$U$ on and above the diagonal, and $L$ below it. The diagonal of $L$ is all ones."}
      - {name: p, type: output_idx_type, shape: "*batch n", doc: The order of the rows.}
    attrs:
      - *T
      - {name: output_idx_type, type: type, allowed: index, default: int32, doc: The dtype of `p`.}

  - name: Qr
    summary: Factors each matrix as $QR$, with orthonormal columns in $Q$ and $R$ upper triangular.
    description: |
      The sign of each column of $Q$, and with it that of the row of $R$, is arbitrary. The gradient
      needs the first `k` columns of `input` to be independent.

      >>> q, r = ops.linalg.qr([[3.0], [4.0]])
      >>> q.shape, abs(r.numpy()).tolist()
      ((2, 1), [[5.0]])
    inputs: [*matrices]
    outputs:
      - name: q
        type: T
        shape: "*batch m (m if full_matrices else min(m, n))"
        doc: "$Q$, with `k` columns, or `m` with `full_matrices`."
      - {name: r, type: T, shape: "*batch (m if full_matrices else min(m, n)) n", doc: "$R$, with as many rows as $Q$ has columns."}
    attrs: [*full_matrices, *T]

  - name: Svd
    summary: Computes the singular value decomposition $U \operatorname{diag}(s) V^H$ of each matrix.
    description: |
      Unlike NumPy, it gives `s` first, and $V$ rather than $V^H$. The sign of each pair of singular
      vectors is arbitrary. A matrix that holds an infinity or a NaN gives NaNs.

      >>> s, u, v = ops.linalg.svd([[0.0, 2.0], [3.0, 0.0], [0.0, 0.0]])
      >>> s.numpy().tolist(), u.shape, v.shape
      ([3.0, 2.0], (3, 2), (2, 2))
    inputs: [*matrices]
    outputs:
      - {name: s, type: T, shape: "*batch min(m, n)", doc: "The `k` singular values, largest first."}
      - name: u
        type: T
        shape: "*(batch + [m, m if full_matrices else min(m, n)] if compute_uv else [0])"
        doc: "The left singular vectors as columns: `m` by `k`, or square with `full_matrices`."
      - name: v
        type: T
        shape: "*(batch + [n, n if full_matrices else min(m, n)] if compute_uv else [0])"
        doc: "The right singular vectors as columns: `n` by `k`, or square with `full_matrices`."
    attrs:
      - {name: compute_uv, type: bool, default: true, doc: "Compute the vectors too. Otherwise `u` and `v` are empty."}
      - *full_matrices
      - *T

  - name: SelfAdjointEigV2
    extends: OfSquareMatrices
    summary: Computes the eigenvalues and eigenvectors of each symmetric or Hermitian matrix.
    description: |
      Only the lower triangle is read, and it must be finite. The sign of each eigenvector is
      arbitrary.

      >>> ops.linalg.eigh([[2.0, 1.0], [1.0, 2.0]]).e.numpy()
      array([1., 3.], dtype=float32)
    aliases: [eigh]
    outputs:
      - {name: e, type: T, shape: "*batch n", doc: "The eigenvalues, smallest first."}
      - {name: v, type: T, shape: "*(batch + [n, n] if compute_v else [0])", doc: "The eigenvectors as columns, each of length one."}
    attrs:
      - {name: compute_v, type: bool, default: true, doc: Compute the eigenvectors too. Otherwise `v` is empty.}
      - *T

  - name: MatrixSquareRoot
    extends: OfSquareMatrices
    summary: Computes the principal square root of each matrix.
    description: |
      This is the $R$ with $RR = A$ whose eigenvalues have no negative real part. A real matrix with
      a negative eigenvalue has no such real root, and gives NaNs.

      >>> ops.linalg.sqrtm([[4.0, 5.0], [0.0, 9.0]]).numpy()
      array([[2., 1.],
             [0., 3.]], dtype=float32)
    aliases: [sqrtm]
    outputs:
      - {name: output, type: T, shape: "*batch n n", doc: The roots.}
    attrs: [*T]

group: linalg
shared:
  - &T {name: T, type: type, allowed: [float16, float32, float64, complex]}
  - &adjoint {name: adjoint, type: bool, default: false, doc: Use the conjugate transpose of each matrix.}
  - &rhs {name: rhs, type: T, shape: "*batch n k", doc: "The right-hand sides $B$, one in each column."}
  - &solution {name: output, type: T, shape: "*batch n k", doc: "The solutions $X$, one in each column."}
ops:
  - name: MatrixDeterminant
    extends: OfSquareMatrices
    summary: Computes the determinant of each matrix.
    description: |
      Determinants of large matrices overflow easily, which `LogMatrixDeterminant` avoids.

      >>> ops.linalg.det([[2.0, 1.0], [0.0, 4.0]]).numpy()
      array(8., dtype=float32)
    aliases: [det]
    outputs:
      - {name: output, type: T, shape: "*batch", doc: The determinants.}
    attrs: [*T]

  - name: LogMatrixDeterminant
    extends: OfSquareMatrices
    summary: Computes the sign and the logarithm of the magnitude of each matrix's determinant.
    description: |
      The determinant is `sign * exp(log_abs_determinant)`. The gradient needs invertible matrices.

      >>> sign, log = ops.linalg.slogdet([[0.0, 1.0], [1.0, 0.0]])
      >>> float(sign), float(log)
      (-1.0, 0.0)
    aliases: [slogdet]
    outputs:
      - {name: sign, type: T, shape: "*batch", doc: "The determinant divided by its magnitude, or 0 for a singular matrix."}
      - {name: log_abs_determinant, type: T, shape: "*batch", doc: "The natural logarithm of the magnitude, or `-inf` for a singular matrix."}
    attrs: [*T]

  - name: MatrixInverse
    extends: OfSquareMatrices
    summary: Inverts each matrix.
    description: |
      A matrix that is exactly singular is refused; one that is nearly so gives huge values. To
      multiply by an inverse, `MatrixSolve` is faster and more accurate.

      >>> ops.linalg.inv([[2.0, 2.0], [0.0, 4.0]]).numpy().tolist()
      [[0.5, -0.25], [0.0, 0.25]]
    aliases: [inv]
    outputs:
      - {name: output, type: T, shape: "*batch n n", doc: The inverses.}
    attrs: [*adjoint, *T]

  - name: MatrixSolve
    summary: Solves the linear systems $AX = B$.
    description: |
      A matrix that is exactly singular is refused.

      >>> ops.linalg.solve([[2.0, 1.0], [0.0, 4.0]], [[4.0], [8.0]]).numpy().tolist()
      [[1.0], [2.0]]
    aliases: [solve]
    inputs:
      - {name: matrix, type: T, shape: "*batch n n", doc: The square matrices $A$.}
      - *rhs
    outputs: [*solution]
    attrs: [*adjoint, *T]

  - name: MatrixTriangularSolve
    summary: Solves $AX = B$ for triangular $A$, by substitution.
    description: |
      The other triangle is never read. The axes before the last two broadcast. A zero on the
      diagonal gives infinities or NaNs.

      >>> ops.linalg.triangular_solve([[2.0, 99.0], [1.0, 1.0]], [[4.0], [5.0]]).numpy().tolist()
      [[2.0], [3.0]]
    aliases: [triangular_solve]
    inputs:
      - {name: matrix, type: T, shape: "*#batch n n", doc: The triangular matrices $A$.}
      - {<<: *rhs, shape: "*#batch n k"}
    outputs: [*solution]
    attrs:
      - {name: lower, type: bool, default: true, doc: "Read the lower triangle of `matrix`, not the upper one."}
      - *adjoint
      - {name: T, type: type, allowed: inexact}

  - name: MatrixSolveLs
    summary: Solves $AX = B$ in the least-squares sense.
    description: |
      Minimises $\|AX - B\|^2 + \lambda \|X\|^2$. Where several $X$ do so, it gives the smallest.

      The best line through three points:

      >>> a = [[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]
      >>> ops.linalg.lstsq(a, [[1.0], [2.0], [6.0]], 0.0).numpy().round(3).tolist()
      [[0.5], [2.5]]
    aliases: [lstsq]
    inputs:
      - {name: matrix, type: T, shape: "*batch m n", doc: The matrices $A$.}
      - {<<: *rhs, shape: "*batch m k"}
      - {name: l2_regularizer, type: float64, shape: "", doc: 'The weight $\lambda$, which must not be negative.'}
    outputs: [*solution]
    attrs:
      - *T
      - name: fast
        type: bool
        default: true
        doc: >-
          Solve the normal equations, which needs matrices of full rank or a positive
          `l2_regularizer`. Otherwise use singular values, which suits any matrix and ignores
          `l2_regularizer`.

  - name: TridiagonalSolve
    summary: Solves $AX = B$ for tridiagonal $A$, in linear time.
    description: |
      The solutions of a singular system are NaN, unless `perturb_singular` is set.

      >>> diagonals = [[1.0, 0.0], [2.0, 2.0], [0.0, 1.0]]
      >>> ops.linalg.tridiagonal_solve(diagonals, [[4.0], [5.0]]).numpy().tolist()
      [[1.0], [2.0]]
    inputs:
      - name: diagonals
        type: T
        shape: "*batch 3 n"
        doc: >-
          The diagonal above the main one, the main one, and the one below it, indexed by row of
          $A$. The last value of the first and the first value of the last are not read.
      - *rhs
    outputs: [*solution]
    attrs:
      - {name: partial_pivoting, type: bool, default: true, doc: Whether rows must be exchanged for stability. The NumPy kernel always exchanges them.}
      - {name: perturb_singular, type: bool, default: false, doc: "Move tiny pivots away from zero, as inverse iteration needs. Requires `partial_pivoting`."}
      - {name: T, type: type, allowed: [float32, float64, complex]}
    constraints:
      - check: partial_pivoting or not perturb_singular
        message: perturb_singular needs partial_pivoting.

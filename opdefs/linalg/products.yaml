group: linalg
shared:
  - &adj_x {name: adj_x, type: bool, default: false, doc: Use the conjugate transpose of each matrix of `x`.}
  - &adj_y {name: adj_y, type: bool, default: false, doc: Use the conjugate transpose of each matrix of `y`.}
  - &hint {type: bool, default: false, doc: Marks the operand as a gradient for other runtimes. It does not change the result.}
  - &grad_x {<<: *hint, name: grad_x}
  - &grad_y {<<: *hint, name: grad_y}
  - &x {name: x, type: T, shape: "*#batch _ _", doc: "Matrices of `m` rows and `k` columns, or `k` by `m` with `adj_x`."}
  - &y {name: y, type: T, shape: "*#batch _ _", doc: "Matrices of `k` rows and `n` columns, or `n` by `k` with `adj_y`."}
  - &products {name: output, type: T, shape: "*batch shape(x)[-1 if adj_x else -2] shape(y)[-2 if adj_y else -1]", doc: "The products, each `m` by `n`."}
bases:
  BatchProduct:
    constraints:
      - check: shape(x)[-2 if adj_x else -1] == shape(y)[-1 if adj_y else -2]
        message: >-
          x and y cannot be multiplied unless x has as many columns as y has rows, after any
          adjoint.
ops:
  - name: MatMul
    summary: Multiplies two matrices.
    description: |
      For stacks of matrices, use `BatchMatMulV2`. `a @ b` chooses between the two.

      >>> ops.linalg.mat_mul([[1, 2], [3, 4]], [[1, 0], [1, 1]], transpose_b=True).numpy()
      array([[1, 3],
             [3, 7]], dtype=int32)
    aliases: [matmul]
    inputs:
      - {name: a, type: T, shape: "_ _", doc: "A matrix of `m` rows and `k` columns, or `k` by `m` with `transpose_a`."}
      - {name: b, type: T, shape: "_ _", doc: "A matrix of `k` rows and `n` columns, or `n` by `k` with `transpose_b`."}
    outputs:
      - name: product
        type: T
        shape: "shape(a)[1 if transpose_a else 0] shape(b)[0 if transpose_b else 1]"
        doc: The `m` by `n` product.
    attrs:
      - {name: transpose_a, type: bool, default: false, doc: "Transpose `a` first, without conjugating it."}
      - {name: transpose_b, type: bool, default: false, doc: "Transpose `b` first, without conjugating it."}
      - {name: T, type: type, allowed: [inexact, index, unsigned]}
      - {<<: *hint, name: grad_a}
      - {<<: *hint, name: grad_b}
    constraints:
      - check: shape(a)[0 if transpose_a else 1] == shape(b)[1 if transpose_b else 0]
        message: >-
          a and b cannot be multiplied unless a has as many columns as b has rows, once transposed
          as asked.

  - name: BatchMatMul
    extends: BatchProduct
    summary: Multiplies two equally long stacks of matrices, pair by pair.
    description: The last two axes hold the matrices. The others must match; `BatchMatMulV2` broadcasts them.
    inputs:
      - {<<: *x, shape: "*batch _ _"}
      - {<<: *y, shape: "*batch _ _"}
    outputs: [*products]
    attrs:
      - {name: T, type: type, allowed: [inexact, index]}
      - *adj_x
      - *adj_y
      - *grad_x
      - *grad_y

  - name: BatchMatMulV2
    extends: BatchProduct
    summary: Multiplies two stacks of matrices, broadcasting the axes before the last two.
    description: |
      >>> rows = scope.constant([[[1, 2]], [[3, 4]]])
      >>> (rows @ [[1], [10]]).numpy().tolist()
      [[[21]], [[43]]]
    operator: "@"
    inputs: [*x, *y]
    outputs: [*products]
    attrs:
      - {name: T, type: type, allowed: [inexact, int16, index, unsigned]}
      - *adj_x
      - *adj_y
      - *grad_x
      - *grad_y

  - name: BatchMatMulV3
    extends: BatchProduct
    summary: Multiplies two stacks of matrices in a dtype of the caller's choice.
    description: |
      Both operands are converted to `Tout` and then multiplied as by `BatchMatMulV2`, so products of
      8-bit integers need not overflow.

      >>> x = np.array([[100, 100]], np.int8)
      >>> ops.linalg.batch_mat_mul_v3(x, x, np.int32, adj_y=True).numpy()
      array([[20000]], dtype=int32)
    inputs:
      - {<<: *x, type: Ta}
      - {<<: *y, type: Tb}
    outputs:
      - {<<: *products, type: Tout}
    attrs:
      - {name: Ta, type: type, allowed: [inexact, uint8, signed]}
      - {name: Tb, type: type, allowed: [inexact, uint8, signed]}
      - {name: Tout, type: type, allowed: [inexact, int16, index], doc: The dtype in which to multiply.}
      - *adj_x
      - *adj_y
      - *grad_x
      - *grad_y

  - name: Einsum
    summary: Multiplies, sums and rearranges one or two tensors as an equation in index notation says.
    description: |
      The equation gives each axis a one-letter label: `"ij,jk->ik"` is a matrix product.

      - Axes with the same label must have the same size.
      - A label that the output lacks is summed over.
      - A label repeated within an input selects a diagonal. Repeated within the output, it writes
        a diagonal and leaves zeros elsewhere.
      - `...` stands for any number of axes. Those broadcast between the inputs, and the output
        must keep them.

      >>> ops.linalg.einsum([[[1, 2], [3, 4]]], "ii->").numpy()
      array(5, dtype=int32)
      >>> ops.linalg.einsum([[1, 2], [10, 20]], "i,j->ij").numpy()
      array([[10, 20],
             [20, 40]], dtype=int32)
    inputs:
      - {name: inputs, type: T, count: N, doc: One or two tensors of numbers.}
    outputs:
      - {name: output, type: T, doc: A tensor with the axes that follow the arrow.}
    attrs:
      - {name: equation, type: string, doc: "The labels of each input, separated by a comma, then `->` and the labels of the output."}
      - {name: N, type: int, minimum: 1}
      - {name: T, type: type}

  - name: Cross
    summary: Computes the cross products of three-dimensional vectors.
    description: |
      >>> ops.linalg.cross([1, 0, 0], [0, 1, 0]).numpy()
      array([0, 0, 1], dtype=int32)
    inputs:
      - {name: a, type: T, shape: "*batch 3", doc: Vectors along the last axis.}
      - {name: b, type: T, shape: "*batch 3", doc: As many vectors again.}
    outputs:
      - {name: product, type: T, shape: "*batch 3", doc: '$a \times b$ for each pair.'}
    attrs:
      - {name: T, type: type, allowed: real}

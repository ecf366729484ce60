"""Linear algebra where the recorded cases do not reach: large, spoilt and unusual inputs."""

import numpy as np
import pytest
from opwright import ArgumentError, DTypeError, Eager, Graph, ShapeError, bfloat16
from opwright_ops import Ops

scope = Eager().scope
linalg = Ops.create(scope).linalg


def normal(*shape, dtype=np.float64):
    parts = np.random.default_rng(len(shape)).normal(size=(2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


@pytest.mark.parametrize(
    ("left", "right", "op"),
    [
        ((2, 3), (3, 4), "MatMul"),
        ((5, 2, 3), (3, 4), "BatchMatMulV2"),
        ((2, 3), (5, 3, 1), "BatchMatMulV2"),
    ],
)
def test_matmul_operator_takes_matrices_and_stacks_on_either_side(left, right, op):
    a, b = normal(*left), normal(*right)
    for product in (scope.constant(a) @ b, a @ scope.constant(b)):
        assert product.op.type == op
        np.testing.assert_allclose(product, a @ b)


def test_matmul_operator_takes_unknown_ranks_and_int16():
    x = Graph().scope.placeholder(np.float32)
    assert (x @ x).shape is None
    small = scope.constant([[3]], np.int16)
    assert int(small @ small) == 9


@pytest.mark.parametrize(
    ("dtype", "limit"),
    [(np.uint8, 255), (np.int32, 100), (np.int32, 2**20), (np.int32, 2**31), (np.int64, 2**62)],
)
def test_large_integer_products_are_exact_and_wrap_around(dtype, limit):
    a = np.random.default_rng(0).integers(-limit, limit, (40, 40)).astype(dtype)
    np.testing.assert_array_equal(linalg.mat_mul(a, a, transpose_b=True), a @ a.T, strict=True)


@pytest.mark.parametrize("dtype", [np.float16, bfloat16])
def test_narrow_floats_accumulate_in_float32(dtype):
    ones = np.ones((1, 4096), dtype)
    assert float(linalg.mat_mul(ones, ones, transpose_b=True)) == 4096
    assert float(linalg.einsum([ones], "ij->")) == 4096


@pytest.mark.parametrize(
    "op", ["cholesky", "det", "eigh", "inv", "lu", "qr", "slogdet", "sqrtm", "svd"]
)
def test_factorizations_take_float16_and_empty_matrices(op):
    x = np.array([[4, 1], [1, 3]])
    narrow, wide = (getattr(linalg, op)(x.astype(t)).op.outputs for t in (np.float16, np.float64))
    assert narrow[0].dtype is np.float16
    np.testing.assert_allclose(narrow[0], wide[0], atol=0.01)
    assert getattr(linalg, op)(np.zeros((2, 0, 0))).op.outputs[0].shape[0] == 2


def test_einsum_refuses_what_is_not_numbers_or_not_an_equation():
    with pytest.raises(DTypeError, match="must be numbers"):
        linalg.einsum([["a"]], "i->i")
    for equation in ("i->j", "i..->i", "i,i->i"):
        with pytest.raises(ArgumentError, match="Einsum"):
            linalg.einsum([[1]], equation)


def test_diagonal_ops_pad_strings_with_empty_ones():
    matrix = linalg.matrix_diag(["a", "b"])
    assert matrix.numpy().tolist() == [[b"a", b""], [b"", b"b"]]
    assert linalg.band_part([["a", "b"]], 0, 0).numpy().tolist() == [[b"a", b""]]
    packed = linalg.matrix_diag_part_v3(matrix, [0, 1], "-")
    assert packed.numpy().tolist() == [[b"-", b""], [b"a", b"b"]]


def test_a_band_needs_a_row_for_each_diagonal():
    with pytest.raises(ShapeError, match="each of the 3 diagonals"):
        linalg.matrix_diag_v3([[1, 2], [3, 4]], [-1, 1], -1, -1, 0)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize("n", [3, 40])
def test_cholesky_spoils_only_the_matrix_that_is_not_positive_definite(n, dtype):
    root = np.tril(normal(n, n, dtype=dtype), -1) + n * np.eye(n)
    good = np.tril(root @ root.conj().T)
    factors = linalg.cholesky(np.stack([good, -good])).numpy()
    np.testing.assert_allclose(factors[0], root, atol=1e-12)
    np.testing.assert_array_equal(np.isnan(factors[1]), np.tri(n, dtype=bool))


def test_a_matrix_that_is_not_finite_spoils_only_its_own_result():
    stack = np.array([[[4, 0], [0, 1]], [[np.inf, 1], [1, np.nan]]])
    for result, want in [(linalg.svd(stack).s, [4, 1]), (linalg.sqrtm(stack), [[2, 0], [0, 1]])]:
        np.testing.assert_allclose(result[0], want)
        assert np.isnan(result.numpy()[1]).all()
    with pytest.raises(ArgumentError, match="must be finite"):
        linalg.eigh(stack)


def test_a_real_matrix_with_a_negative_eigenvalue_has_no_real_root():
    rotation, reflection = [[0, -2], [2, 0]], [[-1, 0], [0, 1]]
    roots = linalg.sqrtm(np.array([rotation, reflection], np.float32)).numpy()
    np.testing.assert_allclose(roots[0], [[1, -1], [1, 1]], rtol=1e-5)
    assert np.isnan(roots[1]).all()


@pytest.mark.parametrize(("batch", "n"), [(50, 3), (2, 20)])
@pytest.mark.parametrize("lower", [True, False])
def test_triangular_solve_of_many_small_and_few_large_systems(batch, n, lower):
    a, b = normal(batch, n, n, dtype=complex) + 9 * np.eye(n), normal(n, 2, dtype=complex)
    x = linalg.triangular_solve(a, b, lower=lower, adjoint=True).numpy()
    used = np.tril(a) if lower else np.triu(a)
    np.testing.assert_allclose(used.conj().mT @ x, np.broadcast_to(b, x.shape))


def test_a_singular_tridiagonal_system_spoils_only_itself_unless_perturbed():
    singular, regular = np.ones((3, 2)), [[1, 0], [2, 2], [0, 1]]
    diagonals, rhs = np.array([singular, regular]), np.array([[[4.0], [5.0]]] * 2)
    plain = linalg.tridiagonal_solve(diagonals, rhs).numpy()
    perturbed = linalg.tridiagonal_solve(diagonals, rhs, perturb_singular=True).numpy()
    assert np.isnan(plain[0]).all()
    np.testing.assert_allclose(perturbed[0, 0] / perturbed[0, 1], -1)  # the null vector
    np.testing.assert_allclose([plain[1], perturbed[1]], [[[1], [2]]] * 2)


def test_least_squares_refuses_a_negative_regularizer():
    with pytest.raises(ArgumentError, match="must not be negative"):
        linalg.lstsq([[1.0]], [[1.0]], -1.0)

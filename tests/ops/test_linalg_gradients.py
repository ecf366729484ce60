"""Gradients of linear algebra against finite differences, to second order, real and complex."""

import numpy as np
import pytest
from opwright import Eager, Tape
from opwright_ops import Ops

from tests.derivatives import MODES, check_gradients
from tests.ops.complex_values import through_complex


def regular(rows, columns=None):
    """Added to a random matrix, it gives one of full rank with well-separated singular values."""
    return (np.eye(rows, columns) * np.arange(3, 3 + 3 * rows, 3)[:, None]).tolist()


def gram(la, x):
    return la.batch_mat_mul_v2(x, x, adj_y=True)


def projectors(la, vectors):
    """The projection onto each column, whose sign is arbitrary."""
    each = la.einsum([vectors], "...ij->...ji")[..., None]
    return gram(la, each)


def eigh(la, x):
    e, v = la.eigh(la.matrix_set_diag(x, la.matrix_diag_part(gram(la, x + regular(3)))))
    return projectors(la, v) * e[..., None, None]


def svd(rows, columns, **attrs):
    def build(la, x):
        s, u, v = la.svd(x + regular(rows, columns), **attrs)
        k = min(rows, columns)
        polar = la.batch_mat_mul_v2(u[..., :k], v[..., :k], adj_y=True)
        left, right = projectors(la, u)[..., -1, :, :], projectors(la, v)[..., -1, :, :]
        return polar * s[..., :1, None] + left @ x @ right + left @ x + x @ right

    return build, (2, rows, columns)


def qr(rows, columns, **attrs):
    def build(la, x):
        q, r = la.qr(x + regular(rows, columns), **attrs)
        return (q * q[..., :1, :1])[..., :2] @ r[..., :2, :] + projectors(la, q)[..., -1, :, :] @ x

    return build, (2, rows, columns)


def lstsq(rows, columns, weight=0.0, **attrs):
    def build(la, a, b):
        return la.lstsq(a + regular(rows, columns), b, weight, **attrs)

    return build, (2, rows, columns), (2, rows, 2)


def einsum(equation, *shapes):
    return lambda la, *xs: la.einsum(xs, equation), *shapes


def slogdet(la, x):
    sign, log = la.slogdet(x + regular(3))
    return sign * log


# Each is a function of the linalg ops and of operands, and the shapes of those.
CALLS = {
    "MatMul": (lambda la, a, b: la.mat_mul(a, b), (2, 3), (3, 4)),
    "MatMul transposed": (lambda la, a, b: la.mat_mul(a, b, transpose_a=True), (3, 2), (3, 4)),
    "@ shared weights": (lambda la, a, b: a @ b, (2, 2, 3), (3, 4)),
    "BatchMatMulV2": (
        lambda la, a, b: la.batch_mat_mul_v2(a, b, adj_x=True, adj_y=True),
        (2, 1, 3, 2),
        (3, 4, 3),
    ),
    "Einsum broadcast": einsum("i...j,...jk->k...i", (2, 2, 1, 3), (3, 3, 2)),
    "Einsum shared": einsum("...i,ij->...j", (2, 2, 3), (3, 2)),
    "Einsum diagonals": einsum("iij,...kl->ii...k", (2, 2, 3), (2, 3, 2)),
    "Einsum trace": einsum("...ii->...", (2, 3, 3)),
    "MatrixBandPart": (lambda la, x: la.band_part(x, 1, 0), (2, 3, 4)),
    "MatrixDiag": (lambda la, x: la.matrix_diag(la.matrix_diag_part(x)), (2, 3, 4)),
    "MatrixSetDiag": (lambda la, x, d: la.matrix_set_diag(x, d), (2, 3, 4), (2, 3)),
    "MatrixDiagV3": (lambda la, d, pad: la.matrix_diag_v3(d, [-1, 1], -1, 4, pad), (3, 3), ()),
    "MatrixDiagPartV3": (lambda la, x, pad: la.matrix_diag_part_v3(x, [0, 2], pad), (3, 3), ()),
    "MatrixSetDiagV3": (
        lambda la, x, d: la.matrix_set_diag_v3(x, d, [-1, 0], align="LEFT_RIGHT"),
        (3, 3),
        (2, 3),
    ),
    "MatrixDeterminant": (lambda la, x: la.det(x), (2, 3, 3)),
    "LogMatrixDeterminant": (slogdet, (2, 3, 3)),
    "MatrixInverse": (lambda la, x: la.inv(x + regular(3), adjoint=True), (2, 3, 3)),
    "MatrixSolve": (lambda la, a, b: la.solve(a + regular(3), b, adjoint=True), (3, 3), (3, 2)),
    "MatrixTriangularSolve": (
        lambda la, a, b: la.triangular_solve(a + regular(3), b, lower=False),
        (2, 1, 3, 3),
        (2, 3, 2),
    ),
    "MatrixSolveLs tall": lstsq(4, 2),
    "MatrixSolveLs wide": lstsq(2, 4, 0.5),
    "MatrixSolveLs slow tall": lstsq(4, 2, fast=False),
    "MatrixSolveLs slow wide": lstsq(2, 4, fast=False),
    "TridiagonalSolve": (
        lambda la, d, b: la.tridiagonal_solve(d + np.array([[0], [4], [0]], d.dtype), b),
        (2, 3, 4),
        (2, 4, 2),
    ),
    "Cholesky": (lambda la, x: la.cholesky(gram(la, x + regular(3))), (2, 3, 3)),
    "Lu": (lambda la, x: la.lu(x + [regular(3)[row] for row in (1, 2, 0)]).lu, (2, 3, 3)),
    "MatrixSquareRoot": (lambda la, x: la.sqrtm(x + regular(3)), (2, 3, 3)),
    "SelfAdjointEigV2": (eigh, (2, 3, 3)),
    "SelfAdjointEigV2 values": (lambda la, x: la.eigh(gram(la, x), compute_v=False).e, (3, 3)),
    "Qr tall": qr(4, 2),
    "Qr wide": qr(2, 4),
    "Qr full": qr(3, 2, full_matrices=True),
    "Svd tall": svd(4, 2),
    "Svd wide": svd(2, 4),
    "Svd full": svd(2, 3, full_matrices=True),
    "Svd values": (lambda la, x: la.svd(x + regular(3, 2), compute_uv=False).s, (3, 2)),
}


def on_linalg(function):
    return lambda scope, *xs: function(Ops.create(scope).linalg, *xs)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", CALLS)
def test_real_gradients(name, mode):
    function, *shapes = CALLS[name]
    check_gradients(on_linalg(function), *shapes, mode=mode)


@pytest.mark.parametrize("name", CALLS)
def test_complex_gradients(name):
    function, *shapes = CALLS[name]
    check_gradients(through_complex(on_linalg(function)), *shapes, mode="graph")


@pytest.mark.parametrize("mode", MODES)
def test_cross_and_the_regularizer_of_least_squares(mode):
    check_gradients(on_linalg(lambda la, a, b: la.cross(a, b)), (2, 3), (2, 3), mode=mode)
    for rows, columns in [(3, 2), (2, 3)]:
        solve = on_linalg(lambda la, a, b, weight: la.lstsq(a, b, weight))
        check_gradients(solve, (rows, columns), (rows, 1), (), mode=mode)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64])
def test_the_gradient_of_a_singular_determinant_is_its_cofactors(dtype):
    scope = Eager().scope
    x = scope.constant([[[1, 2], [2, 4]], [[0, 1], [0, 0]], [[0, 0], [0, 0]]], dtype)
    with Tape() as tape:
        y = Ops.create(scope).linalg.det(x)
    cofactors = [[[4, -2], [-2, 1]], [[0, 0], [-1, 0]], [[0, 0], [0, 0]]]
    np.testing.assert_allclose(tape.gradients(y, x)[0], cofactors, atol=1e-5)

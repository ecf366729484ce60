"""Determinants, inverses and linear systems."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, kernel

from opwright_kernels.common.precision import in_float32
from opwright_kernels.linalg.decompositions import NOT_INVERTIBLE, cholesky, svd
from opwright_kernels.linalg.products import conjugate_transpose, multiply


@kernel("MatrixDeterminant")
@in_float32
def determinant(x: Array) -> Any:
    return np.linalg.det(x)


@kernel("LogMatrixDeterminant")
@in_float32
def log_determinant(x: Array) -> tuple[Any, Any]:
    sign, log_abs = np.linalg.slogdet(x)
    return sign, log_abs.astype(x.dtype)


@kernel("MatrixInverse")
@in_float32
def inverse(x: Array, *, adjoint: bool) -> Array:
    try:
        return np.linalg.inv(conjugate_transpose(x) if adjoint else x)
    except np.linalg.LinAlgError:
        raise ArgumentError(f"input {NOT_INVERTIBLE}") from None


@kernel("MatrixSolve")
@in_float32
def solve(matrix: Array, rhs: Array, *, adjoint: bool) -> Array:
    try:
        return np.linalg.solve(conjugate_transpose(matrix) if adjoint else matrix, rhs)
    except np.linalg.LinAlgError:
        raise ArgumentError(f"matrix {NOT_INVERTIBLE}") from None


@kernel("MatrixTriangularSolve")
@in_float32
def triangular_solve(matrix: Array, rhs: Array, *, lower: bool, adjoint: bool) -> Array:
    if adjoint:
        matrix, lower = conjugate_transpose(matrix), not lower
    batch, n = np.broadcast_shapes(matrix.shape[:-2], rhs.shape[:-2]), matrix.shape[-1]
    x = np.broadcast_to(rhs, batch + rhs.shape[-2:]).copy()
    if not x.size:
        return x
    # Python has to loop over either the rows or the matrices, so it takes whichever are fewer.
    if n <= math.prod(batch):
        for row in range(n) if lower else reversed(range(n)):
            this, known = slice(row, row + 1), slice(row) if lower else slice(row + 1, n)
            x[..., this, :] -= matrix[..., this, known] @ x[..., known, :]
            x[..., this, :] /= matrix[..., this, this]
        return x
    from scipy.linalg import get_blas_funcs

    trsm, matrix = get_blas_funcs("trsm", [matrix]), np.broadcast_to(matrix, (*batch, n, n))
    for index in np.ndindex(batch):
        # BLAS sees each array transposed, and so solves from the right without copying.
        x[index] = trsm(1, matrix[index].T, x[index].T, side=1, lower=not lower, overwrite_b=1).T
    return x


@kernel("MatrixSolveLs")
def least_squares(matrix: Array, rhs: Array, l2_regularizer: Array, *, fast: bool) -> Array:
    if l2_regularizer < 0:
        raise ArgumentError(f"l2_regularizer is {l2_regularizer}, but must not be negative.")
    if fast:
        return _by_normal_equations(matrix, rhs, weight=float(l2_regularizer))
    return _by_singular_values(matrix, rhs)


@in_float32
def _by_normal_equations(a: Array, b: Array, *, weight: float) -> Array:
    if not (a.size and b.size):
        return np.zeros((*a.shape[:-2], a.shape[-1], b.shape[-1]), a.dtype)
    a_h, tall = conjugate_transpose(a), a.shape[-2] >= a.shape[-1]
    gram = a_h @ a if tall else a @ a_h
    factor = cholesky(gram + weight * np.eye(gram.shape[-1], dtype=a.dtype))
    if np.isnan(factor).any() and np.isfinite(a).all():
        raise ArgumentError("matrix is not of full rank. Raise l2_regularizer, or pass fast=False.")
    x = a_h @ b if tall else b
    for adjoint in (False, True):
        x = triangular_solve(factor, x, lower=True, adjoint=adjoint)
    return x if tall else multiply(a_h, x)


@in_float32
def _by_singular_values(a: Array, b: Array) -> Array:
    s, u, v = svd(a, compute_uv=True, full_matrices=False)
    noise = s.real[..., :1] * np.finfo(a.dtype).eps * max(a.shape[-2:])
    inverted = np.where(s.real <= noise, 0, 1 / s)
    return multiply(v, inverted[..., None] * multiply(conjugate_transpose(u), b))


@kernel("TridiagonalSolve")
def tridiagonal_solve(
    diagonals: Array, rhs: Array, *, partial_pivoting: bool, perturb_singular: bool
) -> Array:
    if not rhs.size:
        return rhs
    x = _solve_chained(diagonals, rhs, perturb_singular)
    if rhs.ndim > 2 and not np.isfinite(x).all():
        # One system has spoilt its neighbours in the chain.
        for index in np.ndindex(rhs.shape[:-2]):
            x[index] = _solve_chained(diagonals[index], rhs[index], perturb_singular)
    return x


def _solve_chained(diagonals: Array, rhs: Array, perturb: bool) -> Array:
    """Solve all the systems in one call, as the blocks of one long tridiagonal matrix."""
    from scipy.linalg import get_lapack_funcs

    n, k = rhs.shape[-2:]
    rows = np.moveaxis(diagonals.reshape(-1, 3, n), 1, 0).copy()
    rows[0, :, -1] = rows[2, :, 0] = 0
    # SciPy takes no fewer than three equations, so trivial ones are added.
    spare = max(3 - rows[0].size, 0)
    chain, b = rows.reshape(3, -1), rhs.reshape(-1, k)
    if spare:
        chain = np.hstack([chain, np.array([[0] * spare, [1] * spare, [0] * spare], rhs.dtype)])
        b = np.pad(b, [(0, spare), (0, 0)])
    gttrf, gttrs = get_lapack_funcs(["gttrf", "gttrs"], [rhs])
    below, pivots, *upper, singular = gttrf(chain[2, 1:], chain[1], chain[0, :-1])
    if perturb:
        limits = np.finfo(rhs.dtype)
        floor = np.maximum(abs(rows).max(axis=(0, 2)) * limits.eps, limits.tiny / limits.eps)
        blocks = pivots[: len(pivots) - spare].reshape(-1, n)
        np.copyto(blocks, floor[:, None], where=abs(blocks) < floor[:, None])
    elif singular:
        return np.full(rhs.shape, np.nan, rhs.dtype)
    x: Array = gttrs(below, pivots, *upper, b)[0]
    return x[: len(x) - spare].reshape(rhs.shape)

"""Factorizations and the matrix square root, on LAPACK."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, DType, kernel

from opwright_kernels.common.precision import in_float32
from opwright_kernels.linalg.products import conjugate_transpose

NOT_INVERTIBLE = "holds a singular matrix, but each must be invertible."
OMITTED = (0,)
"""The shape of vectors that were not asked for."""
_LARGE = 32
"""From this many rows on, a call from Python for each matrix costs little."""


def _without_nonfinite(x: Array) -> tuple[Array, Array]:
    """`x` with an identity for each matrix that could make LAPACK loop, and which those are."""
    spoilt = np.asarray(~np.isfinite(x).all(axis=(-2, -1)))
    if spoilt.any():
        x = np.where(spoilt[..., None, None], np.eye(*x.shape[-2:], dtype=x.dtype), x)
    return x, spoilt


@kernel("Cholesky")
@in_float32
def cholesky(x: Array) -> Array:
    # NumPy takes a whole stack in one call, but works in double precision and fails as a whole.
    if x.shape[-1] < _LARGE:
        with suppress(np.linalg.LinAlgError):
            return np.linalg.cholesky(x)
    from scipy.linalg import get_lapack_funcs

    potrf, factors = get_lapack_funcs("potrf", [x]), np.empty(x.shape, x.dtype)
    for index in np.ndindex(x.shape[:-2]):
        factor, failed = potrf(x[index], lower=True)
        factors[index] = np.tril(np.full_like(factor, np.nan)) if failed else factor
    return factors


@kernel("Lu")
@in_float32
def lu(x: Array, *, output_idx_type: DType) -> tuple[Array, Array]:
    if not x.size:
        return x, np.zeros(x.shape[:-1], output_idx_type)
    import scipy.linalg

    places, lower, upper = scipy.linalg.lu(x, p_indices=True, check_finite=False)
    if not upper.diagonal(0, -2, -1).all():
        raise ArgumentError(f"input {NOT_INVERTIBLE}")
    np.einsum("...ii->...i", lower)[...] = 0
    order = np.argsort(places.reshape(x.shape[:-1]))
    return lower + upper, order.astype(output_idx_type)


@kernel("Qr")
@in_float32
def qr(x: Array, *, full_matrices: bool) -> Any:
    return np.linalg.qr(x, "complete" if full_matrices else "reduced")


@kernel("Svd")
@in_float32
def svd(x: Array, *, compute_uv: bool, full_matrices: bool) -> tuple[Array, Array, Array]:
    x, spoilt = _without_nonfinite(x)
    if compute_uv:
        u, s, v_h = np.linalg.svd(x, full_matrices)
        u[spoilt] = v_h[spoilt] = np.nan
        v = conjugate_transpose(v_h)
    else:
        s = np.linalg.svdvals(x)
        u = v = np.empty(OMITTED, x.dtype)
    s[spoilt] = np.nan
    return s.astype(x.dtype, copy=False), u, v


@kernel("SelfAdjointEigV2")
@in_float32
def eigh(x: Array, *, compute_v: bool) -> tuple[Array, Array]:
    if not (np.isfinite(x).all() or np.isfinite(np.tril(x)).all()):
        raise ArgumentError("input holds an infinity or a NaN, but must be finite.")
    e, v = np.linalg.eigh(x) if compute_v else (np.linalg.eigvalsh(x), np.empty(OMITTED, x.dtype))
    return e.astype(x.dtype, copy=False), v


@kernel("MatrixSquareRoot")
@in_float32
def square_root(x: Array) -> Array:
    if not x.size:
        return x
    import scipy.linalg

    x, spoilt = _without_nonfinite(x)
    # Not SciPy's `sqrtm`, whose warnings only a change to the whole process's filters would stop.
    upper, basis = np.empty((2, *x.shape), np.complex128)
    for index in np.ndindex(x.shape[:-2]):
        matrix = x[index].astype(np.complex128)
        upper[index], basis[index] = scipy.linalg.schur(matrix, check_finite=False)
    root: Array = basis @ _triangular_root(upper) @ conjugate_transpose(basis)
    if x.dtype.kind != "c":
        # A matrix with a negative eigenvalue has no real root.
        noise = np.sqrt(np.finfo(x.dtype).eps) * abs(root).max(axis=(-2, -1))
        spoilt = spoilt | (abs(root.imag).max(axis=(-2, -1)) > noise)
        root = root.real
    root = root.astype(x.dtype)
    root[spoilt] = np.nan
    return root


def _triangular_root(upper: Array) -> Array:
    """After Björck and Hammarling (1983), one diagonal at a time."""
    n, root = upper.shape[-1], np.zeros_like(upper)
    pivots = np.einsum("...ii->...i", root)
    pivots[...] = np.sqrt(upper.diagonal(0, -2, -1))
    for k in range(1, n):
        known = np.einsum("...ij,...ji->...i", root[..., :-k, :], root[..., k:])
        rest = upper.diagonal(k, -2, -1) - known
        shares = np.where(rest == 0, 0, rest / (pivots[..., :-k] + pivots[..., k:]))
        np.einsum("...ii->...i", root[..., :-k, k:])[...] = shares
    return root

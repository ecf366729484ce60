"""What the recipes of the linalg group share."""

from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
)

FIELDS = (*WIDE_FLOATS, *COMPLEX)
NUMBERS = (*FIELDS, np.float32, np.float16, bfloat16, np.int32, np.int64)
ANY = (*WIDE_FLOATS, np.float16, np.int32, np.uint8, np.complex64, np.bool_)
SINGULAR = np.float32([[1, 2], [2, 4]])


def some_flags(r: Rand, *names: str) -> Arguments:
    """Each flag true, false, or left at its default."""
    return {name: r.flag(0.65) for name in names if r.flag(0.75)}


def some_batch(r: Rand) -> list[int]:
    return [0] if r.index == 9 else r.shape(0, 2, high=2)


def broadcastable(r: Rand) -> tuple[list[int], list[int]]:
    pairs = [
        ([], []),
        ([2], [2]),
        ([3], []),
        ([], [2]),
        ([2, 1], [3]),
        ([1], [2, 2]),
        ([1, 2], [2, 1]),
    ]
    return ([0], [1]) if r.index == 9 else r.cycle(pairs)


def summable(r: Rand, shape: list[int], dtype: Any) -> np.ndarray:
    """Narrow floats on a grid where sums of products are exact, in any order."""
    steps = {np.float32: 32, np.complex64: 32, np.float16: 2, bfloat16: 1}.get(dtype)
    if not steps:
        return r.array(shape, dtype)
    return np.asarray(np.round(r.array(shape, _wide(dtype), -2, 2) * steps) / steps).astype(dtype)


def _wide(dtype: Any) -> Any:
    return np.complex128 if dtype in COMPLEX else np.float64


def _adjoint(x: np.ndarray) -> np.ndarray:
    return x.conj().swapaxes(-1, -2)


def _orthonormal(r: Rand, shape: list[int], dtype: Any) -> np.ndarray:
    return np.linalg.qr(r.array(shape, _wide(dtype))).Q


def _spectrum(r: Rand, batch: list[int], n: int) -> np.ndarray:
    """Values from 1 up, at least 0.5 apart, shaped to scale a matrix's columns."""
    return 1 + 0.75 * np.arange(n) + r.array([*batch, 1, n], np.float64, 0, 0.25)


def conditioned(r: Rand, batch: list[int], rows: int, columns: int, dtype: Any) -> np.ndarray:
    """Full rank, with distinct singular values and a condition number under 5."""
    n = min(rows, columns)
    u, v = (_orthonormal(r, [*batch, size, n], dtype) for size in (rows, columns))
    return (u * r.rng.choice([-1, 1], n) * _spectrum(r, batch, n) @ _adjoint(v)).astype(dtype)


def dominant(r: Rand, batch: list[int], n: int, dtype: Any) -> np.ndarray:
    return (r.array([*batch, n, n], dtype, -1, 1) + 2 * n * np.eye(n)).astype(dtype)


def hermitian(r: Rand, shift: float) -> np.ndarray:
    """Distinct eigenvalues from 1 + shift up. The upper triangle, which is not read, is sometimes
    noise.
    """
    batch, n, dtype = some_batch(r), r.int(1, 4), r.cycle(FIELDS)
    q = _orthonormal(r, [*batch, n, n], dtype)
    x = q * (_spectrum(r, batch, n) + shift) @ _adjoint(q)
    x = (x + _adjoint(x)) / 2
    return (np.tril(x) + np.triu(r.array(x.shape, dtype), 1) if r.index % 3 == 0 else x).astype(
        dtype
    )

"""What the recipes of the array group share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    Arguments,
    Rand,
    bfloat16,
    recipe,
)

Dtypes = tuple[Any, ...]

# A prime number of entries, so that cycling through them is not in step with any other cycle.
ANY: Dtypes = (
    *(np.float32, object, np.float64, np.int32, np.bool_, np.complex64, np.float16),
    *(np.float32, np.uint8, bfloat16, np.int64, np.float64, np.int8),
)
NUMBERS: Dtypes = tuple(
    {object: np.complex128, np.bool_: np.int16}.get(dtype, dtype) for dtype in ANY
)
REAL: Dtypes = tuple(
    {np.complex128: np.uint64, np.complex64: np.uint16}.get(dtype, dtype) for dtype in NUMBERS
)
WORDS = np.array([b"", b"a", b"bc", b"\xff\x00z", b"caf\xc3\xa9", b"a longer word"], object)

array = partial(recipe, group="array", count=14)
i32, f32 = np.int32, np.float32


def data(r: Rand, shape: Sequence[int], dtypes: Dtypes = ANY) -> np.ndarray:
    """Values of this case's dtype."""
    dtype = r.cycle(dtypes)
    if dtype is object:
        return WORDS[r.array(shape, np.int64, 0, len(WORDS) - 1).ravel()].reshape(shape)
    return r.array(shape, dtype, -20, 20)


def whole(r: Rand, shape: Sequence[int], dtypes: Dtypes = NUMBERS, limit: int = 9) -> np.ndarray:
    """Small whole numbers: they repeat, and sum exactly in every dtype."""
    dtype = r.cycle(dtypes)
    if dtype in (object, np.bool_):
        return data(r, shape, dtypes)
    values = r.array(shape, np.int64, 0 if np.dtype(dtype).kind == "u" else -limit, limit)
    return np.asarray(
        values + 1j * r.array(shape, np.int64) if dtype in COMPLEX else values
    ).astype(dtype)


def some_shape(r: Rand, min_rank: int = 0, max_rank: int = 3, high: int = 4) -> list[int]:
    """One case in seven has the lowest rank, and two cases are empty."""
    if r.index % 7 == 3:
        return r.shape(min_rank, min_rank, high=high)
    shape = [
        1 if r.flag(0.1) else n
        for n in r.shape(min(min_rank + 1, max_rank), max_rank, low=2, high=high)
    ]
    if r.index in (6, 12):
        shape[r.int(0, len(shape) - 1)] = 0
    return shape


def index(r: Rand, values: Any) -> np.ndarray:
    return np.array(values, r.pick(INDICES))


def some_axes(r: Rand, rank: int, count: int) -> list[int]:
    """Distinct axes in any order, half of them negative."""
    return [int(axis) - rank * r.flag() for axis in r.rng.permutation(rank)[:count]]


def option(r: Rand, name: str, *values: Any) -> Arguments:
    """Cycle through the attr's default and its values."""
    return r.cycle([{}, *({name: value} for value in values)])


def with_size(shape: Sequence[int], axis: int, size: int) -> list[int]:
    resized = list(shape)
    resized[axis] = size
    return resized

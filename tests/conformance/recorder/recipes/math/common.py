"""What the recipes of the math group share.

Values that get summed or compared are multiples of 1/4: sums are then exact in any order and
precision, and ties are common.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    recipe,
)

Dtypes = tuple[Any, ...]
Draw = Callable[[Rand, Sequence[int], Any], np.ndarray]

IEEE: Dtypes = (*WIDE_FLOATS, np.float16)
FLOATING: Dtypes = (*IEEE, bfloat16)
INEXACT: Dtypes = (*FLOATING, *COMPLEX)
SIGNED: Dtypes = (np.int32, np.int64, np.int8, np.int16)
REAL: Dtypes = (*FLOATING, *SIGNED, np.uint8, np.uint16, np.uint32, np.uint64)
NUMBERS: Dtypes = (*REAL, *COMPLEX)
WIDE: Dtypes = (*WIDE_FLOATS, *INDICES)

FINITE = (0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 0.5)
SPECIALS = (np.nan, np.inf, -np.inf, *FINITE)
WORDS = np.array([b"", b"a", b"bc", b"\xff\x00z"], object)

math = partial(recipe, group="math")
i32, f32 = np.int32, np.float32


def integral(dtype: Any) -> bool:
    return np.dtype(dtype).kind in "iu"


def on_grid(
    r: Rand, shape: Sequence[int], dtype: Any, low: float = -3, high: float = 3
) -> np.ndarray:
    if dtype is object:
        return WORDS[r.array(shape, np.int64, 0, len(WORDS) - 1).ravel()].reshape(shape)
    if dtype not in INEXACT:
        return r.array(shape, dtype, low, high)
    wide = r.array(shape, np.complex128 if dtype in COMPLEX else np.float64, low, high)
    return np.asarray(np.round(wide * 4) / 4).astype(dtype)


def between(low: float, high: float) -> Draw:
    return partial(on_grid, low=low, high=high)


def wrapping(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    """8-bit integers large enough for arithmetic to wrap around."""
    return on_grid(r, shape, dtype, *((-127, 127) if dtype in (np.int8, np.uint8) else (-3, 3)))


def nonzero(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    values = on_grid(r, shape, dtype)
    values[values == 0] = 2
    return values


def small_factors(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    """Nonzero values whose products stay in range, and are exact in low precision."""
    if dtype in (*WIDE_FLOATS, *COMPLEX):
        return nonzero(r, shape, dtype)
    choices = [1, 1, 2, -1, 3] if integral(dtype) else [1, -1, 2, -0.5]
    return np.asarray(r.rng.choice(choices, shape)).astype(dtype)


def some_holed(draw: Draw, *, differentiable: bool = True) -> Draw:
    """Zero a third of the entries; where the gradient there is arbitrary, only in dtypes that
    record none.
    """

    def holed(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
        values = draw(r, shape, dtype)
        if differentiable or dtype not in WIDE_FLOATS:
            values[r.rng.random(shape) < 1 / 3] = 0
        return values

    return holed


def attr_options(r: Rand, **choices: Sequence[Any]) -> Arguments:
    """Cycle through every combination of attr values. None leaves the attr at its default."""
    chosen, index = {}, r.index
    for name, values in choices.items():
        index, position = divmod(index, len(values))
        chosen[name] = values[position]
    return {name: value for name, value in chosen.items() if value is not None}


def some_axis(r: Rand, rank: int) -> np.ndarray:
    return np.array(r.int(-rank, rank - 1), r.pick(INDICES))

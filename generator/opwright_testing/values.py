"""The values that implementations get wrong."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from opwright import Array, DType
from opwright.dtypes import dtype_kind

from opwright_testing.numbers import float_info, int_range, narrowed, per_dtype

ValueKind: TypeAlias = Literal[
    "ordinary", "special", "outlier", "uniform", "wide", "scaled", "ties", "signed", "repeated"
]
"""
| Kind | An array holds |
| --- | --- |
| special | NaN, infinities, zeros, subnormals and limits; two arrays have every pair |
| outlier | Ordinary values and one special one, so that a sum still shows which |
| uniform | One special value throughout |
| wide | Magnitudes from all over the dtype's range |
| scaled | Values of one magnitude, of one sign or both, spread out or close together |
| ties | A few halves and whole numbers |
| signed | Small values of both signs |
| repeated | Small values that repeat along some axes, as those of a broadcast array do |
"""

SPECIAL_COUNT = 23
"""How many special values a dtype has. It is prime, so that every stride through them meets all."""
_SCALES = ((100, 0), (-6, 2), (1000, 30), (1e-3, 0), (-200, 4), (10, 0), (1e-6, 0), (100, 2))
"""Each has a magnitude and, for values of one sign, how many times their spread that is."""


@per_dtype
def special_values(dtype: DType) -> Array:
    """The most telling ones come first."""
    items: list[Any]
    if dtype_kind(dtype) == "int":
        low, high = int_range(dtype)
        # Past these a narrower integer wraps, or a float no longer holds every whole number.
        powers = [2**bits + 1 for bits in (53, 32, 31, 24, 16, 15, 11, 8, 7)]
        items = [high, low, 0, -1, 1, high - 1, low + 1, high // 2 + 1, 2, -2, 7, -7, *powers]
        items = [item for item in (*items, -powers[0], -powers[3]) if low <= item <= high]
        return np.resize(np.array(items, dtype), SPECIAL_COUNT)
    eps, largest, normal, smallest = float_info(dtype)
    sizes = [math.inf, 0.0, largest, smallest, normal / 2, normal, 1.0, 0.5]
    items = [math.nan, *(sign * size for size in sizes for sign in (-1, 1))]
    items += [1 / eps + 1, -1 / eps / 2 - 0.5, 1 - eps / 2, 0.5 - eps / 4, 2.5, -2.0]
    return narrowed(items, dtype)


def hard_values(kind: ValueKind, ordinary: Array, turn: int, serial: int, seed: int) -> Array:
    """Numbers of the dtype and shape of `ordinary`.

    Args:
        turn: Counts up from call to call, so that every value of the kind comes up.
        serial: Which of the call's arrays this is.
    """
    dtype, count = ordinary.dtype.type, ordinary.size
    random = np.random.default_rng([seed, serial])
    if dtype_kind(dtype) == "complex":
        real = hard_values(kind, ordinary.real, turn, serial, seed)
        is_plain = kind in ("outlier", "uniform")
        imag = ordinary.imag if is_plain else hard_values(kind, real, turn, serial + 1, seed)
        return np.stack([real, imag], -1).view(dtype)[..., 0]
    specials = special_values(dtype)
    if kind == "special":
        # A Latin square: any two arrays have every pair of values within SPECIAL_COUNT**2 places.
        laps, steps = np.divmod(turn + np.arange(count), SPECIAL_COUNT)
        return np.reshape(specials[(steps + serial * laps) % SPECIAL_COUNT], ordinary.shape)
    if kind == "uniform":
        return np.full(ordinary.shape, specials[turn % SPECIAL_COUNT])
    if kind == "outlier":
        values = ordinary.copy()
        if count and (serial == 0) == (turn % 4 != 3):
            place = (count - 1, 0, random.integers(count))[turn // 3 % 3]
            values.flat[place] = specials[turn % 3]
        return values
    return _fitted(_spread(kind, dtype, ordinary.shape, turn, random), dtype)


def _spread(
    kind: ValueKind, dtype: DType, shape: Sequence[int], turn: int, random: np.random.Generator
) -> Array:
    is_int = dtype_kind(dtype) == "int"
    unit = random.uniform(-1, 1, shape)
    if kind == "wide" and is_int:
        return np.asarray(np.sign(unit) * float(int_range(dtype)[1]) ** np.abs(unit))
    if kind == "wide":
        info = float_info(dtype)
        limit = (min(info.moderate, 1e5), info.moderate, info.largest)[turn % 3]
        return np.asarray(random.choice([-1, 1], shape) * limit**unit)
    if kind == "scaled":
        scale, closeness = _SCALES[turn % len(_SCALES)]
        return np.asarray(scale * (1 + unit / closeness if closeness else unit))
    if kind == "ties":
        return np.asarray(np.round(unit * (2, 7)[turn % 2]) / (1 if is_int else 2))
    if kind == "repeated":
        kept = [1 if (axis + turn) % 2 == 0 else size for axis, size in enumerate(shape)]
        unit = np.broadcast_to(random.uniform(-1, 1, kept), shape)
    return np.asarray(unit * (9 if is_int else 3))


def _fitted(numbers: Array, dtype: DType) -> Array:
    if dtype_kind(dtype) != "int":
        largest = float_info(dtype).largest
        return narrowed(np.clip(numbers, -largest, largest), dtype)
    low, high = int_range(dtype)
    # The float nearest to the limit of a 64-bit integer is beyond it.
    numbers = np.clip(np.abs(numbers) if low == 0 else numbers, low, high * (1 - 2**-52))
    return narrowed(np.round(numbers), dtype)

"""Choosing elements by a mask, without the branch that `np.where` mispredicts on real data."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array

_BITS = {1: np.uint8, 2: np.uint16, 4: np.uint32, 8: np.uint64}
_FEW = 1024


def select(condition: Array, chosen: Array, other: Array) -> Array:
    """`np.where`, for two arrays of one dtype."""
    dtype = chosen.dtype
    bits = _BITS.get(dtype.itemsize)
    if condition.size < _FEW or bits is None or dtype.hasobject:
        return np.where(condition, chosen, other)
    chosen, other = chosen.view(bits), other.view(bits)
    result: Array = np.empty(np.broadcast(condition, chosen, other).shape, bits)
    if other.ndim == 0 and not other:
        np.multiply(chosen, condition, out=result)
    else:
        np.bitwise_xor(chosen, other, out=result)
        result *= condition
        result ^= other
    return result.view(dtype)


def zero_unless(condition: Any, values: Any) -> Array:
    """`values` where `condition` holds, and zero elsewhere, even in place of NaN or infinity."""
    return select(condition, values, np.zeros((), values.dtype))

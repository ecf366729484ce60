"""Whether two arrays are equal or near, and how messages show them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from opwright import Array, DType
from opwright.dtypes import dtype_name

from opwright_testing.numbers import is_inexact, magnitudes, real_size, widened

_ULPS = {1: 1, 2: 3}
"""By the bytes in a real number. Wider floats get 4."""


class Tolerance(NamedTuple):
    """See `Sampler.tolerance`."""

    ulps: float | None = None
    absolute: float = 0
    signed_zeros: bool = True

    def ulps_for(self, dtype: DType) -> float:
        return _ULPS.get(real_size(dtype), 4) if self.ulps is None else self.ulps


def is_identical(a: Array, b: Array) -> bool:
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False
    return bool(a.tolist() == b.tolist()) if a.dtype.hasobject else a.tobytes() == b.tobytes()


def within(got: Array, want: Array, error: Any) -> Array:
    """For each pair of widened numbers, whether they are equal, both NaN, or finite and near."""
    if np.iscomplexobj(want):  # no two libraries agree on which of the parts is NaN or infinite
        alike = ~np.isfinite(got) & ~np.isfinite(want)
    else:
        alike = (got == want) | (np.isnan(got) & np.isnan(want))
    return np.asarray(alike | (np.isfinite(got - want) & (np.abs(got - want) <= error)))


def is_near(a: Array, b: Array, tolerance: float) -> bool:
    """Whether they differ by at most this part of the largest element, or of 1."""
    if (a.dtype, a.shape) != (b.dtype, b.shape) or not is_inexact(a.dtype.type):
        return is_identical(a, b)
    return bool(within(widened(a), widened(b), tolerance * magnitudes(b).max(initial=1)).all())


def show(array: Array) -> str:
    name = "string" if array.dtype.hasobject else dtype_name(array.dtype.type)
    if not array.size:
        return f"{name} of shape {array.shape}"
    text = np.array2string(array, separator=", ", threshold=30, floatmode="unique")
    return f"{name} {' '.join(text.split())}"

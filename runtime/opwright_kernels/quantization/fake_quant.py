"""Rounding to the levels of a quantized range, and the straight-through gradient of that."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.reduction import reduce_axes
from opwright_kernels.common.selection import zero_unless

_WITH_VARS = ("FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel")


class Levels(NamedTuple):
    """A range, shifted so that zero is a level. Each field is a scalar, or one for each channel."""

    low: Array
    high: Array
    step: Array
    per_unit: Array
    """The inverse of `step`, or zero for the range from zero to zero."""
    below_zero: Array
    """The number of levels that are negative."""

    @classmethod
    def of(cls, low: Any, high: Any, num_bits: int, narrow_range: bool) -> Levels:
        low, high = np.asarray(low, np.float32), np.asarray(high, np.float32)
        first, last = np.float32(narrow_range), np.float32(2**num_bits - 1)
        unset = (low == 0) & (high == 0)
        step = (high - low) / (last - first)
        zero_point = np.where(
            unset, first, np.floor(np.clip(first - low / step, first, last) + 0.5)
        )
        per_unit = np.where(unset, 0, (last - first) / (high - low))
        low, high = (first - zero_point) * step, (last - zero_point) * step
        return cls(low, high, step, per_unit, zero_point - first)

    def quantize(self, x: Array) -> Array:
        # Where training has made the ends cross, NumPy would let the upper one win.
        high = np.maximum(self.low, self.high)
        result: Array = x.clip(self.low, high, out=np.empty(x.shape, x.dtype))
        result -= self.low
        result *= self.per_unit
        result += 0.5 - self.below_zero
        np.floor(result, out=result)
        result *= self.step
        return result

    def outside(self, x: Array) -> tuple[Array, Array]:
        """Where `x` is below the range, and above it. A range not yet set lets gradients pass."""
        unset = self.per_unit == 0
        return x < np.where(unset, -np.inf, self.low), x > np.where(unset, np.inf, self.high)


@kernel("FakeQuantWithMinMaxArgs", *_WITH_VARS)
def fake_quant(x: Array, min: Any, max: Any, *, num_bits: int, narrow_range: bool) -> Array:
    return Levels.of(min, max, num_bits, narrow_range).quantize(x)


@kernel("FakeQuantWithMinMaxArgsGradient")
def fixed_range_gradient(
    gradients: Array, x: Array, *, min: float, max: float, num_bits: int, narrow_range: bool
) -> Array:
    below, above = Levels.of(min, max, num_bits, narrow_range).outside(x)
    return zero_unless(~(below | above), gradients)


@kernel(*(f"{name}Gradient" for name in _WITH_VARS))
def trained_range_gradient(
    gradients: Array, x: Array, min: Array, max: Array, *, num_bits: int, narrow_range: bool
) -> tuple[Array, ...]:
    below, above = Levels.of(min, max, num_bits, narrow_range).outside(x)
    axes = range(x.ndim - min.ndim)
    ends = [reduce_axes(np.add, zero_unless(side, gradients), axes) for side in (below, above)]
    return zero_unless(~(below | above), gradients), *ends

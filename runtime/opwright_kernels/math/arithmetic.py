"""Elementwise arithmetic on two or more tensors, apart from division."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import ArgumentError, Array, kernel
from opwright.extend import add_n_kernel

from opwright_kernels.common.blocks import blockwise
from opwright_kernels.common.precision import in_float32
from opwright_kernels.common.selection import zero_unless
from opwright_kernels.math.elementwise import by_parts, transparent_kernel

transparent_kernel("Add", "AddV2")(np.add)
transparent_kernel("Sub")(np.subtract)
transparent_kernel("Mul")(np.multiply)
transparent_kernel("Maximum")(np.maximum)
transparent_kernel("Minimum")(np.minimum)
kernel("Atan2")(np.arctan2)
kernel("NextAfter")(np.nextafter)
kernel("AddN")(in_float32(add_n_kernel))


@transparent_kernel("Pow")
def power(x: Array, y: Array, *, out: Array | None = None) -> Any:
    if x.dtype.kind == "i":
        if y.size and y.min() < 0:
            raise ArgumentError(f"y holds {y.min()}, but an integer exponent must not be negative.")
    elif y.ndim == 0 and x.dtype.kind != "c" and (exponent := float(y)).is_integer():
        return _whole_power(x, exponent=exponent, out=out)
    return np.power(x, y, out=out)


@blockwise
def _whole_power(x: Array, *, exponent: float, out: Array | None) -> Any:
    if exponent == 1:
        return np.positive(x, out=out)
    if exponent == 2:
        return np.square(x, out=out)
    if exponent == 3:
        return np.multiply(np.square(x), x, out=out)
    # NumPy leaves its vector loop for a negative base, and is then a hundred times slower.
    magnitude = np.abs(x) ** exponent
    return np.copysign(magnitude, x, out=out) if exponent % 2 else magnitude


@kernel("SquaredDifference")
@blockwise
def squared_difference(x: Array, y: Array, *, out: Array | None) -> Any:
    difference = np.subtract(x, y, out=out)
    return np.multiply(difference, difference.conj(), out=difference)


@kernel("ClipByValue")
def clip_by_value(t: Array, low: Array, high: Array, *, out: Array | None = None) -> Any:
    if t.dtype.kind == "c":
        return by_parts(clip_by_value, t, low, high)
    # Where the bounds cross, NumPy would let the upper one win.
    return t.clip(low, np.maximum(low, high), out=out).astype(t.dtype, copy=False)


@kernel("MulNoNan")
@blockwise
def mul_no_nan(x: Array, y: Array, *, out: Array | None) -> Array:
    return guarded(y != 0, np.multiply(x, y, out=out))


@kernel("Xlogy")
@blockwise
def xlogy(x: Array, y: Array, *, out: Array | None) -> Array:
    return guarded(x != 0, np.multiply(x, np.log(y), out=out))


@kernel("Xlog1py")
@blockwise
def xlog1py(x: Array, y: Array, *, out: Array | None) -> Array:
    return guarded(x != 0, np.multiply(x, log1p(y), out=out))


def log1p(x: Array, *, out: Array | None = None) -> Any:
    if x.dtype.kind != "c":
        return np.log1p(x, out=out)
    import scipy.special  # NumPy adds the 1 first, which loses a small complex number

    return scipy.special.log1p(x, out=out)


def guarded(valid: Array, values: Array) -> Array:
    """`values`, with zero where they are not valid; usually all are."""
    return values if valid.all() else zero_unless(valid, values)

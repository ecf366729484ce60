"""Average pooling and its gradient."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.precision import in_float32, widened
from opwright_kernels.common.sizes import require_shape, size_vector, sizes_of
from opwright_kernels.common.windows import ALL, Axis, Window
from opwright_kernels.nn.pooling import is_still, is_wide, pool, reduce_windows


@shape_rule("AvgPool", "AvgPool3D")
def avg_pool_shape(value: Static, **attrs: Any) -> Shape:
    pooling = pool(**attrs)
    return pooling.output_shape(sizes_of(value, pooling.rank, "the input"))


@kernel("AvgPool", "AvgPool3D")
@in_float32
def avg_pool(value: Array, **attrs: Any) -> Any:
    window = pool(**attrs).window(value.shape)
    sums = reduce_windows(np.add, value, window, 0)
    return value if sums is value else np.divide(sums, _coverage(window, value.dtype), out=sums)


@shape_rule("AvgPoolGrad", "AvgPool3DGrad")
def avg_pool_grad_shape(orig_input_shape: Static, grad: Static, **attrs: Any) -> Shape:
    pooling = pool(**attrs)
    shape = size_vector(orig_input_shape, pooling.rank, "orig_input_shape")
    require_shape(grad, pooling.output_shape(shape), "grad")
    return shape


@kernel("AvgPoolGrad", "AvgPool3DGrad")
def avg_pool_grad(orig_input_shape: Array, grad: Array, **attrs: Any) -> Array:
    window = pool(**attrs).window(tuple(orig_input_shape.tolist()))
    shares = widened(grad)
    shares = shares / _coverage(window, shares.dtype)
    for position, axis in reversed(list(enumerate(window, 1))):
        if not is_still(axis):
            shares = _spread_along(shares, position, axis)
    return shares.astype(grad.dtype, copy=False)


def _coverage(window: Window, dtype: np.dtype[Any]) -> Any:
    """How many elements of the input each window covers, in a form that broadcasts."""
    counts: Any = 1
    for later, axis in enumerate(reversed(window)):
        if axis.start < 0 or axis.stop > axis.size:
            starts = axis.start + axis.stride * np.arange(axis.places)
            lengths = np.minimum(starts + axis.taps, axis.size) - np.maximum(starts, 0)
            counts = counts * lengths.astype(dtype).reshape(-1, *[1] * later)
        else:
            counts = counts * axis.taps
    return counts


def _spread_along(shares: Array, position: int, axis: Axis) -> Array:
    if axis.taps == axis.stride and (axis.start, axis.stop) == (0, axis.size):
        return shares.repeat(axis.taps, position)
    lead, shape = (ALL,) * position, list(shares.shape)
    shape[position] = axis.size
    result = np.zeros(shape, shares.dtype)
    if is_wide(axis):
        pairs = [(slice(place, place + 1), axis.covered(place)) for place in range(axis.places)]
    else:
        pairs = [(places, read) for _, places, read in axis.reaches()]
    for places, read in pairs:
        result[(*lead, read)] += shares[(*lead, places)]
    return result

"""Arithmetic between a tensor and one number for each of its channels."""

from __future__ import annotations

import math

import numpy as np
from opwright import Array

from opwright_kernels.common.reduction import reduce_axes

_ROW = 5000
"""NumPy runs a broadcast at full speed, without its buffers, on rows of about this length."""
SMALL = 4 * _ROW
"""With fewer elements, making such rows does not pay."""


def channel_axis(data_format: str) -> int:
    return 1 if data_format[1] == "C" else -1


def per_channel(
    combine: np.ufunc, x: Array, vector: Array, axis: int, out: Array | None = None
) -> Array:
    """`combine(x, vector, out=out)`, with the vector laid along one axis of `x`."""
    if axis == -1 and x.size < SMALL:
        result: Array = combine(x, vector, out)
        return result
    later = x.shape[axis:][1:]
    inner = math.prod(later)
    is_flat = x.flags.c_contiguous and (out is None or out.flags.c_contiguous)
    if x.size < SMALL or inner >= _ROW or not is_flat:
        return np.asarray(combine(x, vector.reshape(-1, *[1] * len(later)), out))
    period = vector.repeat(inner) if later else vector
    row = period[None].repeat(-(-_ROW // len(period)), 0).reshape(-1)
    result = np.empty(x.shape, x.dtype) if out is None else out
    source, target = x.reshape(-1), result.reshape(-1)
    whole = x.size - x.size % len(row)
    combine(source[:whole].reshape(-1, len(row)), row, out=target[:whole].reshape(-1, len(row)))
    combine(source[whole:], row[: x.size - whole], out=target[whole:])
    return result


def channel_sums(x: Array, axis: int) -> Array:
    """The sum over every axis but one."""
    return reduce_axes(np.add, x, [other for other in range(x.ndim) if other != axis % x.ndim])

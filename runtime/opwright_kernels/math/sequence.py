"""Evenly spaced numbers."""

from __future__ import annotations

import math

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule
from opwright.shapes import Size

from opwright_kernels.common.precision import in_float32, widened

_ROW = 8192


def checked_count(count: Static, name: str, minimum: int) -> Size:
    """The value of a scalar input that gives the size of a result, if it is known."""
    value = count.value
    if value is not None and value < minimum:
        raise ArgumentError(f"{name} is {value}, but must be at least {minimum}.")
    return None if value is None else int(value)


@shape_rule("Range")
def range_shape(start: Static, limit: Static, delta: Static) -> Shape:
    if start.value is None or limit.value is None or delta.value is None:
        return (None,)
    return (_range_length(*map(widened, (start.value, limit.value, delta.value))),)


def _range_length(start: Array, limit: Array, delta: Array) -> int:
    if delta == 0:
        raise ArgumentError("delta is 0, but must be positive or negative.")
    if start > limit if delta > 0 else start < limit:
        raise ArgumentError(f"delta is {delta}, which leads from {start} away from limit {limit}.")
    if start.dtype.kind in "iu":
        return -((int(start) - int(limit)) // int(delta))
    with np.errstate(all="ignore"):
        steps = float((limit - start) / delta)
    if not math.isfinite(steps):
        raise ArgumentError(f"the range from {start} to {limit} by {delta} has no finite length.")
    return math.ceil(steps)


@kernel("Range")
@in_float32
def range_(start: Array, limit: Array, delta: Array) -> Array:
    return _steps(start, delta, _range_length(start, limit, delta))


def _steps(start: Array, delta: Array, length: int) -> Array:
    # Adding rows to offsets is vectorised, and `arange` is not. Narrow integers wrap around on
    # the way, and still arrive at values that are in range.
    offsets = np.arange(0, length, _ROW).astype(start.dtype)
    row = np.arange(min(length, _ROW)).astype(start.dtype)
    result: Array = np.add.outer(offsets, row).reshape(-1)[:length]
    result *= delta
    result += start
    return result


@shape_rule("LinSpace")
def lin_space_shape(start: Static, stop: Static, num: Static) -> Shape:
    return (checked_count(num, "num", minimum=1),)


@kernel("LinSpace")
@in_float32
def lin_space(start: Array, stop: Array, num: Array) -> Array:
    if num == 1:
        return start.reshape(1)
    result = _steps(start, (stop - start) / (int(num) - 1), int(num))
    result[0], result[-1] = start, stop
    return result

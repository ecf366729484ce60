"""Ops that read or write a regular part of a tensor."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import Size, Sizes, compatible

from opwright_kernels.common.indices import view
from opwright_kernels.common.parameters import integers, moving_kernel, per_axis, sizes_in

# What a rule's key holds in place of an entry whose numbers are not known yet.
_SOME_INDEX, _SOME_RANGE = object(), object()


@shape_rule("Slice")
def slice_shape(x: Static, begin: Static, size: Static) -> Shape:
    starts = per_axis(sizes_in(begin, "begin"), x.shape, "begin")
    lengths = per_axis(integers(size), x.shape, "size")
    if lengths is None:
        return None if starts is None else (None,) * len(starts)
    shape: list[Size] = []
    for axis, (whole, length) in enumerate(lengths):
        start = starts[axis][1] if starts else None
        if length is not None and length < -1:
            raise ShapeError(f"size[{axis}] is {length}; the only negative size allowed is -1.")
        if whole is not None and (start or 0) + max(length or 0, 0) > whole:
            raise ShapeError(
                f"begin[{axis}] is {start} and size[{axis}] is {length}, which reaches past the "
                f"size {whole} of that axis."
            )
        if length == -1:
            length = None if whole is None or start is None else whole - start
        shape.append(length)
    return tuple(shape)


@moving_kernel("Slice")
def slice_(x: Array, begin: Array, size: Array) -> Array:
    box = zip(begin.tolist(), size.tolist(), strict=True)
    return view(x, *[slice(start, None if length < 0 else start + length) for start, length in box])


@lru_cache(maxsize=1024)
def _decode(
    begin: Sizes,
    end: Sizes,
    strides: Sizes,
    *,
    begin_mask: int,
    end_mask: int,
    ellipsis_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
) -> tuple[Any, ...]:
    """The NumPy key that the inputs and masks spell. It has exactly one ellipsis."""
    if ellipsis_mask & (ellipsis_mask - 1):
        raise ShapeError(f"ellipsis_mask is {ellipsis_mask:#b}, but only one entry may be `...`.")
    key: list[Any] = []
    for entry, (start, stop, step) in enumerate(zip(begin, end, strides, strict=True)):
        bit = 1 << entry
        if ellipsis_mask & bit:
            key.append(...)
        elif new_axis_mask & bit:
            key.append(np.newaxis)
        elif step == 0:
            raise ShapeError(f"strides[{entry}] is 0, but a slice's step must not be.")
        elif shrink_axis_mask & bit:
            key.append(_SOME_INDEX if start is None else start)
        else:
            open_start, open_stop = begin_mask & bit, end_mask & bit
            known = None not in (open_start or start, open_stop or stop, step)
            entry_range = slice(None if open_start else start, None if open_stop else stop, step)
            key.append(entry_range if known else _SOME_RANGE)
    return (*key,) if ... in key else (*key, ...)


def slice_key(begin: Array, end: Array, strides: Array, masks: dict[str, int]) -> tuple[Any, ...]:
    return _decode(tuple(begin.tolist()), tuple(end.tolist()), tuple(strides.tolist()), **masks)


def _sliced_shape(shape: Shape, bounds: tuple[Static, ...], masks: dict[str, int]) -> Shape:
    known = list(map(integers, bounds))
    count = next((len(vector) for vector in known if vector is not None), None)
    if count is None:
        return None
    key = _decode(*[vector or (None,) * count for vector in known], **masks)
    if shape is None:
        return None
    indexed = len(key) - 1 - key.count(np.newaxis)
    if indexed > len(shape):
        raise ShapeError(f"{indexed} axes are indexed, but shape {shape} has only {len(shape)}.")
    result: list[Size] = []
    axis = 0
    for entry in key:
        if entry is np.newaxis:
            result.append(1)
        elif entry is ...:
            result += shape[axis : axis + len(shape) - indexed]
            axis += len(shape) - indexed
        else:
            result += _selected(entry, shape[axis], axis)
            axis += 1
    return tuple(result)


def _selected(entry: object, size: Size, axis: int) -> Sizes:
    """What an index or a range leaves of one axis."""
    if isinstance(entry, int) and size is not None and not -size <= entry < size:
        raise ShapeError(f"index {entry} is out of range for axis {axis}, whose size is {size}.")
    if isinstance(entry, slice):
        return (None if size is None else len(range(size)[entry]),)
    return (None,) if entry is _SOME_RANGE else ()


@shape_rule("StridedSlice")
def strided_slice_shape(x: Static, *bounds: Static, **masks: int) -> Shape:
    return _sliced_shape(x.shape, bounds, masks)


@moving_kernel("StridedSlice")
def strided_slice(x: Array, begin: Array, end: Array, strides: Array, **masks: int) -> Array:
    sliced: Array = x[slice_key(begin, end, strides, masks)]
    return sliced


@shape_rule("StridedSliceGrad")
def strided_slice_grad_shape(
    shape: Static, begin: Static, end: Static, strides: Static, dy: Static, **masks: int
) -> Shape:
    whole = sizes_in(shape, "shape")
    sliced = _sliced_shape(whole, (begin, end, strides), masks)
    if not compatible(dy.shape, sliced):
        raise ShapeError(f"dy has shape {dy.shape}, but must have the slice's shape {sliced}.")
    return whole


@kernel("StridedSliceGrad")
def strided_slice_grad(
    shape: Array, begin: Array, end: Array, strides: Array, dy: Array, *, T: DType, **masks: int
) -> Array:
    result = zeros(shape.tolist(), T)
    result[slice_key(begin, end, strides, masks)] = dy
    return result


@shape_rule("TensorStridedSliceUpdate")
def strided_slice_update_shape(
    x: Static, begin: Static, end: Static, strides: Static, value: Static, **masks: int
) -> Shape:
    sliced = _sliced_shape(x.shape, (begin, end, strides), masks)
    if sliced is not None and value.shape is not None:
        # As in NumPy, the value may have more axes than the slice if they have size 1.
        wanted = (*sliced[::-1], *[1] * len(value.shape))
        for size, target in zip(value.shape[::-1], wanted, strict=False):
            if size != 1 and not compatible((size,), (target,)):
                raise ShapeError(
                    f"value has shape {value.shape}, which does not stretch to the slice's "
                    f"shape {sliced}."
                )
    return x.shape


@kernel("TensorStridedSliceUpdate")
def strided_slice_update(
    x: Array, begin: Array, end: Array, strides: Array, value: Array, **masks: int
) -> Array:
    result = x.copy()
    result[slice_key(begin, end, strides, masks)] = value
    return result

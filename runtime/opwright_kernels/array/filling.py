"""Ops that make a large tensor from a few values."""

from __future__ import annotations

import math

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import ones_like_kernel, zeros_like_kernel
from opwright.shapes import element_count, merge

from opwright_kernels.common.indices import all_in_range
from opwright_kernels.common.parameters import moving_kernel, per_axis, sizes_in

kernel("ZerosLike")(zeros_like_kernel)
kernel("OnesLike")(ones_like_kernel)


@shape_rule("Fill")
def fill_shape(dims: Static, value: Static) -> Shape:
    return sizes_in(dims, "dims")


@moving_kernel("Fill", data=1)
def fill(dims: Array, value: Array) -> Array:
    return np.full(dims.tolist(), value)


@shape_rule("BroadcastTo")
def broadcast_to_shape(x: Static, shape: Static) -> Shape:
    target = sizes_in(shape, "shape")
    if x.shape is None or target is None:
        return target
    fixed = tuple(None if size == 1 else size for size in x.shape)
    try:
        return merge((None,) * (len(target) - len(fixed)) + fixed, target)
    except ShapeError:
        raise ShapeError(
            f"input has shape {x.shape}, which does not stretch to {target}."
        ) from None


@moving_kernel("BroadcastTo")
def broadcast_to(x: Array, shape: Array) -> Array:
    sizes = tuple(shape.tolist())
    return x if x.shape == sizes else np.broadcast_to(x, sizes)


@shape_rule("Tile")
def tile_shape(x: Static, multiples: Static) -> Shape:
    axes = per_axis(sizes_in(multiples, "multiples"), x.shape, "multiples")
    return None if axes is None else tuple(map(element_count, axes))


@moving_kernel("Tile")
def tile(x: Array, multiples: Array) -> Array:
    counts = multiples.tolist()
    shape = [size * count for size, count in zip(x.shape, counts, strict=True)]
    if 0 in shape:
        return np.empty(shape, x.dtype)
    # From the last axis to the first, so that the largest copies move the longest runs.
    result, run = x, 1
    for size, count in zip(x.shape[::-1], counts[::-1], strict=True):
        if count > 1:
            result = result.reshape(-1, run * size).repeat(count, 0)
        run *= size * count
    return result.reshape(shape)


@shape_rule("OneHot")
def one_hot_shape(indices: Static, depth: Static, on: Static, off: Static, *, axis: int) -> Shape:
    sizes = sizes_in(depth, "depth") or (None,)
    if indices.shape is None:
        return None
    axis %= len(indices.shape) + 1
    return (*indices.shape[:axis], *sizes, *indices.shape[axis:])


@kernel("OneHot")
def one_hot(indices: Array, depth: Array, on: Array, off: Array, *, axis: int) -> Array:
    axis %= indices.ndim + 1
    length, before, after = depth.item(), indices.shape[:axis], indices.shape[axis:]
    result = np.full((*before, length, *after), off)
    outer, inner = math.prod(before), math.prod(after)
    marks = indices.reshape(outer, inner).astype(np.intp)
    places = marks + np.arange(outer)[:, np.newaxis] * length
    if inner > 1:
        places = places * inner + np.arange(inner)
    if not all_in_range(marks, length):
        places = places[(marks >= 0) & (marks < length)]
    result.reshape(-1)[places] = on
    return result


@kernel("Diag")
def diag(diagonal: Array) -> Array:
    return np.diag(diagonal.ravel()).reshape(diagonal.shape * 2)


@shape_rule("DiagPart")
def diag_part_shape(x: Static) -> Shape:
    if x.shape is None:
        return None
    half = len(x.shape) // 2
    try:
        return merge(x.shape[:half], x.shape[half:])
    except ShapeError:
        raise ShapeError(f"input has shape {x.shape}, which must be two equal halves.") from None


@kernel("DiagPart")
def diag_part(x: Array) -> Array:
    shape = x.shape[: x.ndim // 2]
    count = math.prod(shape)
    # A view would keep the whole square alive.
    return x.reshape(count, count).diagonal().copy().reshape(shape)

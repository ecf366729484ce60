"""Ops that measure a tensor, change only its shape, or compute on shapes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule, value_rule
from opwright.shapes import Size, broadcast, element_count, is_known

from opwright_kernels.common.parameters import (
    axis_in,
    integers,
    moving_kernel,
    reshaped,
    sizes_in,
)


def _sizes_as(sizes: Size | Sequence[Size], dtype: DType) -> Array:
    try:
        return np.array(sizes, dtype)
    except OverflowError:
        raise ShapeError(f"{sizes} does not fit int32; pass out_type=np.int64.") from None


def _known_sizes(sizes: Shape, dtype: DType) -> Array | None:
    if sizes is None:
        return None
    return _sizes_as(sizes, dtype if is_known(sizes) else object)


@value_rule("Shape")
def shape_value(x: Static, *, out_type: DType) -> Array | None:
    return _known_sizes(x.shape, out_type)


@kernel("Shape")
def shape(x: Array, *, out_type: DType) -> Array:
    return _sizes_as(x.shape, out_type)


@value_rule("ShapeN")
def shape_n_values(xs: list[Static], *, out_type: DType) -> list[Array | None]:
    return [_known_sizes(x.shape, out_type) for x in xs]


@kernel("ShapeN")
def shape_n(xs: list[Array], *, out_type: DType) -> list[Array]:
    return [_sizes_as(x.shape, out_type) for x in xs]


@value_rule("Size")
def size_value(x: Static, *, out_type: DType) -> Array | None:
    count = element_count(x.shape)
    return None if count is None else _sizes_as(count, out_type)


@kernel("Size")
def size(x: Array, *, out_type: DType) -> Array:
    return _sizes_as(x.size, out_type)


@value_rule("Rank")
def rank_value(x: Static) -> int | None:
    return x.rank


@kernel("Rank")
def rank(x: Array) -> Array:
    return np.array(x.ndim, np.int32)


@shape_rule("Reshape")
def reshape_shape(tensor: Static, shape: Static) -> Shape:
    sizes = integers(shape)
    return None if sizes is None else reshaped(tensor.shape, sizes, "shape")


@moving_kernel("Reshape")
def reshape(tensor: Array, shape: Array) -> Array:
    if tensor.size:
        return tensor.reshape(shape.tolist())
    sizes = reshaped(tensor.shape, tuple(shape.ravel().tolist()), "shape")
    assert is_known(sizes)
    return tensor.reshape(sizes)


@shape_rule("ExpandDims")
def expand_dims_shape(x: Static, dim: Static) -> Shape:
    if x.shape is None:
        return None
    axis = axis_in(dim, len(x.shape) + 1, "dim")
    if axis is None:
        return (None,) * (len(x.shape) + 1)
    return (*x.shape[:axis], 1, *x.shape[axis:])


@moving_kernel("ExpandDims")
def expand_dims(x: Array, dim: Array) -> Array:
    axis = dim.item() % (x.ndim + 1)
    return x.reshape((*x.shape[:axis], 1, *x.shape[axis:]))


@moving_kernel("Squeeze")
def squeeze(x: Array, *, squeeze_dims: tuple[int, ...]) -> Array:
    return x.squeeze(tuple({axis % x.ndim for axis in squeeze_dims}) or None)


def _broadcast_sizes(s0: Static, s1: Static) -> Shape:
    return broadcast(sizes_in(s0, "s0"), sizes_in(s1, "s1"))


@shape_rule("BroadcastArgs")
def broadcast_args_shape(s0: Static, s1: Static) -> Shape:
    sizes = _broadcast_sizes(s0, s1)
    return (None if sizes is None else len(sizes),)


@value_rule("BroadcastArgs")
def broadcast_args_value(s0: Static, s1: Static, *, T: DType) -> Array | None:
    return _known_sizes(_broadcast_sizes(s0, s1), T)


@kernel("BroadcastArgs")
def broadcast_args(s0: Array, s1: Array) -> Array:
    return np.array(broadcast(tuple(s0.tolist()), tuple(s1.tolist())), s0.dtype)


def _stretched_axes(own: Sequence[int], other: Sequence[int]) -> list[int]:
    if own == other:
        return []
    added = max(len(other) - len(own), 0)
    return [*range(added), *(axis for axis, size in enumerate(own, added) if size == 1)]


@shape_rule("BroadcastGradientArgs")
def broadcast_gradient_args_shapes(s0: Static, s1: Static) -> tuple[Shape, Shape]:
    first, second = sizes_in(s0, "s0"), sizes_in(s1, "s1")
    broadcast(first, second)
    if not (is_known(first) and is_known(second)):
        return None, None
    return (len(_stretched_axes(first, second)),), (len(_stretched_axes(second, first)),)


@kernel("BroadcastGradientArgs")
def broadcast_gradient_args(s0: Array, s1: Array) -> tuple[Array, Array]:
    first, second = s0.tolist(), s1.tolist()
    r0, r1 = _stretched_axes(first, second), _stretched_axes(second, first)
    return np.array(r0, s0.dtype), np.array(r1, s0.dtype)

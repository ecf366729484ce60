"""Reductions along axes, and searches for the position of an extreme."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule, value_rule
from opwright.dtypes import dtype_name
from opwright.extend import quietly
from opwright.shapes import normalize_axis

from opwright_kernels.common.precision import extremes, widened
from opwright_kernels.common.reduction import reduce_axes, sum_of_squares
from opwright_kernels.math.division import divide
from opwright_kernels.math.elementwise import join_known, split_known


@shape_rule("Sum", "Mean", "Prod", "Max", "Min", "EuclideanNorm", "All", "Any")
def reduction_shape(x: Static, indices: Static, *, keep_dims: bool) -> Shape:
    if x.shape is None:
        return None
    rank, given = len(x.shape), indices.value
    if given is None:
        if keep_dims:
            return tuple(1 if size == 1 else None for size in x.shape)
        count = 1 if indices.rank == 0 else indices.size(0)
        if count is not None and count > rank:
            raise ShapeError(f"reduction_indices has {count} axes, but the rank is {rank}.")
        return None if count is None else (None,) * (rank - count)
    axes = {normalize_axis(axis, rank, "an axis in reduction_indices") for axis in _axes(given)}
    if len(axes) < given.size:
        raise ShapeError(f"reduction_indices is {given.tolist()}, which names an axis twice.")
    if keep_dims:
        return tuple(1 if axis in axes else size for axis, size in enumerate(x.shape))
    return tuple(size for axis, size in enumerate(x.shape) if axis not in axes)


def _axes(indices: Array) -> list[int]:
    axes: list[int] = indices.ravel().tolist()
    return axes


def _register_reduction(op: str, combine: np.ufunc) -> None:
    @kernel(op)
    def reduce(x: Array, indices: Array, *, keep_dims: bool) -> Array:
        if x.size or combine.identity is not None:
            return reduce_axes(combine, x, _axes(indices), keep_dims)
        lowest, highest = extremes(x.dtype)
        initial = lowest if combine is np.maximum else highest
        return reduce_axes(combine, x, _axes(indices), keep_dims, initial=initial)

    @value_rule(op)
    def reduce_values(x: Static, indices: Static, *, keep_dims: bool) -> Array | None:
        parts, axes = split_known(x), indices.value
        if parts is None or axes is None:
            return None
        values, known = parts
        result = quietly().run(reduce, values, axes, keep_dims=keep_dims)
        return join_known(result, known.all(tuple(_axes(axes)), keepdims=keep_dims))


_register_reduction("Sum", np.add)
_register_reduction("Prod", np.multiply)
_register_reduction("Max", np.maximum)
_register_reduction("Min", np.minimum)
_register_reduction("All", np.logical_and)
_register_reduction("Any", np.logical_or)


@kernel("Mean")
def mean(x: Array, indices: Array, *, keep_dims: bool) -> Any:
    axes = _axes(indices)
    count = math.prod([x.shape[axis] for axis in axes])
    if x.dtype.kind in "iu":
        total = x.sum(tuple(axes), np.dtype(f"{x.dtype.kind}8"), keepdims=keep_dims)
        return divide(total, np.array(max(count, 1), total.dtype)).astype(x.dtype)
    return (reduce_axes(np.add, widened(x), axes, keep_dims) / count).astype(x.dtype, copy=False)


@kernel("EuclideanNorm")
def euclidean_norm(x: Array, indices: Array, *, keep_dims: bool) -> Any:
    wide = x.astype(np.float64) if x.dtype.kind in "iu" else widened(x)
    axes = _axes(indices)
    squares, limits = sum_of_squares(wide, axes, True), np.finfo(wide.dtype)
    norms = np.sqrt(squares)
    if (extreme := (squares < limits.tiny / limits.eps) | (squares > limits.max)).any():
        # Squares have overflowed or underflowed. Scaling by a power of two rounds nothing.
        sizes = np.asarray(np.abs(wide))
        exponents = np.frexp(reduce_axes(np.maximum, sizes, axes, True, initial=0))[1]
        scaled = sum_of_squares(np.asarray(np.ldexp(sizes, -exponents)), axes, True)
        norms = np.where(extreme, np.ldexp(np.sqrt(scaled), exponents), norms)
    return (norms if keep_dims else norms.squeeze(tuple(axes))).astype(x.dtype)


@shape_rule("ArgMax", "ArgMin")
def search_shape(x: Static, dimension: Static, *, output_type: DType) -> Shape:
    if x.shape is None:
        return None
    if dimension.value is None:
        return (None,) * (len(x.shape) - 1)
    axis = normalize_axis(int(dimension.value), len(x.shape), "dimension")
    size = x.shape[axis]
    if size == 0:
        raise ShapeError(f"input has shape {x.shape}, so there is nothing along axis {axis}.")
    if size is not None and size - 1 > np.iinfo(output_type).max:
        raise ShapeError(
            f"axis {axis} has size {size}, which is too long for "
            f"output_type {dtype_name(output_type)}."
        )
    return x.shape[:axis] + x.shape[axis + 1 :]


@kernel("ArgMax")
def arg_max(x: Array, dimension: Array, *, output_type: DType) -> Any:
    return _search(np.argmax, x, int(dimension), -np.inf).astype(output_type, copy=False)


@kernel("ArgMin")
def arg_min(x: Array, dimension: Array, *, output_type: DType) -> Any:
    return _search(np.argmin, x, int(dimension), np.inf).astype(output_type, copy=False)


def _search(find: Callable[..., Any], x: Array, axis: int, worst: float) -> Any:
    x = widened(x)
    if x.dtype.kind == "f" and math.isnan(x.max(initial=0)):
        x = np.where(np.isnan(x), worst, x)
    return find(x, axis)

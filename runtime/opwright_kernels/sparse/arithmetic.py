"""Sums and products of sparse tensors, with dense results."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import Size, compatible, is_known, merge, normalize_axis

from opwright_kernels.common.indices import flat_positions, require_points_in_range
from opwright_kernels.common.numbers import require_numbers
from opwright_kernels.common.parameters import integers, sizes_in
from opwright_kernels.common.precision import widened
from opwright_kernels.common.segments import reduce_segments, scatter


def _kept_axes(axes: Sequence[int], rank: int) -> list[int]:
    summed = {normalize_axis(axis, rank, "an axis in reduction_axes") for axis in axes}
    return [axis for axis in range(rank) if summed and axis not in summed]


def _summed_shape(shape: Sequence[Size], kept: Sequence[int], keep_dims: bool) -> Shape:
    if keep_dims:
        return tuple(size if axis in kept else 1 for axis, size in enumerate(shape))
    return tuple(shape[axis] for axis in kept)


@shape_rule("SparseReduceSum")
def reduce_sum_shape(
    indices: Static, values: Static, input_shape: Static, reduction_axes: Static, *, keep_dims: bool
) -> Shape:
    shape, axes = sizes_in(input_shape, "input_shape"), integers(reduction_axes)
    if shape is None:
        return None
    if not is_known(axes):
        return (None,) * len(shape) if keep_dims else None
    return _summed_shape(shape, _kept_axes(axes, len(shape)), keep_dims)


@kernel("SparseReduceSum")
def reduce_sum(
    indices: Array, values: Array, input_shape: Array, reduction_axes: Array, *, keep_dims: bool
) -> Array:
    shape = input_shape.tolist()
    require_points_in_range(indices, shape, "input_indices")
    kept = _kept_axes(reduction_axes.ravel().tolist(), len(shape))
    sizes = [shape[axis] for axis in kept]
    cells = flat_positions(indices[:, kept], sizes)
    sums = reduce_segments(np.add, values, cells, math.prod(sizes), 0)
    result_shape = _summed_shape(shape, kept, keep_dims)
    assert is_known(result_shape)
    return sums.reshape(result_shape)


@shape_rule("SparseTensorDenseAdd")
def dense_add_shape(a_indices: Static, a_values: Static, a_shape: Static, b: Static) -> Shape:
    shape = sizes_in(a_shape, "a_shape")
    if not compatible(shape, b.shape):
        raise ShapeError(f"b has shape {b.shape}, but must have the shape a_shape, {shape}.")
    return merge(shape, b.shape)


@kernel("SparseTensorDenseAdd")
def dense_add(a_indices: Array, a_values: Array, a_shape: Array, b: Array) -> Array:
    result = b.copy()
    scatter(np.add, result.reshape(-1), flat_positions(a_indices, b.shape, "a_indices"), a_values)
    return result


@shape_rule("SparseTensorDenseMatMul")
def dense_mat_mul_shape(
    a_indices: Static,
    a_values: Static,
    a_shape: Static,
    b: Static,
    *,
    adjoint_a: bool,
    adjoint_b: bool,
) -> Shape:
    require_numbers(b.dtype, "a_values and b")
    left = (sizes_in(a_shape, "a_shape") or (None, None))[:: -1 if adjoint_a else 1]
    right = (b.shape or (None, None))[:: -1 if adjoint_b else 1]
    if not compatible(left[1:], right[:1]):
        raise ShapeError(
            f"a matrix of shape {left} cannot be multiplied by one of shape {right}; these are "
            "a_shape and the shape of b, after any adjoint."
        )
    return (left[0], right[1])


@kernel("SparseTensorDenseMatMul")
def dense_mat_mul(
    a_indices: Array, a_values: Array, a_shape: Array, b: Array, *, adjoint_a: bool, adjoint_b: bool
) -> Array:
    from scipy.sparse import coo_array

    shape = tuple(a_shape.tolist())
    require_points_in_range(a_indices, shape, "a_indices")
    values, points, right = widened(a_values), tuple(a_indices.T), widened(b)
    if adjoint_a:
        values, points, shape = values.conj(), points[::-1], shape[::-1]
    product = coo_array((values, points), shape) @ (right.conj().T if adjoint_b else right)
    return np.asarray(product, b.dtype)

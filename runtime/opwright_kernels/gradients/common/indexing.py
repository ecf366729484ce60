"""Index arithmetic for the gradient rules of ops that pick or place slices."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Operand, Scope
from opwright.shapes import is_known
from opwright_ops import Ops
from opwright_ops.array import Reshape, Shape
from opwright_ops.math import Sum

from opwright_kernels.array.subscripts import subscript
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import constant_value, converted, shape_of


def as_index(scope: Scope, indices: Operand[Any]) -> Operand[Any]:
    """`indices` as int32 or int64, which every op takes."""
    return indices if indices.dtype is np.int64 else converted(scope, indices, np.int32)


def reshaped_like(scope: Scope, x: Operand[T], like: Operand[Any]) -> Operand[T]:
    if is_known(x.shape) and x.shape == like.shape:
        return x
    return Reshape.create(scope, x, shape_of(scope, like))


def sum_of_all(scope: Scope, x: Operand[T]) -> Operand[T]:
    return Sum.create(scope, Reshape.create(scope, x, [-1]), 0)


def numbered(scope: Scope, shape: Operand[np.int32]) -> Operand[np.int32]:
    """A tensor of this shape that counts from 0 in row-major order."""
    ops = Ops.create(scope)
    return ops.array.reshape(ops.math.range(0, ops.math.prod(shape, 0), 1), shape)


def masked(scope: Scope, keep: Operand[np.bool_], x: Operand[T]) -> Operand[T]:
    """`x` with zeros for the slices where `keep`, whose shape its own starts with, is false."""
    ops = Ops.create(scope)
    if x.shape is None or keep.shape is None or len(keep.shape) < len(x.shape):
        ones = ops.array.fill([1], ops.math.sub(ops.array.rank(x), ops.array.rank(keep)))
        sizes = ops.array.concat_v2([Shape.create(scope, keep), ops.array.fill(ones, 1)], 0)
        keep = ops.array.reshape(keep, sizes)
    return ops.math.select_v2(keep, x, 0)


def ungathered(
    scope: Scope,
    grad: Operand[T],
    shape: Operand[np.int32],
    indices: Operand[Any],
    axis: Operand[Any] | int = 0,
    batch_dims: int = 0,
) -> Operand[T]:
    """The gradient of a tensor of this shape, given that of what GatherV2 picked from it."""
    ops = Ops.create(scope)
    indices = as_index(scope, indices)
    known_axis = axis if isinstance(axis, int) else constant_value(axis)
    if known_axis == 0 and not batch_dims:
        return ops.math.unsorted_segment_sum(grad, indices, subscript(scope, shape, 0))

    def count(sizes: Operand[np.int32], span: slice) -> Operand[np.int32]:
        return ops.math.prod(subscript(scope, sizes, span), 0)

    # Whatever the ranks, the tensor is (batch, outer, size, inner) and indices are (batch, picks).
    index_shape = shape_of(scope, indices)
    batch_rank = ops.array.size(subscript(scope, index_shape, np.s_[:batch_dims]))
    batch, picks = count(index_shape, np.s_[:batch_dims]), count(index_shape, np.s_[batch_dims:])
    outer, size = count(shape, slice(batch_rank, axis)), subscript(scope, shape, axis)
    inner = count(subscript(scope, shape, slice(axis, None)), np.s_[1:])

    starts = ops.math.mul(numbered(scope, ops.array.pack([batch, 1])), size)
    positions = ops.array.reshape(indices, ops.array.pack([batch, picks]))
    rows = ops.math.add_v2(positions, converted(scope, starts, indices.dtype))
    picked = ops.array.reshape(grad, ops.array.pack([batch, outer, picks, inner]))
    slices = ops.array.transpose(picked, [0, 2, 1, 3])
    sums = ops.math.unsorted_segment_sum(slices, rows, ops.math.mul(batch, size))
    table = ops.array.reshape(sums, ops.array.pack([batch, size, outer, inner]))
    return ops.array.reshape(ops.array.transpose(table, [0, 2, 1, 3]), shape)


def kept_gradient(
    scope: Scope, grad: Operand[T], indices: Operand[Any], policy: str = ""
) -> Operand[T]:
    """The gradient of the tensor in which TensorScatterUpdate overwrote these indices."""
    ops = Ops.create(scope)
    zeros = ops.array.zeros_like(ops.array.gather_nd(grad, indices, bad_indices_policy=policy))
    return ops.array.tensor_scatter_update(grad, indices, zeros, bad_indices_policy=policy)


def written_gradient(
    scope: Scope, grad: Operand[T], indices: Operand[Any], policy: str = ""
) -> Operand[T]:
    """The gradient of the updates that TensorScatterUpdate wrote. Overwritten ones get none."""
    ops = Ops.create(scope)
    index_shape = shape_of(scope, indices)
    depth = subscript(scope, index_shape, -1)
    nobody = ops.array.fill(subscript(scope, shape_of(scope, grad), slice(depth)), -1)
    writers = numbered(scope, subscript(scope, index_shape, np.s_[:-1]))
    last = ops.array.tensor_scatter_update(nobody, indices, writers, bad_indices_policy=policy)
    won = ops.math.equal(ops.array.gather_nd(last, indices, bad_indices_policy=policy), writers)
    return masked(scope, won, ops.array.gather_nd(grad, indices, bad_indices_policy=policy))

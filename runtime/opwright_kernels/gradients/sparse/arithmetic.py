"""Gradients of sums and products of sparse tensors."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    GatherNd,
)
from opwright_ops.sparse import (
    SparseReduceSum,
    SparseTensorDenseAdd,
    SparseTensorDenseMatMul,
)

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.operands import conjugate


@gradient(SparseReduceSum)
def reduce_sum_gradient(
    scope: Scope, inputs: SparseReduceSum.Inputs[T], grad: Operand[T]
) -> Gradients:
    ops, shape = Ops.create(scope), inputs.input_shape
    rank = ops.array.size(shape)
    axes = ops.math.floor_mod(ops.array.reshape(inputs.reduction_axes, [-1]), rank)
    named = ops.math.any(ops.array.one_hot(axes, rank, True, False), 0)
    summed = ops.math.logical_or(named, ops.math.equal(ops.array.size(axes), 0))
    # Along a summed axis, every entry went to position 0 of 1.
    sums = ops.array.reshape(grad, ops.math.select_v2(summed, 1, shape))
    points = ops.math.select_v2(summed, 0, inputs.input_indices)
    return {"input_values": ops.array.gather_nd(sums, points)}


@gradient(SparseTensorDenseAdd)
def dense_add_gradient(
    scope: Scope, inputs: SparseTensorDenseAdd.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"a_values": GatherNd.create(scope, grad, inputs.a_indices), "b": grad}


@gradient(SparseTensorDenseMatMul)
def dense_mat_mul_gradient(
    scope: Scope, inputs: SparseTensorDenseMatMul.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    ops, adjoint_a, adjoint_b = Ops.create(scope), inputs.adjoint_a, inputs.adjoint_b
    a = inputs.a_indices, inputs.a_values, inputs.a_shape
    d_b = SparseTensorDenseMatMul.create(scope, *a, grad, adjoint_a=not adjoint_a)

    # Of the product of the gradient with the adjoint of b, only the entries of a are computed.
    rows, columns = ops.array.unpack(inputs.a_indices, 2, axis=1)[:: -1 if adjoint_a else 1]
    b = ops.array.transpose(inputs.b, [1, 0]) if adjoint_b else conjugate(scope, inputs.b)
    d_a = ops.math.sum(ops.math.mul(ops.array.gather(grad, rows), ops.array.gather(b, columns)), 1)
    return {
        "a_values": conjugate(scope, d_a) if adjoint_a else d_a,
        "b": ops.array.conjugate_transpose(d_b, [1, 0]) if adjoint_b else d_b,
    }

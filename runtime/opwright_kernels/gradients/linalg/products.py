"""Gradients of matrix and cross products."""

from __future__ import annotations

from string import ascii_uppercase

from opwright import Gradients, Operand, Scope, gradient
from opwright.extend import wanted_inputs
from opwright_ops.linalg import BatchMatMul, BatchMatMulV2, BatchMatMulV3, Cross, Einsum, MatMul

from opwright_kernels.gradients.common.broadcasting import unbroadcast
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import conjugate, converted
from opwright_kernels.gradients.linalg.matrices import Matrix


@gradient(MatMul)
def mat_mul_gradient(scope: Scope, inputs: MatMul.Inputs[T], grad: Operand[T]) -> Gradients:
    flip_a, flip_b = inputs.transpose_a, inputs.transpose_b
    wants_a, wants_b = wanted_inputs()
    found: Gradients = {}
    if wants_a:
        b = conjugate(scope, inputs.b)
        found["a"] = (
            MatMul.create(scope, b, grad, transpose_a=flip_b, transpose_b=True)
            if flip_a
            else MatMul.create(scope, grad, b, transpose_b=not flip_b)
        )
    if wants_b:
        a = conjugate(scope, inputs.a)
        found["b"] = (
            MatMul.create(scope, grad, a, transpose_a=True, transpose_b=flip_a)
            if flip_b
            else MatMul.create(scope, a, grad, transpose_a=not flip_a)
        )
    return found


@gradient(BatchMatMul, BatchMatMulV2, BatchMatMulV3)
def batch_mat_mul_gradient(
    scope: Scope, inputs: BatchMatMul.Inputs[T], grad: Operand[T]
) -> Gradients:
    x, y = converted(scope, inputs.x, grad.dtype), converted(scope, inputs.y, grad.dtype)
    adj_x, adj_y = inputs.adj_x, inputs.adj_y
    wants_x, wants_y = wanted_inputs()
    found: Gradients = {}
    if wants_x:
        full = (
            BatchMatMulV2.create(scope, y, grad, adj_x=adj_y, adj_y=True)
            if adj_x
            else BatchMatMulV2.create(scope, grad, y, adj_y=not adj_y)
        )
        found["x"] = converted(scope, unbroadcast_batch(scope, full, x, y), inputs.x.dtype)
    if wants_y:
        if x.shape and y.shape and len(y.shape) == 2 < len(x.shape) and not (adj_x or adj_y):
            # Weights shared by a batch: one large product, in place of many and their sum.
            rows = ascii_uppercase[: len(x.shape) - 1]
            total: Matrix = Einsum.create(
                scope, [conjugate(scope, x), grad], f"{rows}k,{rows}n->kn"
            )
        else:
            full = (
                BatchMatMulV2.create(scope, grad, x, adj_x=True, adj_y=adj_x)
                if adj_y
                else BatchMatMulV2.create(scope, x, grad, adj_x=not adj_x)
            )
            total = unbroadcast_batch(scope, full, y, x)
        found["y"] = converted(scope, total, inputs.y.dtype)
    return found


def unbroadcast_batch(
    scope: Scope, grad: Operand[T], x: Operand[T], other: Operand[T]
) -> Operand[T]:
    """Sum `grad` over the axes along which the stack `x` was stretched to match `other`."""
    return grad if len(other.shape or ()) == 2 else unbroadcast(scope, grad, x)


@gradient(Cross)
def cross_gradient(scope: Scope, inputs: Cross.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"a": Cross.create(scope, inputs.b, grad), "b": Cross.create(scope, grad, inputs.a)}

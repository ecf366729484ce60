"""Adding a bias and summing over a channel are each other's gradients."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops.array import ZerosLike
from opwright_ops.nn import BiasAdd, BiasAddGrad, BiasAddV1

from opwright_kernels.gradients.common.dtypes import T


@gradient(BiasAdd)
def bias_add_gradient(scope: Scope, inputs: BiasAdd.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"value": grad, "bias": BiasAddGrad.create(scope, grad, data_format=inputs.data_format)}


@gradient(BiasAddV1)
def bias_add_v1_gradient(scope: Scope, inputs: BiasAddV1.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"value": grad, "bias": BiasAddGrad.create(scope, grad)}


@gradient(BiasAddGrad)
def bias_add_grad_gradient(
    scope: Scope, inputs: BiasAddGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    zeros = ZerosLike.create(scope, inputs.out_backprop)
    return {"out_backprop": BiasAdd.create(scope, zeros, grad, data_format=inputs.data_format)}

"""Gradients of activations."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops.array import ZerosLike
from opwright_ops.math import Exp, SelectV2, Sign
from opwright_ops.nn import (
    Elu,
    EluGrad,
    LeakyRelu,
    LeakyReluGrad,
    Relu,
    Relu6,
    Relu6Grad,
    ReluGrad,
    Selu,
    SeluGrad,
    Softplus,
    SoftplusGrad,
    Softsign,
    SoftsignGrad,
)

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.nn.activations import SELU_FLOOR, SELU_SCALE


@gradient(Relu)
def relu_gradient(scope: Scope, inputs: Relu.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"features": ReluGrad.create(scope, grad, inputs.wrapper)}


@gradient(ReluGrad)
def relu_grad_gradient(scope: Scope, inputs: ReluGrad.Inputs[T], grad: Operand[T]) -> Gradients:
    return {
        "gradients": ReluGrad.create(scope, grad, inputs.features),
        "features": ZerosLike.create(scope, grad),
    }


@gradient(Relu6)
def relu6_gradient(scope: Scope, inputs: Relu6.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"features": Relu6Grad.create(scope, grad, inputs.wrapper)}


@gradient(Relu6Grad)
def relu6_grad_gradient(scope: Scope, inputs: Relu6Grad.Inputs[T], grad: Operand[T]) -> Gradients:
    return {
        "gradients": Relu6Grad.create(scope, grad, inputs.features),
        "features": ZerosLike.create(scope, grad),
    }


@gradient(LeakyRelu)
def leaky_relu_gradient(scope: Scope, inputs: LeakyRelu.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"features": LeakyReluGrad.create(scope, grad, inputs.features, alpha=inputs.alpha)}


@gradient(LeakyReluGrad)
def leaky_relu_grad_gradient(
    scope: Scope, inputs: LeakyReluGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {
        "gradients": LeakyReluGrad.create(scope, grad, inputs.features, alpha=inputs.alpha),
        "features": ZerosLike.create(scope, grad),
    }


def _elu_slope(scope: Scope, x: Operand[T]) -> Operand[T]:
    """Not `EluGrad`, which has only the output: far below zero that has no digit of the slope."""
    return Exp.create(scope, -Relu.create(scope, -x))


@gradient(Elu)
def elu_gradient(scope: Scope, inputs: Elu.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"features": grad * _elu_slope(scope, inputs.features)}


@gradient(Selu)
def selu_gradient(scope: Scope, inputs: Selu.Inputs[T], grad: Operand[T]) -> Gradients:
    curve = _elu_slope(scope, inputs.features) * -SELU_FLOOR
    return {"features": grad * SelectV2.create(scope, inputs.features >= 0, SELU_SCALE, curve)}


@gradient(EluGrad, SeluGrad)
def exponential_grad_gradient(
    scope: Scope, inputs: EluGrad.Inputs[T] | SeluGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    same_op = EluGrad if isinstance(inputs, EluGrad.Inputs) else SeluGrad
    gradients, activations = inputs.op.inputs
    # Below zero the slope is the activation plus a constant, and above zero it is constant.
    return {
        "gradients": same_op.create(scope, grad, activations),
        "outputs": ReluGrad.create(scope, grad * gradients, -activations),
    }


@gradient(Softplus)
def softplus_gradient(scope: Scope, inputs: Softplus.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"features": SoftplusGrad.create(scope, grad, inputs.features)}


@gradient(SoftplusGrad)
def softplus_grad_gradient(
    scope: Scope, inputs: SoftplusGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {
        "gradients": SoftplusGrad.create(scope, grad, inputs.features),
        "features": SoftplusGrad.create(scope, grad * inputs.wrapper, -inputs.features),
    }


@gradient(Softsign)
def softsign_gradient(scope: Scope, inputs: Softsign.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"features": SoftsignGrad.create(scope, grad, inputs.features)}


@gradient(SoftsignGrad)
def softsign_grad_gradient(
    scope: Scope, inputs: SoftsignGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    x = inputs.features
    return {
        "gradients": SoftsignGrad.create(scope, grad, x),
        "features": grad * inputs.wrapper * Sign.create(scope, x) * -2 / (abs(x) + 1),
    }

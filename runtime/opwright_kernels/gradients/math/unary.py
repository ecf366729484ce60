"""Gradients of the elementary functions of one tensor."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import math
from opwright_ops.array import ZerosLike
from opwright_ops.nn import SoftplusGrad

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import conjugate, is_complex

Slope = TypeVar("Slope", bound=Callable[[Scope, Operand, Operand], Operand])


def derivative(op: type[Any], *, inverted: bool = False) -> Callable[[Slope], Slope]:
    """Register a gradient, given a function of `(scope, x, y)` for the slope of `y = op(x)`.

    If `inverted`, the function gives one over the slope, which saves an op.
    """

    def register(slope: Slope) -> Slope:
        @gradient(op)
        def rule(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
            factor = conjugate(scope, slope(scope, inputs.x, inputs.outputs[0]))
            return {"x": grad / factor if inverted else grad * factor}

        return slope

    return register


@gradient(math.Neg)
def neg_gradient(scope: Scope, inputs: math.Neg.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"x": -grad}


@gradient(math.Sign)
def sign_gradient(scope: Scope, inputs: math.Sign.Inputs[T], grad: Operand[T]) -> Gradients:
    if not is_complex(grad):
        return {"x": ZerosLike.create(scope, grad)}
    # Only the part of the gradient that is tangent to the unit circle gets through.
    (y,) = inputs.outputs
    tangent = (grad - conjugate(scope, grad) * y * y) / 2
    return {"x": math.DivNoNan.create(scope, tangent, inputs.x * conjugate(scope, y))}


@derivative(math.Abs)
def abs_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Sign.create(scope, x)


@derivative(math.Square)
def square_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return x + x


@derivative(math.Exp)
def exp_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return y


@derivative(math.Expm1)
def expm1_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Exp.create(scope, x)  # y + 1 cancels for a very negative x


@derivative(math.Log, inverted=True)
def log_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return x


@derivative(math.Log1p, inverted=True)
def log1p_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return x + 1


@derivative(math.Sin)
def sin_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Cos.create(scope, x)


@derivative(math.Cos)
def cos_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return -math.Sin.create(scope, x)


@derivative(math.Tan)
def tan_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return y * y + 1


@derivative(math.Asin, inverted=True)
def asin_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Sqrt.create(scope, (1 - x) * (1 + x))


@derivative(math.Acos, inverted=True)
def acos_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return -asin_slope(scope, x, y)


@derivative(math.Atan, inverted=True)
def atan_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return x * x + 1


@derivative(math.Sinh)
def sinh_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Cosh.create(scope, x)


@derivative(math.Cosh)
def cosh_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Sinh.create(scope, x)


@derivative(math.Asinh, inverted=True)
def asinh_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Cosh.create(scope, y)


@derivative(math.Acosh, inverted=True)
def acosh_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Sinh.create(scope, y)


@derivative(math.Atanh, inverted=True)
def atanh_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return (1 - x) * (1 + x)


# Not SigmoidGrad and TanhGrad, which have only y: where that rounds to 1, they give 0.


@derivative(math.Sigmoid)
def sigmoid_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return y * math.Sigmoid.create(scope, -x)


@gradient(math.Tanh)
def tanh_gradient(scope: Scope, inputs: math.Tanh.Inputs[T], grad: Operand[T]) -> Gradients:
    # The slope is 4 * sigmoid(2x) * sigmoid(-2x).
    x = conjugate(scope, inputs.x)
    doubled = math.AddV2.create(scope, x, x)
    for argument in (doubled, math.Neg.create(scope, doubled)):
        if is_complex(grad):
            grad = grad * math.Sigmoid.create(scope, argument)
        else:  # the same in one op
            grad = SoftplusGrad.create(scope, grad, argument)
    return {"x": math.Mul.create(scope, grad, 4)}


@gradient(math.Reciprocal, math.Inv)
def reciprocal_gradient(
    scope: Scope, inputs: math.Reciprocal.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {"x": math.ReciprocalGrad.create(scope, inputs.wrapper, grad)}


@gradient(math.Sqrt)
def sqrt_gradient(scope: Scope, inputs: math.Sqrt.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"x": math.SqrtGrad.create(scope, inputs.wrapper, grad)}


@gradient(math.Rsqrt)
def rsqrt_gradient(scope: Scope, inputs: math.Rsqrt.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"x": math.RsqrtGrad.create(scope, inputs.wrapper, grad)}


@gradient(math.SigmoidGrad)
def sigmoid_grad_gradient(
    scope: Scope, inputs: math.SigmoidGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    y, dy = conjugate(scope, inputs.y), conjugate(scope, inputs.dy)
    return {"y": grad * dy * (1 - 2 * y), "dy": math.SigmoidGrad.create(scope, y, grad)}


@gradient(math.TanhGrad)
def tanh_grad_gradient(
    scope: Scope, inputs: math.TanhGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    y, dy = conjugate(scope, inputs.y), conjugate(scope, inputs.dy)
    return {"y": -2 * grad * dy * y, "dy": math.TanhGrad.create(scope, y, grad)}


# The next three ops conjugate y, so for y it is the gradient that is conjugated, not the slope.


@gradient(math.ReciprocalGrad)
def reciprocal_grad_gradient(
    scope: Scope, inputs: math.ReciprocalGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    y = conjugate(scope, inputs.y)
    return {
        "y": -2 * conjugate(scope, grad) * inputs.dy * y,
        "dy": math.ReciprocalGrad.create(scope, y, grad),
    }


@gradient(math.SqrtGrad)
def sqrt_grad_gradient(
    scope: Scope, inputs: math.SqrtGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    y = conjugate(scope, inputs.y)
    return {
        "y": -conjugate(scope, grad) * inputs.wrapper / y,
        "dy": math.SqrtGrad.create(scope, y, grad),
    }


@gradient(math.RsqrtGrad)
def rsqrt_grad_gradient(
    scope: Scope, inputs: math.RsqrtGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    y = conjugate(scope, inputs.y)
    return {
        "y": -1.5 * conjugate(scope, grad) * inputs.dy * y * y,
        "dy": math.RsqrtGrad.create(scope, y, grad),
    }

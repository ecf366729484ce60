"""Gradients of elementwise arithmetic on two or more tensors."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import math
from opwright_ops.array import StopGradient

from opwright_kernels.gradients.common.broadcasting import broadcast_gradients
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import conjugate, is_complex


@gradient(math.Add, math.AddV2)
def add_gradient(scope: Scope, inputs: math.AddV2.Inputs[T], grad: Operand[T]) -> Gradients:
    return broadcast_gradients(scope, inputs, x=lambda: grad, y=lambda: grad)


@gradient(math.AddN)
def add_n_gradient(scope: Scope, inputs: math.AddN.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"inputs": [grad] * inputs.N}


@gradient(math.Sub)
def sub_gradient(scope: Scope, inputs: math.Sub.Inputs[T], grad: Operand[T]) -> Gradients:
    return broadcast_gradients(scope, inputs, x=lambda: grad, y=lambda: -grad)


@gradient(math.Mul)
def mul_gradient(scope: Scope, inputs: math.Mul.Inputs[T], grad: Operand[T]) -> Gradients:
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: grad * conjugate(scope, inputs.y),
        y=lambda: grad * conjugate(scope, inputs.x),
    )


@gradient(math.MulNoNan)
def mul_no_nan_gradient(
    scope: Scope, inputs: math.MulNoNan.Inputs[T], grad: Operand[T]
) -> Gradients:
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: math.MulNoNan.create(scope, grad, conjugate(scope, inputs.y)),
        y=lambda: math.MulNoNan.create(scope, conjugate(scope, inputs.x), grad),
    )


@gradient(math.Div, math.RealDiv)
def div_gradient(scope: Scope, inputs: math.RealDiv.Inputs[T], grad: Operand[T]) -> Gradients:
    scaled = grad / conjugate(scope, inputs.y)
    return broadcast_gradients(
        scope, inputs, x=lambda: scaled, y=lambda: -(scaled * conjugate(scope, inputs.wrapper))
    )


@gradient(math.DivNoNan)
def div_no_nan_gradient(
    scope: Scope, inputs: math.DivNoNan.Inputs[T], grad: Operand[T]
) -> Gradients:
    scaled = math.DivNoNan.create(scope, grad, conjugate(scope, inputs.y))
    return broadcast_gradients(
        scope, inputs, x=lambda: scaled, y=lambda: -(scaled * conjugate(scope, inputs.wrapper))
    )


@gradient(math.FloorMod)
def floor_mod_gradient(
    scope: Scope, inputs: math.FloorMod.Inputs[T], grad: Operand[T]
) -> Gradients:
    return broadcast_gradients(
        scope, inputs, x=lambda: grad, y=lambda: -grad * (inputs.x // inputs.y)
    )


@gradient(math.Mod, math.TruncateMod)
def truncate_mod_gradient(scope: Scope, inputs: math.Mod.Inputs[T], grad: Operand[T]) -> Gradients:
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: grad,
        y=lambda: -grad * math.TruncateDiv.create(scope, inputs.x, inputs.y),
    )


@gradient(math.Pow)
def pow_gradient(scope: Scope, inputs: math.Pow.Inputs[T], grad: Operand[T]) -> Gradients:
    x, y = inputs.x, inputs.y

    def base_gradient() -> Operand[T]:
        # x ** 0 is flat even at x = 0, where y * x ** (y - 1) would be NaN.
        return grad * conjugate(scope, math.MulNoNan.create(scope, x ** (y - 1), y))

    def exponent_gradient() -> Operand[T]:
        has_log = math.NotEqual.create(scope, x, 0) if is_complex(x) else x > 0
        log = math.Log.create(scope, math.SelectV2.create(scope, has_log, x, 1))
        return grad * conjugate(scope, inputs.wrapper * log)

    return broadcast_gradients(scope, inputs, x=base_gradient, y=exponent_gradient)


@gradient(math.SquaredDifference)
def squared_difference_gradient(
    scope: Scope, inputs: math.SquaredDifference.Inputs[T], grad: Operand[T]
) -> Gradients:
    # The result is real, so twice the real part of its gradient is all that counts.
    scaled = (grad + conjugate(scope, grad)) * (inputs.x - inputs.y)
    return broadcast_gradients(scope, inputs, x=lambda: scaled, y=lambda: -scaled)


@gradient(math.Xdivy)
def xdivy_gradient(scope: Scope, inputs: math.Xdivy.Inputs[T], grad: Operand[T]) -> Gradients:
    y = _off_pole(scope, inputs.x, inputs.y, pole=0)
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: math.DivNoNan.create(scope, grad, conjugate(scope, inputs.y)),
        y=lambda: -grad * conjugate(scope, inputs.wrapper / y),
    )


@gradient(math.Xlogy)
def xlogy_gradient(scope: Scope, inputs: math.Xlogy.Inputs[T], grad: Operand[T]) -> Gradients:
    y = _off_pole(scope, inputs.x, inputs.y, pole=0)
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: grad * conjugate(scope, math.Log.create(scope, y)),
        y=lambda: grad * conjugate(scope, inputs.x / y),
    )


@gradient(math.Xlog1py)
def xlog1py_gradient(scope: Scope, inputs: math.Xlog1py.Inputs[T], grad: Operand[T]) -> Gradients:
    y = _off_pole(scope, inputs.x, inputs.y, pole=-1)
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: grad * conjugate(scope, math.Log1p.create(scope, y)),
        y=lambda: grad * conjugate(scope, inputs.x / (y + 1)),
    )


def _off_pole(scope: Scope, x: Operand[T], y: Operand[T], pole: int) -> Operand[T]:
    """`y`, moved away from the pole that a zero in `x` hides, so that no gradient there is NaN."""
    hidden = math.Equal.create(scope, x, 0) & math.Equal.create(scope, y, pole)
    return math.SelectV2.create(scope, hidden, pole + 1, y)


@gradient(math.Atan2)
def atan2_gradient(scope: Scope, inputs: math.Atan2.Inputs[T], grad: Operand[T]) -> Gradients:
    # In units of the larger coordinate, no square overflows or underflows.
    unit = StopGradient.create(scope, math.Maximum.create(scope, abs(inputs.x), abs(inputs.y)))
    x, y = inputs.x / unit, inputs.y / unit
    scaled = grad / (x * x + y * y)
    return broadcast_gradients(
        scope, inputs, y=lambda: scaled * x / unit, x=lambda: -scaled * y / unit
    )


@gradient(math.NextAfter)
def next_after_gradient(
    scope: Scope, inputs: math.NextAfter.Inputs[T], grad: Operand[T]
) -> Gradients:
    return broadcast_gradients(scope, inputs, x1=lambda: grad)

"""Gradients of conversions. That of a complex number holds those of its two parts as its parts."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import math

from opwright_kernels.gradients.common.broadcasting import broadcast_gradients
from opwright_kernels.gradients.common.dtypes import C, T, U


@gradient(math.Cast)
def cast_gradient(scope: Scope, inputs: math.Cast.Inputs[T, U], grad: Operand[T]) -> Gradients:
    return {"x": math.Cast.create(scope, grad, inputs.SrcT)}


@gradient(math.Complex)
def complex_gradient(
    scope: Scope, inputs: math.Complex.Inputs[C, T], grad: Operand[C]
) -> Gradients:
    return broadcast_gradients(
        scope,
        inputs,
        real=lambda: math.Real.create(scope, grad, Tout=inputs.T),
        imag=lambda: math.Imag.create(scope, grad, Tout=inputs.T),
    )


@gradient(math.Real)
def real_gradient(scope: Scope, inputs: math.Real.Inputs[T, C], grad: Operand[T]) -> Gradients:
    return {"input": math.Complex.create(scope, grad, 0, Tout=inputs.T)}


@gradient(math.Imag)
def imag_gradient(scope: Scope, inputs: math.Imag.Inputs[T, C], grad: Operand[T]) -> Gradients:
    return {"input": math.Complex.create(scope, 0, grad, Tout=inputs.T)}


@gradient(math.Angle)
def angle_gradient(scope: Scope, inputs: math.Angle.Inputs[T, C], grad: Operand[T]) -> Gradients:
    turned = math.Complex.create(scope, 0, grad, Tout=inputs.T)
    return {"input": math.DivNoNan.create(scope, turned, math.Conj.create(scope, inputs.input))}


@gradient(math.ComplexAbs)
def complex_abs_gradient(
    scope: Scope, inputs: math.ComplexAbs.Inputs[T, C], grad: Operand[T]
) -> Gradients:
    return {"x": math.Cast.create(scope, grad, inputs.T) * math.Sign.create(scope, inputs.x)}


@gradient(math.Conj)
def conj_gradient(scope: Scope, inputs: math.Conj.Inputs[C], grad: Operand[C]) -> Gradients:
    return {"input": math.Conj.create(scope, grad)}

"""Gradients of the error, gamma, beta, zeta and Bessel functions."""

from __future__ import annotations

from math import pi, sqrt
from typing import Any

import numpy as np
from opwright import GradientError, Gradients, Operand, Scope, gradient
from opwright.extend import BaseInputs, wanted_inputs
from opwright_ops import math

from opwright_kernels.common.precision import is_narrow
from opwright_kernels.gradients.common.broadcasting import broadcast_gradients
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import converted
from opwright_kernels.gradients.math.unary import derivative

_FAR, _FAR_TERMS = 20, 20
"""From this far out, so many terms give a scaled Bessel function's slope in double precision."""


@derivative(math.Erf)
def erf_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Exp.create(scope, -(x * x)) * (2 / sqrt(pi))


@derivative(math.Erfc)
def erfc_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return -erf_slope(scope, x, y)


@derivative(math.Erfinv, inverted=True)
def erfinv_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return erf_slope(scope, y, x)


@derivative(math.Ndtri)
def ndtri_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Exp.create(scope, y * y / 2) * sqrt(2 * pi)


@derivative(math.Lgamma)
def lgamma_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.Digamma.create(scope, x)


@derivative(math.Digamma)
def digamma_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return _via_float32(scope, math.Polygamma, scope.constant(1, x.dtype), x)


@derivative(math.BesselI0)
def bessel_i0_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.BesselI1.create(scope, x)


@derivative(math.BesselI0e)
def bessel_i0e_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    near = math.BesselI1e.create(scope, x) - math.Sign.create(scope, x) * y
    return _with_far_slope(scope, 0, x, near)


@derivative(math.BesselI1)
def bessel_i1_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return math.BesselI0.create(scope, x) - _i1_over_x(scope, x, y)


@derivative(math.BesselI1e)
def bessel_i1e_slope(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    unscaled = math.BesselI0e.create(scope, x) - _i1_over_x(scope, x, y)
    return _with_far_slope(scope, 1, x, unscaled - math.Sign.create(scope, x) * y)


def _with_far_slope(scope: Scope, order: int, x: Operand[T], near: Operand[T]) -> Operand[T]:
    """Far from zero the two terms of `near` cancel, so Hankel's expansion takes their place."""
    coefficients, term = [], -1 / sqrt(2 * pi * _FAR**3)
    for k in range(_FAR_TERMS):
        coefficients.append(term * (k + 0.5))
        term *= ((2 * k + 1) ** 2 - 4 * order**2) / (8 * (k + 1) * _FAR)
    nearness = _FAR / math.Maximum.create(scope, abs(x), _FAR)
    far = math.Sqrt.create(scope, nearness) * nearness
    series: Any = coefficients.pop()
    for coefficient in reversed(coefficients):
        series = nearness * series + coefficient
    far *= series if order else series * math.Sign.create(scope, x)
    return math.SelectV2.create(scope, abs(x) > _FAR, far, near)


def _i1_over_x(scope: Scope, x: Operand[T], i1: Operand[T]) -> Operand[T]:
    """With its limit of one half at zero."""
    at_zero = math.Equal.create(scope, x, 0)
    return math.SelectV2.create(scope, at_zero, 0.5, math.DivNoNan.create(scope, i1, x))


@gradient(math.Polygamma)
def polygamma_gradient(
    scope: Scope, inputs: math.Polygamma.Inputs[T], grad: Operand[T]
) -> Gradients:
    return broadcast_gradients(
        scope, inputs, x=lambda: grad * math.Polygamma.create(scope, inputs.a + 1, inputs.x)
    )


@gradient(math.Zeta)
def zeta_gradient(scope: Scope, inputs: math.Zeta.Inputs[T], grad: Operand[T]) -> Gradients:
    _require_only(inputs, "q")
    x, q = inputs.x, inputs.q
    return broadcast_gradients(
        scope, inputs, q=lambda: -grad * x * math.Zeta.create(scope, x + 1, q)
    )


@gradient(math.Igamma)
def igamma_gradient(
    scope: Scope, inputs: math.Igamma.Inputs[T] | math.Igammac.Inputs[T], grad: Operand[T]
) -> Gradients:
    a, x = inputs.a, inputs.x
    return broadcast_gradients(
        scope,
        inputs,
        a=lambda: grad * _via_float32(scope, math.IgammaGradA, a, x),
        x=lambda: grad * _gamma_density(scope, a, x),
    )


@gradient(math.Igammac)
def igammac_gradient(scope: Scope, inputs: math.Igammac.Inputs[T], grad: Operand[T]) -> Gradients:
    return igamma_gradient(scope, inputs, -grad)


@gradient(math.IgammaGradA)
def igamma_grad_a_gradient(
    scope: Scope, inputs: math.IgammaGradA.Inputs[T], grad: Operand[T]
) -> Gradients:
    _require_only(inputs, "x")
    a, x = inputs.a, inputs.x
    wide_a, wide_x = _doubles(scope, a, x)
    wide = math.Log.create(scope, wide_x) - math.Digamma.create(scope, wide_a)
    score = converted(scope, wide, x.dtype)
    return broadcast_gradients(scope, inputs, x=lambda: grad * _gamma_density(scope, a, x) * score)


def _doubles(scope: Scope, *operands: Operand) -> list[Operand[np.float64]]:
    """The logarithm of a density is a small difference of terms that grow with its parameters."""
    return [converted(scope, operand, np.float64) for operand in operands]


def _gamma_density(scope: Scope, a: Operand[Any], x: Operand[Any]) -> Operand[Any]:
    dtype, (a, x) = x.dtype, _doubles(scope, a, x)
    log = math.Xlogy.create(scope, a - 1, x) - x - math.Lgamma.create(scope, a)
    return converted(scope, math.Exp.create(scope, log), dtype)


@gradient(math.Betainc)
def betainc_gradient(scope: Scope, inputs: math.Betainc.Inputs[T], grad: Operand[T]) -> Gradients:
    _require_only(inputs, "x")
    a, b, x = _doubles(scope, inputs.a, inputs.b, inputs.x)
    log_a, log_b, log_both = (math.Lgamma.create(scope, each) for each in (a, b, a + b))
    log = math.Xlogy.create(scope, a - 1, x) + math.Xlog1py.create(scope, b - 1, -x)
    density = converted(scope, math.Exp.create(scope, log + log_both - log_a - log_b), grad.dtype)
    return broadcast_gradients(scope, inputs, x=lambda: grad * density)


def _require_only(inputs: BaseInputs, name: str) -> None:
    """Refuse a gradient that exists but has no formula, as leaving it out would say it is zero."""
    for arg, wanted in zip(inputs.op.definition.inputs, wanted_inputs(), strict=True):
        if wanted and arg.name != name:
            raise GradientError(
                f"it is known for {name} only, not for {arg.name}. "
                f"If {arg.name} may count as a constant, pass it through StopGradient."
            )


def _via_float32(
    scope: Scope,
    op: type[math.Polygamma[Any] | math.IgammaGradA[Any]],
    a: Operand[T],
    x: Operand[T],
) -> Operand[T]:
    """Apply an op that takes no 16-bit floats."""
    if not is_narrow(np.dtype(x.dtype)):
        return op.create(scope, a, x)
    wide = op.create(scope, *(math.Cast.create(scope, each, np.float32) for each in (a, x)))
    return math.Cast.create(scope, wide, x.dtype)

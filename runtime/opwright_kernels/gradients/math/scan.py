"""Gradients of running sums, products and log-sum-exps: scans in the opposite direction."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import math
from opwright_ops.array import StopGradient

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.operands import conjugate, converted, is_complex

_OFFSET = 1e-150
"""Far below any gradient that matters, yet far from underflow in float64."""


def _sum_back(
    scope: Scope, inputs: math.Cumsum.Inputs | math.Cumprod.Inputs, terms: Operand[T]
) -> Operand[T]:
    """For each element, the sum of `terms` over the outputs that it went into."""
    return math.Cumsum.create(
        scope, terms, inputs.axis, exclusive=inputs.exclusive, reverse=not inputs.reverse
    )


@gradient(math.Cumsum)
def cumsum_gradient(
    scope: Scope, inputs: math.Cumsum.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"x": _sum_back(scope, inputs, grad)}


@gradient(math.Cumprod)
def cumprod_gradient(
    scope: Scope, inputs: math.Cumprod.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    # A product may underflow although it is in range once a factor is divided out again.
    wide = np.complex128 if is_complex(grad) else np.float64
    x, grad = (converted(scope, each, wide) for each in (conjugate(scope, inputs.x), grad))
    axis, reverse = inputs.axis, inputs.reverse

    def scaled_back(factors: Operand[T]) -> Operand[T]:
        products = math.Cumprod.create(
            scope, factors, axis, exclusive=inputs.exclusive, reverse=reverse
        )
        return _sum_back(scope, inputs, grad * products)

    result: Operand = math.DivNoNan.create(scope, scaled_back(x), x)
    # A zero cannot be divided out, so the products are made again without it. Only the first zero
    # has a gradient, and only the first two have a second derivative.
    is_zero = math.Equal.create(scope, x, 0)
    seen = math.Cumsum.create(
        scope, math.Cast.create(scope, is_zero, np.int32), axis, reverse=reverse
    )
    for nth in (1, 2):
        here = is_zero & math.Equal.create(scope, seen, nth)
        factors = math.SelectV2.create(scope, here, 1, x)
        result = math.SelectV2.create(scope, here, scaled_back(factors), result)
    return {"x": converted(scope, result, inputs.x.dtype)}


@gradient(math.CumulativeLogsumexp)
def cumulative_logsumexp_gradient(
    scope: Scope, inputs: math.CumulativeLogsumexp.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    # The steps below subtract large logarithms, so they are all taken in float64.
    x, grad = (converted(scope, each, np.float64) for each in (inputs.x, grad))
    y = math.CumulativeLogsumexp.create(
        scope, x, inputs.axis, exclusive=inputs.exclusive, reverse=inputs.reverse
    )
    finite = math.SelectV2.create(scope, math.IsInf.create(scope, y), 0, y)

    def pass_back(positive: Operand[T]) -> Operand[T]:
        """The sum of `positive[j] * exp(x[i] - y[j])`, in logarithms so that nothing overflows."""
        terms = math.Log.create(scope, positive) - finite
        total = math.CumulativeLogsumexp.create(
            scope, terms, inputs.axis, exclusive=inputs.exclusive, reverse=not inputs.reverse
        )
        return math.Exp.create(scope, total + x)

    # The gradient is split into two strictly positive parts, whose logarithms have derivatives.
    negative = StopGradient.create(scope, math.Maximum.create(scope, -grad, 0))
    shift = 2 * negative + _OFFSET
    return {"x": converted(scope, pass_back(grad + shift) - pass_back(shift), inputs.x.dtype)}

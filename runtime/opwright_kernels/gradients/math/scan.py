"""Gradients of running sums, products and log-sum-exps: scans in the opposite direction."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import math
from opwright_ops.array import StopGradient

from opwright_kernels.gradients.common.operands import conjugate

_OFFSETS = {np.float64: 1e-150, np.float16: 1e-4}
"""Far below any gradient that matters, yet far from underflow. For other dtypes it is 1e-18."""


def _sum_back(
    scope: Scope, inputs: math.Cumsum.Inputs | math.Cumprod.Inputs, terms: Operand
) -> Operand:
    """For each element, the sum of `terms` over the outputs that it went into."""
    return math.Cumsum.create(
        scope, terms, inputs.axis, exclusive=inputs.exclusive, reverse=not inputs.reverse
    )


@gradient(math.Cumsum)
def cumsum_gradient(scope: Scope, inputs: math.Cumsum.Inputs, grad: Operand) -> Gradients:
    return {"x": _sum_back(scope, inputs, grad)}


@gradient(math.Cumprod)
def cumprod_gradient(scope: Scope, inputs: math.Cumprod.Inputs, grad: Operand) -> Gradients:
    x, axis, reverse = conjugate(scope, inputs.x), inputs.axis, inputs.reverse
    totals = _sum_back(scope, inputs, grad * conjugate(scope, inputs.outputs[0]))
    result: Operand = math.DivNoNan.create(scope, totals, x)
    # A zero cannot be divided out, so the products are made again without it. Only the first zero
    # has a gradient, and only the first two have a second derivative.
    is_zero = math.Equal.create(scope, x, 0)
    seen = math.Cumsum.create(
        scope, math.Cast.create(scope, is_zero, np.int32), axis, reverse=reverse
    )
    for nth in (1, 2):
        here = is_zero & math.Equal.create(scope, seen, nth)
        factors = math.SelectV2.create(scope, here, 1, x)
        products = math.Cumprod.create(
            scope, factors, axis, exclusive=inputs.exclusive, reverse=reverse
        )
        result = math.SelectV2.create(
            scope, here, _sum_back(scope, inputs, grad * products), result
        )
    return {"x": result}


@gradient(math.CumulativeLogsumexp)
def cumulative_logsumexp_gradient(
    scope: Scope, inputs: math.CumulativeLogsumexp.Inputs, grad: Operand
) -> Gradients:
    (y,) = inputs.outputs
    finite = math.SelectV2.create(scope, math.IsInf.create(scope, y), 0, y)

    def pass_back(positive: Operand) -> Operand:
        """The sum of `positive[j] * exp(x[i] - y[j])`, in logarithms so that nothing overflows."""
        terms = math.Log.create(scope, positive) - finite
        total = math.CumulativeLogsumexp.create(
            scope, terms, inputs.axis, exclusive=inputs.exclusive, reverse=not inputs.reverse
        )
        return math.Exp.create(scope, total + inputs.x)

    # The gradient is split into two strictly positive parts, whose logarithms have derivatives.
    negative = StopGradient.create(scope, math.Maximum.create(scope, -grad, 0))
    shift = 2 * negative + _OFFSETS.get(grad.dtype, 1e-18)
    return {"x": pass_back(grad + shift) - pass_back(shift)}

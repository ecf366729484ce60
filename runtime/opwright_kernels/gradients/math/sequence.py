"""Gradients of evenly spaced numbers."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import array, math

from opwright_kernels.gradients.common.dtypes import Index, T


@gradient(math.Range)
def range_gradient(scope: Scope, inputs: math.Range.Inputs[T], grad: Operand[T]) -> Gradients:
    steps = math.Cumsum.create(scope, array.OnesLike.create(scope, grad), 0, exclusive=True)
    return {
        "start": math.Sum.create(scope, grad, 0),
        "delta": math.Sum.create(scope, grad * steps, 0),
    }


@gradient(math.LinSpace)
def lin_space_gradient(
    scope: Scope, inputs: math.LinSpace.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    way = math.LinSpace.create(scope, scope.constant(0, grad.dtype), 1, inputs.num)
    return {
        "start": math.Sum.create(scope, grad * (1 - way), 0),
        "stop": math.Sum.create(scope, grad * way, 0),
    }

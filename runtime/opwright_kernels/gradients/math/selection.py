"""Gradients of the ops whose result is, element by element, one of their inputs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import math
from opwright_ops.array import ZerosLike

from opwright_kernels.gradients.common.broadcasting import broadcast_gradients
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import is_complex


@gradient(math.Maximum)
def maximum_gradient(scope: Scope, inputs: math.Maximum.Inputs[T], grad: Operand[T]) -> Gradients:
    return _winner_gradients(scope, inputs, inputs.x >= inputs.y, grad)


@gradient(math.Minimum)
def minimum_gradient(scope: Scope, inputs: math.Minimum.Inputs[T], grad: Operand[T]) -> Gradients:
    return _winner_gradients(scope, inputs, inputs.x <= inputs.y, grad)


def _winner_gradients(
    scope: Scope,
    inputs: math.Maximum.Inputs | math.Minimum.Inputs,
    x_wins: Operand[np.bool_],
    grad: Operand[T],
) -> Gradients:
    return broadcast_gradients(
        scope,
        inputs,
        x=lambda: math.SelectV2.create(scope, x_wins, grad, 0),
        y=lambda: math.SelectV2.create(scope, x_wins, 0, grad),
    )


@gradient(math.ClipByValue)
def clip_by_value_gradient(
    scope: Scope, inputs: math.ClipByValue.Inputs[T], grad: Operand[T]
) -> Gradients:
    operands = [*inputs.op.inputs, grad]
    if not is_complex(grad):
        return broadcast_gradients(scope, inputs, **_clip_shares(scope, *operands))
    # The real and the imaginary parts are clipped each on their own.
    real, imag = (
        _clip_shares(
            scope, *(part.create(scope, x, Tout=np.finfo(x.dtype).dtype) for x in operands)
        )
        for part in (math.Real, math.Imag)
    )

    def joined(name: str) -> Operand[Any]:
        return math.Complex.create(scope, real[name](), imag[name](), Tout=grad.dtype)

    return broadcast_gradients(scope, inputs, **{name: partial(joined, name) for name in real})


def _clip_shares(
    scope: Scope, t: Operand[T], low: Operand[T], high: Operand[T], grad: Operand[T]
) -> dict[str, Callable[[], Operand[T]]]:
    raised = (t < low) | (high < low)
    lowered = t > high
    return {
        "t": lambda: math.SelectV2.create(scope, raised | lowered, 0, grad),
        "clip_value_min": lambda: math.SelectV2.create(scope, raised, grad, 0),
        "clip_value_max": lambda: math.SelectV2.create(scope, lowered & ~raised, grad, 0),
    }


@gradient(math.SelectV2)
def select_v2_gradient(
    scope: Scope, inputs: math.SelectV2.Inputs[T], grad: Operand[T]
) -> Gradients:
    return broadcast_gradients(
        scope,
        inputs,
        t=lambda: math.SelectV2.create(scope, inputs.condition, grad, 0),
        e=lambda: math.SelectV2.create(scope, inputs.condition, 0, grad),
    )


@gradient(math.Select)
def select_gradient(scope: Scope, inputs: math.Select.Inputs[T], grad: Operand[T]) -> Gradients:
    zeros = ZerosLike.create(scope, grad)
    return {
        "t": math.Select.create(scope, inputs.condition, grad, zeros),
        "e": math.Select.create(scope, inputs.condition, zeros, grad),
    }

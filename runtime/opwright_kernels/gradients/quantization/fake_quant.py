"""Straight-through gradients: those of clamping to the range, as if there were no rounding."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright.extend import add_n, ones_like
from opwright_ops import op_class
from opwright_ops.array import BroadcastTo, Reshape
from opwright_ops.quantization import (
    FakeQuantWithMinMaxArgs,
    FakeQuantWithMinMaxArgsGradient,
    FakeQuantWithMinMaxVars,
    FakeQuantWithMinMaxVarsGradient,
    FakeQuantWithMinMaxVarsPerChannel,
    FakeQuantWithMinMaxVarsPerChannelGradient,
)

from opwright_kernels.gradients.common.operands import shape_of


@gradient(FakeQuantWithMinMaxArgs, FakeQuantWithMinMaxArgsGradient)
def fixed_range_gradient(
    scope: Scope, inputs: FakeQuantWithMinMaxArgs.Inputs, grad: Operand[np.float32]
) -> Gradients:
    """Both ops pass on the gradient of their first input through the same mask."""
    first = inputs.op.definition.inputs[0].name
    attrs = inputs.attribute_values()
    return {first: FakeQuantWithMinMaxArgsGradient.create(scope, grad, inputs.inputs, **attrs)}


@gradient(FakeQuantWithMinMaxVars, FakeQuantWithMinMaxVarsPerChannel)
def trained_range_gradient(
    scope: Scope, inputs: FakeQuantWithMinMaxVars.Inputs, grad: Operand[np.float32]
) -> Gradients:
    helper = op_class(f"{inputs.op.type}Gradient")
    found = helper.create(scope, grad, *inputs.op.inputs, **inputs.attribute_values())
    return dict(zip(("inputs", "min", "max"), found, strict=True))


@gradient(FakeQuantWithMinMaxVarsGradient, FakeQuantWithMinMaxVarsPerChannelGradient)
def trained_range_second_gradient(
    scope: Scope,
    inputs: FakeQuantWithMinMaxVarsGradient.Inputs,
    within: Operand[np.float32],
    below: Operand[np.float32],
    above: Operand[np.float32],
) -> Gradients:
    shape = shape_of(scope, inputs.inputs)

    def flat(each: Operand[Any]) -> Operand[Any]:
        return Reshape.create(scope, BroadcastTo.create(scope, each, shape), [-1])

    # With a channel for each element, nothing is summed, so each output is one of the three masks.
    x, low, high = map(flat, inputs.op.inputs[1:])
    masks = FakeQuantWithMinMaxVarsPerChannelGradient.create(
        scope, ones_like(scope, x), x, low, high, **inputs.attribute_values()
    )
    shares = [flat(grad) * mask for grad, mask in zip((within, below, above), masks, strict=True)]
    return {"gradients": Reshape.create(scope, add_n(scope, shares), shape)}

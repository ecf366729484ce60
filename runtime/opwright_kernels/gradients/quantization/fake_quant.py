"""Straight-through gradients: those of clamping to the range, as if there were no rounding."""

from __future__ import annotations

from typing import Any

from opwright import Gradients, Operand, Scope, gradient
from opwright.opsets.core_ops import ones_like
from opwright_ops import op_class
from opwright_ops.math import SelectV2
from opwright_ops.quantization import (
    FakeQuantWithMinMaxArgs,
    FakeQuantWithMinMaxArgsGradient,
    FakeQuantWithMinMaxVars,
    FakeQuantWithMinMaxVarsGradient,
    FakeQuantWithMinMaxVarsPerChannel,
    FakeQuantWithMinMaxVarsPerChannelGradient,
)


@gradient(FakeQuantWithMinMaxArgs, FakeQuantWithMinMaxArgsGradient)
def fixed_range_gradient(
    scope: Scope, inputs: FakeQuantWithMinMaxArgs.Inputs, grad: Operand[Any]
) -> Gradients:
    """Both ops pass on the gradient of their first input through the same mask."""
    first = inputs.op.signature.definition.inputs[0].name
    attrs = inputs.attribute_values()
    return {first: FakeQuantWithMinMaxArgsGradient.create(scope, grad, inputs.inputs, **attrs)}


@gradient(FakeQuantWithMinMaxVars, FakeQuantWithMinMaxVarsPerChannel)
def trained_range_gradient(
    scope: Scope, inputs: FakeQuantWithMinMaxVars.Inputs, grad: Operand[Any]
) -> Gradients:
    helper = op_class(f"{inputs.op.type}Gradient")
    found = helper.create(scope, grad, *inputs.op.inputs, **inputs.attribute_values())
    return dict(zip(("inputs", "min", "max"), found, strict=True))


@gradient(FakeQuantWithMinMaxVarsGradient, FakeQuantWithMinMaxVarsPerChannelGradient)
def trained_range_second_gradient(
    scope: Scope,
    inputs: FakeQuantWithMinMaxVarsGradient.Inputs,
    within: Operand[Any],
    below: Operand[Any],
    above: Operand[Any],
) -> Gradients:
    x, attrs = inputs.inputs, inputs.attribute_values()
    passed, _, _ = op_class(inputs.op.type).create(
        scope, ones_like(scope, x), x, inputs.min, inputs.max, **attrs
    )
    # The range always holds zero, so a value outside it is on the side of its sign.
    outside = SelectV2.create(scope, x < 0, below, above)
    return {"gradients": SelectV2.create(scope, passed > 0, within, outside)}

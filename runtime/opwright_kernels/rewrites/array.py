"""Removes ops that would hand on their input unchanged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright import Operand, Scope, rewrite
from opwright.extend import BaseInputs
from opwright_ops.array import Reshape

from opwright_kernels.rewrites.matching import producer, same_shape, small_value


@rewrite("Identity", "IdentityN", "PreventGradient", "Snapshot", "StopGradient")
def identity(scope: Scope, inputs: BaseInputs) -> Sequence[Operand[Any]]:
    return inputs.op.inputs


@rewrite("BroadcastTo", "EnsureShape", "Pad", "PadV2", "Slice", "Squeeze", "Tile")
def without_effect(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    return same_shape(inputs)


@rewrite("Reshape")
def reshape(scope: Scope, inputs: Reshape.Inputs) -> Operand[Any] | None:
    same, earlier = same_shape(inputs), producer(inputs.tensor, "Reshape", "Squeeze", "ExpandDims")
    if same is None and earlier and earlier.call.is_settled:
        return Reshape.create(scope, earlier.inputs[0], inputs.shape)
    return same


@rewrite("Transpose")
def transpose(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    x, order = inputs.op.inputs[0], small_value(inputs.op.inputs[1])
    if order is None or x.shape is None:
        return None
    return x if order.tolist() == list(range(len(x.shape))) else None

"""Folds arithmetic with constants into layers, and removes arithmetic without effect."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations
from typing import Any

from opwright import Operand, Scope, rewrite
from opwright.extend import BaseInputs

from opwright_kernels.rewrites.fusions import scale_and_shift, swish
from opwright_kernels.rewrites.layers import into_layer
from opwright_kernels.rewrites.matching import is_wide_float, same_shape, small_value
from opwright_kernels.rewrites.recurrent import lstm_output, lstm_state


@rewrite("Add", "AddV2")
def add(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    folded = into_layer(scope, inputs.op)
    return _either_way(scope, inputs, scale_and_shift, lstm_state) if folded is None else folded


@rewrite("Mul")
def multiply(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    for x, factor in permutations(inputs.op.inputs):
        if factor.shape == () and is_wide_float(x) and small_value(factor) == 1:
            return x
    return _either_way(scope, inputs, swish, lstm_output)


def _either_way(
    scope: Scope, inputs: BaseInputs, *fusions: Callable[..., Operand[Any] | None]
) -> Operand[Any] | None:
    tries = (fuse(scope, *pair) for fuse in fusions for pair in permutations(inputs.op.inputs))
    return next((fused for fused in tries if fused is not None), None)


@rewrite("Sub")
def subtract(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    return into_layer(scope, inputs.op)


@rewrite("Cast")
def cast(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    x = inputs.op.inputs[0]
    return x if x.dtype is inputs.outputs[0].dtype else None


@rewrite("Max", "Mean", "Min", "Prod", "Sum")
def reduction_of_nothing(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    return same_shape(inputs) if inputs.op.inputs[1].shape == (0,) else None

"""Folds arithmetic with constants into layers, and removes arithmetic without effect."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations
from typing import Any

from opwright import Operand, Scope, is_constant, rewrite
from opwright.wrappers import BaseInputs
from opwright_ops import Ops

from opwright_kernels.rewrites.fusions import scale_and_shift, swish
from opwright_kernels.rewrites.layers import is_per_channel, layer_behind
from opwright_kernels.rewrites.matching import is_wide_float, same_shape, small_value


@rewrite("Add", "AddV2")
def add(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    folded = into_layer(scope, inputs)
    return _either_way(scale_and_shift, scope, inputs) if folded is None else folded


@rewrite("Mul")
def multiply(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    for x, factor in permutations(inputs.op.inputs):
        if factor.shape == () and is_wide_float(x) and small_value(factor) == 1:
            return x
    folded = into_layer(scope, inputs)
    return _either_way(swish, scope, inputs) if folded is None else folded


def _either_way(
    fuse: Callable[..., Operand[Any] | None], scope: Scope, inputs: BaseInputs
) -> Operand[Any] | None:
    x, y = inputs.op.inputs
    fused = fuse(scope, x, y)
    return fuse(scope, y, x) if fused is None else fused


@rewrite("Sub")
def into_layer(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    kind, (x, constant) = inputs.op.type, inputs.op.inputs
    if kind != "Sub" and is_constant(x):
        x, constant = constant, x
    if is_constant(x) or not is_constant(constant) or not is_per_channel(x, constant):
        return None
    layer = layer_behind(x)
    if layer is None:
        return None
    ops = Ops.create(scope)
    vector: Operand[Any] = ops.array.reshape(constant, [-1])
    if kind == "Mul":
        return layer.scaled(scope, vector)
    return layer.shifted(scope, ops.math.neg(vector) if kind == "Sub" else vector)


@rewrite("Cast")
def cast(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    x = inputs.op.inputs[0]
    return x if x.dtype is inputs.outputs[0].dtype else None


@rewrite("Max", "Mean", "Min", "Prod", "Sum")
def reduction_of_nothing(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    return same_shape(inputs) if inputs.op.inputs[1].shape == (0,) else None

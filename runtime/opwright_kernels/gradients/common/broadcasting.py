"""Undoing broadcasting: a gradient is summed over the axes along which its input was stretched."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from opwright import Gradients, Operand, Scope, same_tensor
from opwright.extend import OpBacked, wanted_inputs
from opwright_ops.array import BroadcastGradientArgs, Reshape, Shape, Squeeze
from opwright_ops.math import Sum

from opwright_kernels.gradients.common.dtypes import T


def unbroadcast(
    scope: Scope,
    grad: Operand[T],
    x: Operand[Any],
    others: Sequence[Operand[Any]] | None = None,
) -> Operand[T]:
    """Sum `grad` down to the shape of `x`. It adds no op if static shapes show that none is needed.

    Args:
        others: All that `x` was broadcast with to give the shape of `grad`. With them, an unknown
            size of `x` that none of them can have stretched costs nothing at run time.
    """
    partners = (
        [grad] if others is None else [other for other in others if not same_tensor(other, x)]
    )
    stretched = _stretched_axes(x, [partner for partner in partners if partner.shape != ()])
    if stretched is None:
        shape = Shape.create(scope, x)
        axes = BroadcastGradientArgs.create(scope, shape, Shape.create(scope, grad)).r0
        return Reshape.create(scope, Sum.create(scope, grad, axes), shape)
    added, ones = stretched
    if not ones:
        return Sum.create(scope, grad, added) if added else grad
    total = Sum.create(scope, grad, added + ones, keep_dims=True)
    return Squeeze.create(scope, total, squeeze_dims=added) if added else total


def broadcast_gradients(
    scope: Scope, inputs: OpBacked, **partials: Callable[[], Operand[T]]
) -> Gradients:
    """The gradients of an op that broadcasts all its inputs together.

    Args:
        inputs: The op's `Inputs` view.
        partials: By input name, what builds the gradient in the shape of the output. It is called
            only if that gradient was asked for.
    """
    operands = inputs.op.inputs
    args = inputs.op.definition.inputs
    return {
        arg.name: unbroadcast(scope, partials[arg.name](), operand, operands)
        for arg, operand, wanted in zip(args, operands, wanted_inputs(), strict=True)
        if wanted and arg.name in partials
    }


def _stretched_axes(
    x: Operand[Any], partners: Sequence[Operand[Any]]
) -> tuple[list[int], list[int]] | None:
    """The axes that `x` lacks and those where it has size 1; `None` if only a run can tell."""
    if not partners:
        return [], []
    shapes = [partner.shape for partner in partners if partner.shape is not None]
    if x.shape is None or len(shapes) < len(partners):
        return None
    rank = max(len(x.shape), *map(len, shapes))
    ones = []
    for axis, size in enumerate(x.shape, -len(x.shape)):
        if size in (1, None) and any(len(shape) >= -axis and shape[axis] != 1 for shape in shapes):
            if size is None:
                return None
            ones.append(rank + axis)
    return list(range(rank - len(x.shape))), ones

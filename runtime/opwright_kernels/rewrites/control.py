"""Removes calls that compute nothing, such as those that only carry a custom gradient."""

from __future__ import annotations

from typing import Any

from opwright import Function, Operand, Scope, rewrite
from opwright.shapes import common
from opwright_ops.control import PartitionedCall


@rewrite(PartitionedCall)
def handed_on(scope: Scope, inputs: PartitionedCall.Inputs) -> list[Operand[Any]] | None:
    function = inputs.f
    if not isinstance(function, Function):
        return None
    arguments = dict(zip(function.inputs, inputs.args, strict=True))
    # A call checks its arguments' shapes, unless they are known to be the function's.
    if any(common(x.shape, given.shape) != x.shape for x, given in arguments.items()):
        return None
    return (
        [arguments[y] for y in function.outputs]
        if arguments.keys() >= {*function.outputs}
        else None
    )

"""The one way in which an op is created, in a graph or in eager mode."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from opwright.builder.arguments import gather
from opwright.builder.scope import Scope, refusal, require_scope
from opwright.errors import ArgumentError, OpwrightError, did_you_mean
from opwright.inference.cache import checked_call
from opwright.ir.call import OpType
from opwright.ir.nodes import Operation

__opwright_plumbing__ = True


def add_operation(
    scope: Scope, op_type: OpType, inputs: Sequence[Any], passed: tuple[Any, ...], name: str | None
) -> Operation:
    """`passed` has a value, or its absence, for each attr that the inputs do not determine."""
    try:
        if type(scope) is not Scope:  # spares the call
            require_scope(scope)
        env = scope.env
        # The common call has only operands of this environment.
        tensors, layout, graph = [], op_type.flat_layout, env.graph
        for value in inputs:
            tensor = getattr(value, "_tensor", None)
            if tensor is None or tensor.graph is not graph:
                layout = None
                break
            tensors.append(tensor)
        if layout is None:
            layout, tensors = gather(scope, op_type, inputs)
        return env.add(scope, checked_call(op_type, passed, layout, tensors, env), tensors, name)
    except OpwrightError as error:
        raise refusal(error, scope, op_type, name) from error.__cause__


def create_operation(
    scope: Scope,
    op_type: OpType,
    inputs: Sequence[Any] = (),
    attrs: Mapping[str, Any] | None = None,
    name: str | None = None,
) -> Operation:
    """Create an op that is only known at run time, with the same checks as its `create`.

    `inputs` has one item for each input in the definition. `attrs` uses the definition's names;
    those that the inputs determine are ignored.
    """
    definition, problem = op_type.definition, None
    if len(inputs) != len(definition.inputs):
        names = ", ".join(definition.input_names) or "none"
        problem = f"it was given {len(inputs)} inputs, but its inputs are: {names}."
    for key in attrs or ():
        if key not in definition.attr_by_name:
            problem = f'there is no attr "{key}".{did_you_mean(key, definition.attr_by_name)}'
    if problem:
        raise refusal(ArgumentError(problem), scope, op_type, name)
    passed = op_type.no_attrs
    if attrs:
        passed = tuple(map(attrs.get, [attr.name for attr in definition.settable], passed))
    return add_operation(scope, op_type, inputs, passed, name)

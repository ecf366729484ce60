"""Function bodies, and how several of them become functions that take the same arguments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from opwright import Function, Operand, Operation, Resource, Scope, Shape
from opwright.extend import (
    Environment,
    FunctionGraph,
    function_operations,
    operations_for,
    unique_function_name,
)

__opwright_plumbing__ = True

Operands: TypeAlias = Sequence[Operand[Any]]


class Body(FunctionGraph):
    """A function that is being built, and whose captures are not yet its parameters."""

    def __init__(self, outer: Environment, name: str) -> None:
        super().__init__(outer)
        self.name = name
        self.inputs: list[Operand[Any]] = []
        """The parameters, to which `close` adds those for captured operands."""
        self.outputs: list[Operand[Any]] = []

    def input_like(self, first: Operand[Any], shape: Shape) -> Operand[Any]:
        """A new input, of which `first` is one value."""
        # Seeing through a handle tells reads the shape of its variable.
        handle = first if first.dtype is Resource else None
        self.inputs.append(self.parameter(first.dtype, shape, always=handle))
        return self.inputs[-1]


def close(
    scope: Scope, bodies: Sequence[Body], passing_on: Body | None = None
) -> tuple[Scope, list[Function], list[Operand[Any]]]:
    """Give all `bodies` a parameter for each operand from outside that any of them needs.

    Args:
        passing_on: A loop's body, which also gives these operands back.

    Returns:
        The scope for the op that calls the functions, the functions, and those operands.
    """
    captured = list(dict.fromkeys(x for body in bodies for x in _needed_captures(body)))
    functions = []
    for body in bodies:
        extra = [
            body.captures[x] if x in body.captures else body.scope.placeholder(x.dtype, x.shape)
            for x in captured
        ]
        outputs = body.outputs + extra if body is passing_on else body.outputs
        name = unique_function_name(body.name)
        functions.append(Function(name, body, body.inputs + extra, outputs, body.effects))
    awaited = [op for body in bodies for op in body.awaited]
    return scope.with_control_dependencies(awaited), functions, captured


def _needed_captures(body: Body) -> list[Operand[Any]]:
    needed = set(operations_for(body.outputs, targets=body.effects))
    return [outside for outside, inside in body.captures.items() if inside.op in needed]


def stateful_operations(functions: Iterable[Function]) -> list[Operation]:
    return [
        op for function in functions for op in function_operations(function) if op.call.has_state
    ]


def unrepeatable_values(function: Function) -> list[Operand[Any]]:
    """What a gradient could not compute again: the values of reads, random numbers and the like."""
    outputs = (y for op in stateful_operations([function]) for y in op.outputs)
    return [y for y in outputs if y.dtype is not Resource]

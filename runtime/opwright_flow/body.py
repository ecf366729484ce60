"""Function bodies, and how several of them become functions that take the same arguments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from opwright import Function, Operand, Operation, Resource, Scope, Shape
from opwright.building.environment import TRACING, Environment
from opwright.building.graph import needed_operations
from opwright.building.tensor import Tensor
from opwright.building.tracing import FunctionGraph, unique_function_name
from opwright.checking.signature import Signature
from opwright.running.plan import function_operations

__opwright_plumbing__ = True

Operands: TypeAlias = Sequence[Operand[Any]]


class Body(FunctionGraph):
    """A function that is being built. Its stateful ops run in the order of their creation."""

    def __init__(self, outer: Environment, name: str) -> None:
        super().__init__(outer)
        self.name = name
        self.inputs: list[Operand[Any]] = []
        """The parameters, to which `close` adds those for captured operands."""
        self.outputs: list[Operand[Any]] = []
        self.effects: list[Operation] = []

    def add(
        self, scope: Scope, signature: Signature, inputs: Sequence[Tensor], name: str | None
    ) -> Operation:
        if not signature.has_state:
            return super().add(scope, signature, inputs, name)
        # The NumPy runtime keeps this order anyway, but other engines follow only the edges.
        scope = scope.with_control_dependencies(self.effects[-1:])
        self.effects.append(super().add(scope, signature, inputs, name))
        return self.effects[-1]

    def parameter(self, first: Operand[Any], shape: Shape) -> Operand[Any]:
        """A new input, of which `first` is one value."""
        inside: Operand[Any] = self.scope.placeholder(first.dtype, shape, name="input")
        if first.dtype is Resource:
            inside._tensor.source = first._tensor  # so that reads know the variable's shape
        self.inputs.append(inside)
        return inside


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
    needed = set(needed_operations([y._tensor for y in body.outputs], body.effects))
    return [outside for outside, inside in body.captures.items() if inside.op in needed]


def stateful_operations(functions: Iterable[Function]) -> list[Operation]:
    return [
        op
        for function in functions
        for op in function_operations(function)
        if op.signature.has_state
    ]


def unrepeatable_values(function: Function) -> list[Operand[Any]]:
    """What a gradient could not compute again: the values of reads, random numbers and the like."""
    outputs = (y for op in stateful_operations([function]) for y in op.outputs)
    return [y for y in outputs if y.dtype is not Resource]


def current_scope(home: Environment) -> Scope:
    """The root scope of the function that is being traced or, outside any, of `home`."""
    return TRACING.get() or home.scope

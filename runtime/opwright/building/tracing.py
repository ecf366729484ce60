"""Traces Python callables into functions, and copies operations from one place to another."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from opwright.building.dispatch import repeat_operation
from opwright.building.environment import IMPLEMENTING, TRACING, Environment
from opwright.building.function import Function
from opwright.building.graph import Graph, needed_operations
from opwright.building.operand import Operand, Output
from opwright.building.operation import Operation
from opwright.building.scope import Scope
from opwright.building.tensor import Tensor, regroup
from opwright.dtypes import DType
from opwright.opsets.core_ops import CONST, PLACEHOLDER
from opwright.opsets.opset import OpSet
from opwright.shapes import Shape

__opwright_plumbing__ = True

_serial = itertools.count()
_PROCESS = os.urandom(4).hex()


class operators_in:
    """In a `with` block, have Python operators create their ops in `scope`.

    Args:
        author: The op set that the code belongs to. Operators then mean its own ops or, where it
            has none, the default ones, whichever op set the scope has chosen.
    """

    def __init__(self, scope: Scope, author: OpSet | None = None) -> None:
        self._scope, self._author = scope, author

    def __enter__(self) -> None:
        self._tokens = TRACING.set(self._scope), IMPLEMENTING.set(self._author)

    def __exit__(self, *exception: object) -> None:
        TRACING.reset(self._tokens[0])
        IMPLEMENTING.reset(self._tokens[1])


def unique_function_name(name: str) -> str:
    """`name` with an ending that no other function has, here or in a file that is loaded."""
    return f"{name}_{_PROCESS}{next(_serial)}"


class FunctionGraph(Graph):
    """The body of a function. An operand of `outer` that it uses becomes an extra input."""

    def __init__(self, outer: Environment | None = None) -> None:
        super().__init__(operators=outer.operators if outer else None)
        self.outer = outer
        self.captures: dict[Operand[Any], Operand[Any]] = {}
        """For each captured operand of `outer`, the placeholder that stands for it here."""
        self.awaited: list[Operation] = []
        """Operations outside that the body's ops depend on. The caller must wait for them."""
        self._adopted: dict[Tensor, Tensor] = {}

    def adopt(self, operand: Operand[Any]) -> Tensor:
        if operand._tensor.graph is self or self.outer is None:
            return super().adopt(operand)
        if operand._tensor not in self._adopted:
            outside = self.outer.adopt(operand)
            if outside not in self._adopted:
                inside = self.scope.placeholder(*outside.type, name="captured")
                # Shape rules may see through it, as its value is the same on every call.
                inside._tensor.source = outside
                self.captures[self.outer.output_for(outside)] = inside
                self._adopted[outside] = inside._tensor
            self._adopted[operand._tensor] = self._adopted[outside]
        return self._adopted[operand._tensor]

    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        if op.env is self or self.outer is None:
            return super().adopt_control(op)
        self.awaited += self.outer.adopt_control(op)
        return ()

    def capture(self, operand: Operand[Any]) -> Operand[Any]:
        """`operand` as an operand of this graph."""
        return self.output_for(self.adopt(operand))

    def inline(
        self,
        scope: Scope,
        outputs: Sequence[Operand[Any] | None],
        arguments: Mapping[Operand[Any], Operand[Any]],
    ) -> list[Any]:
        """Create in `scope` only the ops that `outputs` need, given operands for placeholders."""
        present = [None if output is None else self.capture(output) for output in outputs]
        given = {inside: outside for outside, inside in self.captures.items()} | dict(arguments)
        ops = needed_operations(output._tensor for output in present if output is not None)
        copies = replay(scope, ops, given)
        return [None if output is None else copies[output] for output in present]

    def release(self) -> None:
        """Let go of the captured values now. A graph has cycles, so it is itself freed late."""
        for inside in self.captures.values():
            del inside._tensor.source
            inside._tensor.known = None
        self.captures, self._adopted = {}, {}

    def finish(
        self, name: str, inputs: Sequence[Operand[Any]], outputs: Sequence[Operand[Any]]
    ) -> Function:
        """The function, under a unique name. All of its stateful ops run on every call."""
        effects = [op for op in self.operations() if op.signature.has_state]
        return Function(unique_function_name(name), self, inputs, outputs, effects)


def trace(
    body: Callable[..., Any],
    input_types: Iterable[tuple[DType, Shape]] = (),
    *,
    name: str = "function",
) -> Function:
    """The function that `body(scope, *inputs)` builds, as the value for a `func` attr.

    `body` returns an operand or a sequence of them, and uses no operand from outside.
    """
    graph = FunctionGraph()
    inputs = [graph.scope.placeholder(dtype, shape, name="input") for dtype, shape in input_types]
    with operators_in(graph.scope):
        result = body(graph.scope, *inputs)
    results = () if result is None else [result] if isinstance(result, Operand) else result
    return graph.finish(name, inputs, [as_operand(graph.scope, item) for item in results])


def as_operand(scope: Scope, value: Any, dtype: DType | None = None) -> Operand[Any]:
    """An operand, array or literal as an operand of the scope's own environment."""
    if isinstance(value, Operand):
        return scope.env.output_for(scope.env.adopt(value))
    return scope.constant(value) if dtype is None else scope.constant(value, dtype)


def copy_operation(
    scope: Scope, op: Operation, inputs: Sequence[Operand[Any]], name: str | None = None
) -> Operation:
    """Create `op` again in `scope`, with other flat inputs."""
    outputs = op.output_tensors
    if op.op_type is CONST:
        return scope.env.add_constant(scope, Tensor(outputs[0].type, op.attrs["value"]), name)
    return repeat_operation(scope, op, regroup(op.signature.layout, inputs), name)


def replay(
    scope: Scope, ops: Iterable[Operation], given: Mapping[Operand[Any], Operand[Any]]
) -> dict[Operand[Any], Operand[Any]]:
    """Copy `ops`, in order, into `scope`. The result maps each old output to its copy."""
    copies = dict(given)
    copied: dict[Operation, Operation] = {}
    for op in ops:
        if op.op_type is PLACEHOLDER:
            continue
        controls = [copied[control] for control in op.control_inputs if control in copied]
        place = scope.with_control_dependencies(controls) if controls else scope
        place = place.with_device(op.device) if op.device else place
        inputs = [copies[Output(tensor.op, tensor)] for tensor in op.input_tensors]
        copied[op] = copy_operation(place, op, inputs, op.name)
        for old, new in zip(op.outputs, copied[op].outputs, strict=True):
            copies.setdefault(old, new)
    return copies

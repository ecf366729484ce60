"""Graphs: ops that are recorded now and run later by a `Session`."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from opwright.building.constants import constant_signature
from opwright.building.environment import Environment, Operators
from opwright.building.function import Function
from opwright.building.operand import Operand, Output
from opwright.building.operation import Operation
from opwright.building.scope import Scope, checked_name
from opwright.building.tensor import Tensor
from opwright.checking.signature import Signature
from opwright.errors import ArgumentError, NotFoundError, did_you_mean

__opwright_plumbing__ = True

_NOTEBOOK_BOXES = 150


class Graph(Environment):
    """A dataflow graph. Operations are only ever added, each after its inputs."""

    graph: Graph

    def __init__(self, *, operators: Operators = None) -> None:
        super().__init__(operators=operators)
        self.graph = self
        self.functions: dict[str, Function] = {}
        """The function library: what `func` attrs can name, and all that they hold."""
        self.reserved_names: set[str] = set()
        """Names that no new operation gets, though none has them."""
        self._operations: dict[str, Operation] = {}
        self._name_counts: dict[str, int] = {}
        self._prefix_counts: dict[str, int] = {}
        self._lock = threading.RLock()

    def __repr__(self) -> str:
        return f"<Graph of {len(self._operations)} operations>"

    def _repr_svg_(self) -> str:
        """How Jupyter shows a graph."""
        from opwright.drawing import draw

        return draw(self, max_boxes=_NOTEBOOK_BOXES)

    def __contains__(self, name: str) -> bool:
        """Whether an operation has this name."""
        return name in self._operations

    def operations(self) -> Iterator[Operation]:
        """All operations, in the order of their creation."""
        return iter(list(self._operations.values()))

    def operation(self, name: str) -> Operation:
        if name not in self._operations:
            hint = (
                did_you_mean(str(name), self._operations) if len(self._operations) < 10_000 else ""
            )
            raise NotFoundError(f'the graph has no operation "{name}".{hint}')
        return self._operations[name]

    def output(self, name: str) -> Output[Any]:
        """The output called `"operation:index"`. Without an index, it is the first."""
        op_name, colon, index = str(name).partition(":")
        op = self.operation(op_name)
        position = int(index) if index.isdecimal() else -1 if colon else 0
        if not 0 <= position < len(op.output_tensors):
            count = len(op.output_tensors)
            raise NotFoundError(f'"{name}" is not an output: {op.type} {op_name!r} has {count}.')
        return Output(op, op.output_tensors[position])

    def add(
        self, scope: Scope, signature: Signature, inputs: Sequence[Tensor], name: str | None
    ) -> Operation:
        if name is not None:
            checked_name(name)
        for tensor in inputs:
            if tensor.graph is None:
                self.add_constant(Scope(self, scope.prefix, None, scope.device), tensor)
        for function in signature.functions:
            self.functions.setdefault(function.name, function)
        types = signature.output_types
        outputs = [Tensor(types[0])] if len(types) == 1 else list(map(Tensor, types))
        return self._append(scope, signature, inputs, outputs, name)

    def add_constant(self, scope: Scope, tensor: Tensor, name: str | None = None) -> Operation:
        if name is not None:
            checked_name(name)
        return self._append(scope, constant_signature(tensor), (), (tensor,), name)

    def _append(
        self,
        scope: Scope,
        signature: Signature,
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor],
        name: str | None,
    ) -> Operation:
        operations = self._operations
        wanted = unique = scope.requested_name(signature.op_type, name)
        with self._lock:
            while unique in operations or unique in self.reserved_names:
                count = self._name_counts[wanted] = self._name_counts.get(wanted, 0) + 1
                unique = f"{wanted}_{count}"
            op = Operation(scope, unique, signature, inputs, outputs)
            op.position = len(operations)
            operations[unique] = op
        for tensor in outputs:
            tensor.join(self, op)
        # The first frame outside the core and the generated code is the line to report.
        frame = sys._getframe(3)
        while "__opwright_plumbing__" in frame.f_globals and frame.f_back:
            frame = frame.f_back
        op._site = frame.f_code, frame.f_lasti
        return op

    def unique_prefix(self, prefix: str) -> str:
        with self._lock:
            unique = prefix
            while unique in self._prefix_counts:
                self._prefix_counts[prefix] += 1
                unique = f"{prefix}_{self._prefix_counts[prefix]}"
            self._prefix_counts[unique] = 0
        return unique

    def output_for(self, tensor: Tensor) -> Output[Any]:
        return Output(tensor.op, tensor)

    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        if op.env is not self:
            raise ArgumentError(f"the control dependency {op!r} is not part of this graph.")
        return [op]


def needed_operations(
    tensors: Iterable[Tensor], targets: Iterable[Operation] = (), given: Iterable[Tensor] = ()
) -> list[Operation]:
    """What must run, in order, for `tensors` and `targets` when `given` have values already."""
    known = set(given)
    pending = [*(tensor.op for tensor in tensors if tensor not in known), *targets]
    needed: set[Operation] = set()
    while pending:
        op = pending.pop()
        if op not in needed:
            needed.add(op)
            pending += [tensor.op for tensor in op.input_tensors if tensor not in known]
            pending += op.control_inputs
    # A placeholder that is fed has nothing left to do, even as a control input.
    needed -= {tensor.op for tensor in known if not (tensor.op.input_tensors or _acts(tensor.op))}
    return sorted(needed, key=lambda op: op.position)


def operations_for(
    outputs: Iterable[Operand[Any]], fed: Iterable[Operand[Any]] = ()
) -> list[Operation]:
    """What a run computes, in order, to fetch `outputs` when it has values for `fed`."""
    return needed_operations([y._tensor for y in outputs], (), [x._tensor for x in fed])


def _acts(op: Operation) -> bool:
    return len(op.output_tensors) > 1 or op.signature.has_state

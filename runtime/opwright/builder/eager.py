"""Eager mode: each op runs as it is created."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from opwright.builder.graph import Graph
from opwright.builder.operators import apply_operator
from opwright.builder.scope import Environment, Scope, checked_name
from opwright.dtypes import Array, DType, dtype_kind
from opwright.errors import ArgumentError, KernelError, OpwrightError
from opwright.inference.results import checked_results
from opwright.ir.call import Call, OpType, Rule, Types
from opwright.ir.nodes import Function, Operand, Operation, Output, Tensor, Tensors
from opwright.quiet import quietly

RECORDINGS: ContextVar[tuple[list[Operation], ...]] = ContextVar("recordings", default=())
"""One list for each open tape, to which finished operations are appended."""


def is_recording() -> bool:
    """Whether a `Tape` is open."""
    return bool(RECORDINGS.get())


class EagerMode(Environment):
    """All of `Eager` but its state, and its way to run functions, which an engine supplies."""

    graph = None
    apply_operator = apply_operator

    @abstractmethod
    def _bind(self, call: Call[Function]) -> Rule:
        """What runs a call that needs more than its kernel."""

    def add(self, scope: Scope, call: Call, inputs: Tensors, name: str | None) -> Operation:
        if name is not None:
            checked_name(name)
        kernel = call.kernel
        if kernel is None or call.takes_context:
            kernel = self._bind(call)
        try:
            # Spelt out for one and two inputs, where it saves a tenth of the whole call.
            if len(inputs) == 1:
                result = quietly().run(kernel, inputs[0].value)
            elif len(inputs) == 2:
                result = quietly().run(kernel, inputs[0].value, inputs[1].value)
            else:
                result = quietly().run(kernel, *[tensor.value for tensor in inputs])
        except OpwrightError:
            raise
        except Exception as error:
            raise KernelError(f"{type(error).__name__}: {error}") from error
        outputs: list[Tensor] = []
        for array in checked_results(call, result):
            outputs.append(Tensor((call.output_types[len(outputs)][0], array.shape), array))
        op = Operation(scope, name, call, inputs, outputs)
        for recording in RECORDINGS.get():
            recording.append(op)
        return op

    def _append(
        self, scope: Scope, call: Call, inputs: Tensors, outputs: Tensors, name: str | None
    ) -> Operation:
        return Operation(scope, name, call, inputs, outputs)

    def output_for(self, tensor: Tensor) -> Output[Any]:
        # Eager tensors forget where they came from, so here each is a constant.
        return Output(self.add_constant(self.scope, tensor), tensor)

    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        if op.env.graph is not None:
            raise ArgumentError(f"the control dependency {op!r} is part of a graph, not eager.")
        return ()

    def trace(
        self, body: Rule, types: Types, name: str, author: OpType | str | None = None
    ) -> Function:
        return Graph(operators=self.operators).trace(body, types, name, author)

    def pickled(self, operand: Operand[Any]) -> tuple[Any, ...]:
        if dtype_kind(operand.dtype) == "opaque":
            return super().pickled(operand)
        operators = self.operators and self.operators.package
        return _unpickled, (type(self), operators, operand.numpy(), operand.dtype)


def _unpickled(mode: type[EagerMode], operators: str | None, value: Array, dtype: DType) -> Any:
    return mode(operators=operators).scope.constant(value, dtype)

"""Eager mode: each op runs as it is created."""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from numpy import ndarray

from opwright.building.constants import constant_signature
from opwright.building.environment import Environment, Operators
from opwright.building.function import Function
from opwright.building.operand import Output
from opwright.building.operation import Operation
from opwright.building.scope import Scope, checked_name
from opwright.building.tensor import Tensor
from opwright.checking.signature import Signature
from opwright.errors import ArgumentError, KernelError, OpwrightError
from opwright.running.context import Context, State
from opwright.running.quiet import quietly

RECORDINGS: ContextVar[tuple[list[Operation], ...]] = ContextVar("recordings", default=())
"""One list for each open tape, to which finished operations are appended."""


class Eager(Environment):
    """An environment that computes at once. Its operands can be used with any other `Eager`."""

    graph = None

    def __init__(self, *, operators: Operators = None) -> None:
        super().__init__(operators=operators)
        self.functions: dict[str, Function] = {}
        """What `func` attrs can name."""
        self._context = Context(State(self.functions, keeps_plans=False), None)

    def __repr__(self) -> str:
        return "<Eager>"

    def add(
        self, scope: Scope, signature: Signature, inputs: Sequence[Tensor], name: str | None
    ) -> Operation:
        if name is not None:
            checked_name(name)
        kernel = signature.kernel or signature.bind(self._context)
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
        types = signature.output_types
        is_sole = type(result) is ndarray and result.dtype is signature.sole_storage
        if is_sole and result.shape == types[0][1]:
            outputs = [Tensor(types[0], result)]
        else:
            pairs = zip(types, signature.conform(result), strict=True)
            outputs = [Tensor((dtype, array.shape), array) for (dtype, _), array in pairs]
        op = Operation(scope, name, signature, inputs, outputs)
        for recording in RECORDINGS.get():
            recording.append(op)
        return op

    def add_constant(self, scope: Scope, tensor: Tensor, name: str | None = None) -> Operation:
        name = name and checked_name(name)
        return Operation(scope, name, constant_signature(tensor), (), (tensor,))

    def output_for(self, tensor: Tensor) -> Output[Any]:
        # Eager tensors forget where they came from, so here each is a constant.
        return Output(self.add_constant(self.scope, tensor), tensor)

    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        if op.env.graph is not None:
            raise ArgumentError(f"the control dependency {op!r} is part of a graph, not eager.")
        return ()

"""Graphs: ops that are recorded now and run later by a `Session`, and the bodies of functions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from opwright import drawing
from opwright.builder.ambient import AMBIENT, operators_in, user_site
from opwright.builder.arguments import as_operand
from opwright.builder.operators import apply_operator
from opwright.builder.scope import Environment, Operators, Scope, checked_name
from opwright.dtypes import DType
from opwright.errors import ArgumentError, DTypeError, NotFoundError, did_you_mean
from opwright.ir.call import Call, OpType, Rule, TensorType, Types
from opwright.ir.names import UniqueNames, unique_function_name
from opwright.ir.nodes import Function, Operand, Operation, Output, Tensor, Tensors
from opwright.shapes import Shape

__opwright_plumbing__ = True

_NOTEBOOK_BOXES = 150


class Graph(Environment):
    """A dataflow graph. Operations are only ever added, each after its inputs."""

    graph: Graph
    apply_operator = apply_operator

    def __init__(self, *, operators: Operators = None) -> None:
        super().__init__(operators=operators)
        self.graph = self
        self.names = UniqueNames()
        """The names of its operations, and any others that none may get."""
        self._prefixes = UniqueNames()
        self._operations: dict[str, Operation] = {}
        self._positions = itertools.count()

    def __repr__(self) -> str:
        return f"<Graph of {len(self._operations)} operations>"

    def _repr_svg_(self) -> str:
        """How Jupyter shows a graph."""
        return drawing.draw(self, max_boxes=_NOTEBOOK_BOXES)

    def __contains__(self, name: str) -> bool:
        """Whether an operation has this name."""
        return name in self._operations

    def operations(self) -> Iterator[Operation]:
        """All operations, in the order of their creation."""
        return iter(list(self._operations.values()))

    def operation(self, name: str) -> Operation:
        if name not in self._operations:
            names = self._operations if len(self._operations) < 10_000 else ()
            hint = did_you_mean(str(name), names)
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

    def add(self, scope: Scope, call: Call, inputs: Tensors, name: str | None) -> Operation:
        if name is not None:
            checked_name(name)
        for tensor in inputs:
            if tensor.graph is None:
                self.add_constant(Scope(self, scope.prefix, None, scope.device), tensor)
        for function in call.functions:
            self.functions.setdefault(function.name, function)
        types = call.output_types
        outputs = [Tensor(types[0])] if len(types) == 1 else list(map(Tensor, types))
        return self._append(scope, call, inputs, outputs, name)

    def _append(
        self, scope: Scope, call: Call, inputs: Tensors, outputs: Tensors, name: str | None
    ) -> Operation:
        name = self.names.claim(scope.requested_name(call.op_type, name))
        op = Operation(scope, name, call, inputs, outputs)
        op.join(next(self._positions), user_site(4))
        self._operations[name] = op
        return op

    def unique_prefix(self, prefix: str) -> str:
        return self._prefixes.claim(prefix)

    def output_for(self, tensor: Tensor) -> Output[Any]:
        return Output(tensor.op, tensor)

    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        if op.env is not self:
            raise ArgumentError(f"the control dependency {op!r} is not part of this graph.")
        return [op]

    def trace(
        self, body: Rule, types: Types, name: str, author: OpType | str | None = None
    ) -> Function:
        graph = FunctionGraph()
        graph.operators = self.operators
        inputs = [graph.parameter(*each) for each in types]
        with operators_in(graph.scope, author or AMBIENT.get().author):
            result = call_body("it", body, graph.scope, *inputs)
        is_several = isinstance(result, Iterable) and not hasattr(result, "__array__")
        results = result if is_several else () if result is None else [result]
        outputs = [as_operand(graph.scope, item) for item in results]
        return Function(unique_function_name(name), graph, inputs, outputs, graph.effects)


class FunctionGraph(Graph):
    """The body of a function. An operand of `outer` that it uses becomes an extra input.

    Args:
        ordered: Whether each stateful op waits for the one before it. The NumPy engine keeps that
            order anyway, but other engines follow only the edges.
    """

    def __init__(self, outer: Environment | None = None, *, ordered: bool = True) -> None:
        super().__init__(operators=outer.operators if outer else None)
        self.outer, self._is_ordered = outer, ordered
        self.captures: dict[Operand[Any], Operand[Any]] = {}
        """For each captured operand of `outer`, the placeholder that stands for it here."""
        self.awaited: list[Operation] = []
        """Operations outside that the body's ops depend on. The caller must wait for them."""
        self.effects: list[Operation] = []
        """Its stateful operations."""

    def add(self, scope: Scope, call: Call, inputs: Tensors, name: str | None) -> Operation:
        if not call.has_state:
            return super().add(scope, call, inputs, name)
        if self._is_ordered:
            scope = scope.with_control_dependencies(self.effects[-1:])
        self.effects.append(super().add(scope, call, inputs, name))
        return self.effects[-1]

    def parameter(
        self, dtype: DType, shape: Shape, always: Operand[Any] | None = None, name: str = "input"
    ) -> Operand[Any]:
        """A placeholder. Shape rules see through one that is `always` the same operand."""
        inside: Operand[Any] = self.scope.placeholder(dtype, shape, name=name)
        if always is not None:
            inside._tensor.source = always._tensor
        return inside

    def adopt(self, operand: Operand[Any]) -> Operand[Any]:
        if operand._tensor.graph is self:
            return operand
        if self.outer is None:
            raise ArgumentError(
                f"{operand!r} comes from outside the function, which can use only its arguments. "
                "Create it inside, or pass an array."
            )
        outside = self.outer.adopt(operand)
        if (inside := self.captures.get(outside)) is None:
            inside = self.parameter(outside.dtype, outside.shape, outside, "captured")
            self.captures[outside] = inside
        return inside

    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        if op.env is self or self.outer is None:
            return super().adopt_control(op)
        self.awaited += self.outer.adopt_control(op)
        return ()


def trace(
    body: Callable[..., Any], input_types: Iterable[TensorType] = (), *, name: str = "function"
) -> Function:
    """The function that `body(scope, *inputs)` builds, as the value for a `func` attr.

    `body` returns an operand or a sequence of them, and uses no operand from outside.
    """
    return Graph().trace(body, list(input_types), name)


def call_body(label: str, body: Any, scope: Scope, /, *args: Any, **kwargs: Any) -> Any:
    """`body(scope, *args, **kwargs)`, with a plain error if it cannot be called that way."""
    try:
        return body(scope, *args, **kwargs)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # the call began, so this is the function's own error
        call = "f(scope, ...)" if args or kwargs else "f(scope)"
        raise DTypeError(f"{label} must be callable as {call}: {error}.") from None

"""One call of an op, which can be made in any scope and printed as Python."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from opwright import Array, DType, Eager, Graph, Operand, Operation, OpType, Scope, create_operation
from opwright.dtypes import dtype_name
from opwright.shapes import Shape
from opwright.spec.dtypes import DTYPES
from opwright_gen.model import Op
from opwright_gen.names import OpNames, class_name
from opwright_gen.source import Brackets, lay_out


class Given(NamedTuple):
    """The value of one input, or of one item of a list input."""

    label: str
    array: Array
    dtype: DType


@dataclass(frozen=True)
class Call:
    """An input is a `Given`, a function of a scope that makes an operand, a list, or `None`."""

    op: Op
    op_type: OpType
    inputs: list[Any]
    attrs: dict[str, Any]
    without_gradient: frozenset[str] = field(default_factory=frozenset)
    graph_only: bool = False

    def tensors(self) -> Iterator[Given]:
        for value in self.inputs:
            items = value if isinstance(value, list) else [value]
            yield from (item for item in items if isinstance(item, Given))

    def create(self, scope: Scope, operand_for: Callable[[Given], Operand[Any]]) -> Operation:
        def convert(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(convert, value))
            if isinstance(value, Given):
                return operand_for(value)
            return None if value is None else value(scope)

        return create_operation(scope, self.op_type, list(map(convert, self.inputs)), self.attrs)

    def in_eager(self) -> tuple[Operation, dict[str, Operand[Any]]]:
        """The finished operation, and its inputs by label."""
        scope = Eager(operators=operators_of(self.op_type)).scope
        operands = {t.label: scope.constant(t.array, t.dtype) for t in self.tensors()}
        return self.create(scope, lambda tensor: operands[tensor.label]), operands

    def in_graph(self, shape_of: Callable[[Array], Shape] | None) -> Built:
        """The call on placeholders of these static shapes or, without any, on constants."""
        graph = Graph(operators=operators_of(self.op_type))
        scope = graph.scope
        operands = {
            label: scope.placeholder(dtype, shape_of(array))
            if shape_of
            else scope.constant(array, dtype)
            for label, array, dtype in self.tensors()
        }
        feeds = {operands[t.label]: t.array for t in self.tensors()} if shape_of else {}
        return Built(graph, self.create(scope, lambda t: operands[t.label]), operands, feeds)

    def __str__(self) -> str:
        values = {arg.name: value for arg, value in zip(self.op.inputs, self.inputs, strict=True)}
        values |= self.attrs
        arguments = [
            f"{name}={_source(values.pop(part.name))}"
            for name, part in OpNames(self.op).parameters
            if part.name in values
        ]
        name, module = class_name(self.op), ".".join([self.op_type.op_set.package, *self.op.group])
        call = lay_out(Brackets(f"{name}.create(", ["scope", *arguments]), 0, 90)
        imports = f"import numpy as np, opwright\nfrom {module} import {name}"
        return f"{imports}\nscope = opwright.Eager().scope\n{call}"


class Built(NamedTuple):
    graph: Graph
    op: Operation
    operands: dict[str, Operand[Any]]
    feeds: dict[Operand[Any], Array]


def operators_of(op_type: OpType) -> Any:
    """An op set that backs operators is tested with its own; any other with the default."""
    return op_type.op_set if op_type.op_set.operators else None


def _source(value: Any) -> str:
    if isinstance(value, Given):
        array = _array_source(value.array, value.dtype)
        is_stored_as_itself = value.array.dtype.type is value.dtype or value.array.dtype.hasobject
        return array if is_stored_as_itself else f"scope.constant({array}, {_source(value.dtype)})"
    if isinstance(value, np.ndarray):
        return _array_source(value, value.dtype.type)
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, type):
        info = DTYPES[dtype_name(value)]
        return f"{'np' if info.provider == 'numpy' else 'opwright.dtypes'}.{info.python_name}"
    return "..." if callable(value) else repr(value)


def _array_source(array: Array, dtype: DType) -> str:
    storage = "object" if array.dtype.hasobject else _source(dtype)
    if array.size == 0:
        return f"np.zeros({array.shape}, {storage})"
    text = np.array2string(array, separator=", ", threshold=10**9, floatmode="unique")
    if not array.dtype.hasobject:
        text = re.sub(r"\b(nan|inf)\b", r"np.\1", text)
    one_line = re.sub(r" *\n\s*", " ", text)
    return f"np.array({one_line}, {storage})"

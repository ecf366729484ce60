"""Merges common subexpressions."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from opwright.inference.attrs import comparable
from opwright.inference.static import value_key
from opwright.ir.call import Call
from opwright.ir.nodes import Operation, Tensor
from opwright.registry.core_ops import CONST
from opwright.spec import UNSET


class CommonSubexpressions:
    def __init__(self) -> None:
        self._first: dict[Hashable, Operation] = {}
        self._attrs: dict[Call, Hashable] = {}

    def __call__(self, op: Operation) -> Sequence[Tensor] | None:
        call = op.call
        if call.op_type is CONST:
            tensor = op.output_tensors[0]
            key: tuple[object, ...] = (tensor.type, value_key(tensor))
            if key[1] is UNSET or tensor.value.dtype.hasobject:
                return None
        else:
            if call not in self._attrs:
                self._attrs[call] = comparable(tuple(call.attrs.values()))
            key = (call.op_type, self._attrs[call], call.layout, *op.input_tensors)
        first = self._first.setdefault(key, op)
        return None if first is op else first.output_tensors

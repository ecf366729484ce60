"""Computes once what a graph computes twice."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from opwright.building.operation import Operation
from opwright.building.tensor import Tensor
from opwright.checking.static import value_key
from opwright.spec import UNSET


class Repeats:
    def __init__(self) -> None:
        self._first: dict[Hashable, Operation] = {}

    def __call__(self, op: Operation) -> Sequence[Tensor] | None:
        key: tuple[object, ...] = (op.signature.settings, op.signature.layout, *op.input_tensors)
        if op.is_constant:
            tensor = op.output_tensors[0]
            key = (tensor.type, value_key(tensor))
            if key[1] is UNSET or tensor.value.dtype.hasobject:
                return None
        first = self._first.setdefault(key, op)
        return None if first is op else first.output_tensors

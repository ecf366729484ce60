"""The core's record of one value. Users see it through an `Operand`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from opwright.dtypes import Array, DType
from opwright.shapes import Shape
from opwright.spec import UNSET, Unset

if TYPE_CHECKING:
    from opwright.building.graph import Graph
    from opwright.building.operation import Operation

TensorType: TypeAlias = tuple[DType, Shape]

SINGLE: Final = -1
Layout: TypeAlias = tuple[int | None, ...]
"""How a flat run of tensors maps onto arguments: `SINGLE`, a list's length, or `None` if absent."""


class Tensor:
    """A value's type and its source. Two operands are equal when they share a `Tensor`.

    An eager tensor does not point back at its operation. If it did, each result would keep the
    whole computation before it alive.
    """

    __slots__ = ("graph", "known", "op", "source", "type", "value")

    op: Operation
    """Only set in a graph."""
    known: Array | Unset | None
    """Only set in a graph: what shape rules were told about the value, once one has asked."""

    source: Tensor
    """Only set on a placeholder that stands, in a function, for this tensor from outside."""

    def __init__(self, type: TensorType, value: Any = None) -> None:
        self.type = type
        self.value: Any = value
        self.graph: Graph | None = None

    def join(self, graph: Graph, op: Operation) -> None:
        self.graph = graph
        self.op = op
        self.known = UNSET


def tensor_count(length: int | None) -> int:
    """How many tensors one item of a layout stands for."""
    return 1 if length == SINGLE else length or 0


def regroup(layout: Layout, flat: Sequence[Any], collect: Any = tuple) -> list[Any]:
    """One item for each argument: a value, a collection of values, or `None`."""
    groups: list[Any] = []
    start = 0
    for length in layout:
        if length is None:
            groups.append(None)
        elif length == SINGLE:
            groups.append(flat[start])
            start += 1
        else:
            groups.append(collect(flat[start : start + length]))
            start += length
    return groups

"""Finds the op that a node names."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import TypeAlias

from opwright.dtypes import DType
from opwright.formats.nodes import Node
from opwright.ir.call import OpType
from opwright.registry.core_ops import CORE
from opwright.registry.op_set import OpSet, op_set_of
from opwright.spec import OpDef

OpSets: TypeAlias = Iterable[ModuleType | str | OpSet]


class OpCatalog:
    """The ops that a file may use: those of `op_sets`, in order, and then the core's.

    A package that a file names is only ever compared with these, never imported.
    """

    def __init__(self, op_sets: OpSets = ()) -> None:
        self._op_sets = [*map(op_set_of, op_sets), CORE]

    def find(self, node: Node) -> OpType | None:
        for op_set in self._op_sets:
            if node.op in op_set and node.op_set in (None, op_set.package):
                return op_set.op_type(node.op)
        return None

    def definition(self, node: Node) -> OpDef | None:
        """What is known of the node's op. A format may add the ops that its files declare."""
        op_type = self.find(node)
        return op_type.definition if op_type else None

    def likely_dtypes(self, node: Node) -> list[DType]:
        """What the file suggests for the outputs of a node whose op cannot be asked."""
        return []

    def why_unknown(self, node: Node) -> str:
        if node.op_set in (None, *(op_set.package for op_set in self._op_sets)):
            return "this op is not supported."
        return f"its op belongs to {node.op_set!r}. Name that package in op_sets when loading."

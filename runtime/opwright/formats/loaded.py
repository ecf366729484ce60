"""A graph that remembers the nodes it came from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from opwright.builder.graph import Graph
from opwright.builder.scope import Operators
from opwright.errors import NotFoundError
from opwright.formats.nodes import Node
from opwright.ir.nodes import Operation


class LoadedGraph(Graph):
    """A graph that was read from a file. Saving it in the same format loses nothing."""

    def __init__(
        self, nodes: Mapping[str, Node], source: Any = None, *, operators: Operators = None
    ) -> None:
        super().__init__(operators=operators)
        self.nodes = nodes
        """The nodes as the file has them."""
        self.source = source
        """The format's own record of the rest of the file."""
        self.made_up: set[str] = set()
        """The operations that loading added."""
        self.rewritten: set[str] = set()
        """The operations that no longer do what the file's nodes of their names say."""

    def operation(self, name: str) -> Operation:
        if name in self.nodes and name not in self:
            raise NotFoundError(
                f"{self.nodes[name].op} {name!r} is inside a loop or a branch, so it has no "
                "operation of its own. Use the node through which its value leaves."
            )
        return super().operation(name)

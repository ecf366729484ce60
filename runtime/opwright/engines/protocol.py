"""Engines: what a `Session` runs its graph on."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

from opwright.builder.graph import Graph
from opwright.dtypes import Array
from opwright.ir.nodes import Operation, Output

Runner: TypeAlias = Callable[[Sequence[Array]], Sequence[Array]]
"""Takes checked, read-only arrays for the feeds, and gives arrays for the fetches."""


class Executor(Protocol):
    """One session's use of an engine. It holds the session's state, such as variables."""

    def prepare(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> Runner:
        """Get ready for one kind of run. The graph may have grown since the last call."""

    def close(self) -> None:
        """Let go of the state."""


class Engine(Protocol):
    def open(self, graph: Graph) -> Executor: ...

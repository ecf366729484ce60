"""Engines: what a `Session` runs its graph on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

from opwright.context import State
from opwright.dtypes import Array
from opwright.graph import Graph
from opwright.operand import Output
from opwright.operation import Operation
from opwright.plan import Plan
from opwright.quiet import quietly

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


class NumPyEngine:
    """Runs graphs with the op sets' registered kernels. It is the default."""

    def open(self, graph: Graph) -> Executor:
        return _NumPyExecutor(graph)


class _NumPyExecutor:
    def __init__(self, graph: Graph) -> None:
        self._state = State(graph.functions)

    def prepare(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> Runner:
        fed, fetched = ([operand._tensor for operand in group] for group in (feeds, fetches))
        plan = Plan(self._state, fed, fetched, targets)
        return lambda arrays: quietly().run(plan, arrays)

    def close(self) -> None:
        self._state.resources.clear()

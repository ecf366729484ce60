"""Engines: what a `Session` runs its graph on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

from opwright.building.graph import Graph
from opwright.building.operand import Output
from opwright.building.operation import Operation
from opwright.dtypes import Array
from opwright.running.context import State
from opwright.running.plan import Request
from opwright.running.profiling import RECORDING
from opwright.running.quiet import quietly
from opwright.running.runner import PlanRunner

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
    """Runs graphs with the op sets' registered kernels. It is the default.

    Args:
        optimise: With `False`, every operation runs as it was written.
    """

    def __init__(self, *, optimise: bool = True) -> None:
        self._optimise = optimise

    def open(self, graph: Graph) -> Executor:
        return _NumPyExecutor(State(graph.functions, optimises=self._optimise))


class _NumPyExecutor:
    def __init__(self, state: State) -> None:
        self._state = state

    def prepare(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> Runner:
        fed, fetched = ([operand._tensor for operand in group] for group in (feeds, fetches))
        runner = PlanRunner(self._state, Request(fed, fetched, targets)).run

        def run(arrays: Sequence[Array]) -> Sequence[Array]:
            context = quietly()
            if profile := RECORDING.get():
                context.run(RECORDING.set, profile)
            return context.run(runner, arrays)

        return run

    def close(self) -> None:
        self._state.clear()

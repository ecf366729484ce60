"""The default engine, which runs the op sets' registered kernels, and eager mode on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright.builder.eager import EagerMode
from opwright.builder.graph import Graph
from opwright.builder.scope import Operators
from opwright.engines.context import Context, State
from opwright.engines.protocol import Executor, Runner
from opwright.engines.runner import PlanRunner
from opwright.ir.call import Call, Rule
from opwright.ir.nodes import Function, Operation, Output
from opwright.ir.traversal import Request
from opwright.quiet import quietly


class NumPyEngine:
    """Runs graphs with the op sets' registered kernels.

    Args:
        optimise: With `False`, every operation runs as it was written.
    """

    def __init__(self, *, optimise: bool = True) -> None:
        self._optimise = optimise

    def open(self, graph: Graph) -> Executor:
        return _NumPyExecutor(State(graph.functions, PlanRunner, optimises=self._optimise))


class _NumPyExecutor:
    def __init__(self, state: State) -> None:
        self._state = state

    def prepare(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> Runner:
        run = PlanRunner(self._state, Request.of(feeds, fetches, targets)).run
        return lambda arrays: quietly().run(run, arrays)

    def close(self) -> None:
        self._state.clear()


class Eager(EagerMode):
    """An environment that computes at once. Its operands can be used with any other `Eager`."""

    def __init__(self, *, operators: Operators = None) -> None:
        super().__init__(operators=operators)
        self._context = Context(State(self.functions, PlanRunner, keeps_plans=False), None)

    def __repr__(self) -> str:
        return "<Eager>"

    def _bind(self, call: Call[Function]) -> Rule:
        return self._context.bind(call)

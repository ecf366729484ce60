"""The state that outlives one run, and a kernel's access to it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TypeAlias, TypeVar

import numpy as np

from opwright.building.function import Function
from opwright.building.tensor import TensorType
from opwright.dtypes import Array
from opwright.errors import NotFoundError

R = TypeVar("R")
Callee: TypeAlias = Callable[[Sequence[Array]], list[Array]]

_EXPANSIONS_KEPT = 512


class State:
    """What one `Session` or `Eager` remembers.

    Args:
        keeps_plans: Eager mode meets new functions without end, so it leaves each plan with its
            function, and both are freed together.
    """

    def __init__(
        self, library: Mapping[str, Function], *, keeps_plans: bool = True, optimises: bool = True
    ) -> None:
        self.library = library
        self.keeps_plans = keeps_plans
        self.optimises = optimises
        self.resources: dict[Hashable, Any] = {}
        self.lock = threading.RLock()
        self._plans: dict[Function, Callee] = {}
        self._expansions: dict[tuple[Function, str | None], Callee] = {}

    def plan(self, function: Function) -> Callee:
        if self.keeps_plans:
            return self._plans.get(function) or self._plans.setdefault(
                function, self._new(function, f"{function.name}/")
            )
        last = function.last_plan
        if last is None or last[0] is not self:
            last = function.last_plan = self, self._new(function, f"{function.name}/")
        return last[1]

    def expansion_plan(self, expansion: Function, prefix: str | None) -> Callee:
        """What runs a composite, with `prefix` before the names by which its ops keep state.

        The plan is never left with the expansion, which is cached for longer than this lives.
        """
        if len(self._expansions) > _EXPANSIONS_KEPT:
            self._expansions = {}
        key = expansion, prefix
        return self._expansions.get(key) or self._expansions.setdefault(key, self._new(*key))

    def clear(self) -> None:
        self.resources.clear()
        self._plans, self._expansions = {}, {}

    def _new(self, function: Function, prefix: str | None) -> Callee:
        from opwright.running.plan import Request
        from opwright.running.runner import PlanRunner

        return PlanRunner(self, Request.of(function), function, prefix).run


class Context:
    """What a kernel gets for its keyword-only parameter `context`."""

    __slots__ = ("_state", "_unused", "op_name", "unused_outputs")

    def __init__(
        self,
        state: State,
        op_name: str | None,
        unused: Mapping[int, TensorType] = MappingProxyType({}),
    ) -> None:
        self._state = state
        self._unused = unused
        self.op_name = op_name
        """A name for the running operation that no other has; `None` in eager mode."""
        self.unused_outputs = frozenset(unused)
        """The positions of the outputs that nothing reads. Any value that fits will do for one."""

    def stand_in(self, position: int) -> Array:
        """A value that costs nothing, for one of the `unused_outputs`."""
        dtype, shape = self._unused[position]
        sizes = [size or 0 for size in shape or ()]
        return np.broadcast_to(np.zeros((), dtype), sizes) if sizes else np.zeros((), dtype)

    def resource(self, key: Hashable, create: Callable[[], R]) -> R:
        """The session's object for `key`, such as a variable or a random generator."""
        resources = self._state.resources
        if key not in resources:
            with self._state.lock:
                if key not in resources:
                    resources[key] = create()
        found: R = resources[key]
        return found

    def function(self, function: Function | str) -> Function:
        """The function that a `func` attr holds or names."""
        return function_in(self._state.library, function)

    def prepare(self, function: Function | str) -> Callee:
        """The value of a `func` attr as a callable that takes a list of arrays."""
        return self._state.plan(self.function(function))

    def prepare_expansion(self, expansion: Function) -> Callee:
        """The ops that the running composite stands for, as a callable."""
        # Equal calls share an expansion and each shape has its own, but state is the operation's.
        return self._state.expansion_plan(expansion, self.op_name and f"{self.op_name}:")

    def call(self, function: Function | str, *arguments: Array) -> list[Array]:
        """Run the value of a `func` attr."""
        return self.prepare(function)(arguments)


def function_in(library: Mapping[str, Function], function: Function | str) -> Function:
    if not isinstance(function, str):
        return function
    if function not in library:
        raise NotFoundError(f'the graph\'s function library has no "{function}".')
    return library[function]

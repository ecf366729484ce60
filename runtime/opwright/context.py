"""The state that outlives one run, and a kernel's access to it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from opwright.dtypes import Array
from opwright.errors import NotFoundError
from opwright.function import Function

R = TypeVar("R")


class State:
    """What one `Session` or `Eager` remembers."""

    def __init__(self, library: Mapping[str, Function]) -> None:
        self.library = library
        self.resources: dict[Hashable, Any] = {}
        self.lock = threading.RLock()
        self._plans: dict[Function, Callable[[Any], list[Array]]] = {}

    def plan(self, function: Function) -> Callable[[Any], list[Array]]:
        plan = self._plans.get(function)
        if plan is None:
            from opwright.plan import plan_function

            if len(self._plans) > 1024:
                self._plans = {}
            plan = self._plans[function] = plan_function(function, self)
        return plan


class Context:
    """What a kernel gets for its keyword-only parameter `context`."""

    __slots__ = ("_state", "op_name")

    def __init__(self, state: State, op_name: str | None) -> None:
        self._state = state
        self.op_name = op_name
        """A name for the running operation that no other has; `None` in eager mode."""

    def resource(self, key: Hashable, create: Callable[[], R]) -> R:
        """The session's object for `key`, such as a variable or a random generator."""
        resources = self._state.resources
        if key not in resources:
            with self._state.lock:
                if key not in resources:
                    resources[key] = create()
        found: R = resources[key]
        return found

    def call(self, function: Function | str, *arguments: Array) -> list[Array]:
        """Run the value of a `func` attr."""
        if isinstance(function, str):
            if function not in self._state.library:
                raise NotFoundError(f'the graph\'s function library has no "{function}".')
            function = self._state.library[function]
        return self._state.plan(function)(arguments)

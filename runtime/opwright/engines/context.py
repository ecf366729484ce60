"""The state that outlives one run, and a kernel's access to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, TypeAlias, TypeVar

import numpy as np

from opwright.dtypes import Array
from opwright.errors import MissingKernelError, NotFoundError
from opwright.ir.call import Call, Rule, TensorType
from opwright.ir.layout import regroup
from opwright.ir.nodes import Function
from opwright.ir.traversal import Request
from opwright.locks import process_lock
from opwright.passes.folding import FoldingBudget
from opwright.registry.op_set import missing_kernel_advice

R = TypeVar("R")
Callee: TypeAlias = Callable[[Sequence[Array]], list[Array]]

_PLANS_KEPT = 4096


class State:
    """What one `Session` or `Eager` remembers.

    Args:
        runner: Makes the object that runs a request. Its plans call back into this state.
        keeps_plans: Eager mode meets new functions without end, so it leaves each plan with its
            function, and both are freed together.
    """

    def __init__(
        self,
        library: Mapping[str, Function],
        runner: Callable[[State, Request, Function, str | None], Any],
        *,
        keeps_plans: bool = True,
        optimises: bool = True,
    ) -> None:
        self.library, self._runner = library, runner
        self.keeps_plans, self.optimises = keeps_plans, optimises
        self.budget = FoldingBudget()
        self.resources: dict[Hashable, Any] = {}
        self.lock = process_lock()
        self._plans: dict[Hashable, Callee] = {}

    def plan(self, function: Function) -> Callee:
        """What runs the value of a `func` attr."""
        if self.keeps_plans:
            return self.kept_plan(function, f"{function.name}/")
        last = function.derived.get(State)
        if last is None or last[0] is not self:
            last = function.derived[State] = self, self._new(function, f"{function.name}/")
        plan: Callee = last[1]
        return plan

    def kept_plan(self, function: Function, prefix: str | None) -> Callee:
        """What runs a function, with `prefix` before the names by which its ops keep state."""
        key = function, prefix
        if (plan := self._plans.get(key)) is None:
            # Eager mode has no graph whose size would bound the number of expansions.
            if len(self._plans) >= (_PLANS_KEPT if self.keeps_plans else _PLANS_KEPT // 16):
                self._plans = {}
            plan = self._plans[key] = self._new(function, prefix)
        return plan

    def clear(self) -> None:
        self.resources.clear()
        self._plans = {}

    def _new(self, function: Function, prefix: str | None) -> Callee:
        request = Request.of(function.inputs, function.outputs, function.effects)
        run: Callee = self._runner(self, request, function, prefix).run
        return run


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
            with self._state.lock():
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

    def bind(self, call: Call[Function]) -> Rule:
        """What runs `call` with this context, as a function of the flat input arrays."""
        if call.kernel is not None:
            return partial(call.kernel, context=self) if call.takes_context else call.kernel
        if call.expansion is None:
            raise MissingKernelError(missing_kernel_advice(call.op_type))
        # Equal calls share an expansion and each shape has its own, but state is the operation's.
        run = self._state.kept_plan(call.expansion, self.op_name and f"{self.op_name}:")

        def expansion(*arrays: Array) -> Any:
            groups = regroup(call.output_layout, run(arrays))
            return groups[0] if len(groups) == 1 else groups

        return expansion

    def call(self, function: Function | str, *arguments: Array) -> list[Array]:
        """Run the value of a `func` attr."""
        return self.prepare(function)(arguments)


def function_in(library: Mapping[str, Function], function: Function | str) -> Function:
    if not isinstance(function, str):
        return function
    if function not in library:
        raise NotFoundError(f'the graph\'s function library has no "{function}".')
    return library[function]

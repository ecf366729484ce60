"""Runs one request many times, with a plan of its own for each set of shapes that keeps coming."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from operator import attrgetter

from opwright.dtypes import Array
from opwright.engines.context import State
from opwright.engines.plan import Plan, require_runnable
from opwright.errors import ArgumentError, DTypeError, OpwrightError, ShapeError
from opwright.ir.nodes import Function
from opwright.ir.traversal import Request
from opwright.passes.optimiser import misfit, optimise, specialise
from opwright.quiet import quietly
from opwright.shapes import compatible

_shape_of = attrgetter("shape")
_RUNS_BEFORE_SPECIALISING = 3
_SPECIAL_PLANS = 16
_SHAPES_COUNTED = 1024
_MISFITS = (ArgumentError, DTypeError, ShapeError)
"""Optimising can find out early that a run must fail. The plain plan then says so properly."""


class PlanRunner:
    """Takes arrays for the feeds, and gives arrays for the fetches."""

    def __init__(
        self,
        state: State,
        request: Request,
        function: Function | None = None,
        prefix: str | None = "",
    ) -> None:
        require_runnable(ops := request.operations())
        state.budget.allow_for(ops)
        self._state, self._function, self._as_written = state, function, request
        self._prefix = prefix
        self._shapes = tuple([tensor.type[1] for tensor in request.feeds])
        self._plans: dict[Hashable, Plan] = {}
        self._runs: Counter[Hashable] = Counter()
        # Eager mode mostly calls a function once, which would not repay the work.
        is_lasting = state.optimises and state.keeps_plans
        with suppress(*_MISFITS):
            request = optimise(request, self._evaluate, state.budget) if is_lasting else request
        self._request, self._general = request, Plan(state, request, prefix)
        if is_lasting:
            self._plans[self._shapes] = self._general

    def run(self, arrays: Sequence[Array]) -> list[Array]:
        shapes = (arrays[0].shape,) if len(arrays) == 1 else tuple(map(_shape_of, arrays))
        plan = self._plans.get(shapes) or self._plan_for(shapes)
        try:
            return plan.run(arrays)
        except ShapeError:
            # The op that failed may be one that the optimiser made out of several.
            if as_written := misfit(self._as_written, shapes, self._evaluate):
                raise as_written from None
            raise

    def _evaluate(self, request: Request) -> list[Array]:
        return quietly().run(Plan(self._state, request).run, ())

    def _plan_for(self, shapes: tuple[tuple[int, ...], ...]) -> Plan:
        if self._function and shapes not in self._runs:
            self._check_arguments(self._function, shapes)
        if len(self._runs) > _SHAPES_COUNTED:
            self._runs = Counter()
        self._runs[shapes] += 1
        is_due = self._runs[shapes] == _RUNS_BEFORE_SPECIALISING
        if is_due and self._state.optimises and len(self._plans) <= _SPECIAL_PLANS:
            # Whatever stands in the way, this run must go as the ones before it did.
            with suppress(OpwrightError):
                special = specialise(self._request, shapes, self._evaluate, self._state.budget)
                self._plans[shapes] = Plan(self._state, special, self._prefix)
        return self._plans.get(shapes, self._general)

    def _check_arguments(self, function: Function, shapes: Sequence[tuple[int, ...]]) -> None:
        if len(shapes) != len(self._shapes):
            raise ArgumentError(f"{function!r} was called with {len(shapes)} arguments.")
        for index, (given, wanted) in enumerate(zip(shapes, self._shapes, strict=True)):
            if not compatible(given, wanted):
                raise ShapeError(
                    f"argument {index} of {function.name} has shape {given}, "
                    f"but must have shape {wanted}."
                )

"""Checks gradient rules against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from opwright import Array, GradientError, Operand, OpwrightError, Tape, gradients
from opwright.dtypes import dtype_kind

from opwright_testing import calls
from opwright_testing.calls import Built, Given, Knowledge
from opwright_testing.checks import Baseline
from opwright_testing.closeness import is_near, show
from opwright_testing.differences import Differences
from opwright_testing.numbers import real_size
from opwright_testing.outcome import Failure
from opwright_testing.recipes import GradientRecipe

_ELEMENTS_PER_INPUT = 4
"""How many are moved one by one, unless moving all at once casts doubt on the gradient."""
_ELEMENTS_IN_DOUBT = 64
_TOLERANCES = {8: 1e-7, 4: 1e-2}
"""Between two ways to compute a gradient, by the bytes in a real number."""


class Derivatives:
    """The gradients of one call's float results, weighted and summed, for its float tensors."""

    def __init__(self, baseline: Baseline) -> None:
        call, op = baseline.call, baseline.built.op
        self._call, self._values = call, baseline.arrays
        groups = op.outputs_by_name
        waived = {y for name in call.without_gradient for y in groups.get(name, ())}
        self._positions = [
            position
            for position, y in enumerate(baseline.built.results)
            if real_size(y.dtype) and y not in waived
        ]
        self._weights = [_weights(self._values[at], at) for at in self._positions]
        self.xs = [
            x
            for x in (call.tensors if self._positions else ())
            if real_size(x.dtype) and x.input_name not in call.without_gradient
        ]
        """The tensors whose gradients must be derivatives."""
        self._dtypes = [*(x.dtype for x in self.xs), *(w.dtype.type for w in self._weights)]

    def check(self, recipe: GradientRecipe) -> set[str]:
        """The names of the inputs that could be compared: that takes a smooth, finite point.

        If the call is not exact, its gradients need only run.
        """
        if not self.xs:
            return set()
        built = self._call.in_graph(calls.KNOWN_PARAMETERS)
        found = self._checked(calls.KNOWN_PARAMETERS.place, lambda: self._in_graph(built))
        is_finite = all(np.isfinite(self._values[at]).all() for at in self._positions)
        if not (recipe.is_exact and is_finite):
            return set()
        compared = {x.input_name for x in self._compare_slopes(built, found)}
        others = [calls.UNKNOWN_SIZES, calls.UNKNOWN_RANKS, *[None] * (not self._call.graph_only)]
        for knowledge in others if recipe.turn is None else [others[recipe.turn % len(others)]]:
            self._require_same(knowledge, found)
        if len(self._positions) > 1:
            self._require_sum_of_parts(found)
        return compared

    def _ys(self, built: Built) -> list[Operand[Any]]:
        return [built.results[position] for position in self._positions]

    def _sources(self, built: Built) -> list[Operand[Any]]:
        return [built.sources[x.label] for x in self.xs]

    def _in_graph(self, built: Built, used: slice = slice(None)) -> list[Array | None]:
        # The seeds are fed, so that a rule knows no more of `grad` than it would in a model.
        ys = self._ys(built)[used]
        seeds = [built.scope.placeholder(y.dtype, y.shape) for y in ys]
        found = gradients(built.scope, ys, self._sources(built), seeds=seeds)
        feeds = built.feeds | dict(zip(seeds, self._weights[used], strict=True))
        return _values(built._replace(feeds=feeds), found)

    def _on_tape(self) -> list[Array | None]:
        with Tape() as tape:
            built = self._call.in_eager()
        found = tape.gradients(self._ys(built), self._sources(built), seeds=self._weights)
        return _values(built, found)

    def _checked(self, place: str, find: Callable[[], list[Array | None]]) -> list[Array | None]:
        try:
            found = find()
        except OpwrightError as error:
            raise Failure("gradient", f"its gradient fails in {place}: {error}") from error
        for x, grad in zip(self.xs, found, strict=True):
            if grad is not None and grad.shape != x.array.shape:
                problem = f"has shape {grad.shape} in {place}, but must have shape {x.array.shape}"
                raise Failure("gradient", f"the gradient for {x.label} {problem}.")
        return found

    def _require_same(self, knowledge: Knowledge | None, expected: list[Array | None]) -> None:
        """The gradients are the same in a graph that knows less or, given none, in eager mode."""
        place = knowledge.place if knowledge else "eager mode"
        try:
            found = self._checked(
                place,
                lambda: (
                    self._in_graph(self._call.in_graph(knowledge)) if knowledge else self._on_tape()
                ),
            )
        except Failure as failure:
            if knowledge and isinstance(failure.__cause__, GradientError):
                return  # the rule says that it needs to know more
            raise
        self._compare(self._filled(found), f"in {place}", expected, "when shapes are known")

    def _require_sum_of_parts(self, expected: list[Array | None]) -> None:
        """A rule is also right when outputs are unused, for which it may take short cuts."""
        place = "a graph that uses one output"
        parts = []
        for at in range(len(self._positions)):
            built = self._call.in_graph(calls.KNOWN_PARAMETERS)
            find = partial(self._in_graph, built, slice(at, at + 1))
            parts.append(self._filled(self._checked(place, find)))
        totals = [np.asarray(sum(grads)) for grads in zip(*parts, strict=True)]
        if all(np.isfinite(total).all() for total in totals):
            alone = "in sum when the outputs are used one at a time"
            self._compare(totals, alone, expected, "when all are used")

    def _filled(self, found: list[Array | None]) -> list[Array]:
        pairs = zip(self.xs, found, strict=True)
        return [np.zeros_like(x.array) if grad is None else grad for x, grad in pairs]

    def _compare(
        self, found: list[Array], how: str, expected: list[Array | None], usually: str
    ) -> None:
        tolerance = _TOLERANCES.get(min(map(real_size, self._dtypes)), 0.5)
        for x, a, b in zip(self.xs, found, self._filled(expected), strict=True):
            if self._call.is_repeatable and not is_near(a, b, tolerance):
                problem = f"is {show(a)} {how}, but {show(b)} {usually}"
                raise Failure("gradient", f"the gradient for {x.label} {problem}.")

    def _compare_slopes(self, built: Built, found: list[Array | None]) -> Iterator[Given]:
        """Yields a tensor for each of its elements that could be compared."""
        narrowest = min(map(real_size, self._dtypes))
        if not all(np.issubdtype(dtype, np.inexact) for dtype in self._dtypes):
            return  # bfloat16 and the like are too coarse
        weights = [w.astype(np.complex128).conj() for w in self._weights]
        ys, session = self._ys(built), built.session()
        has_state = any(op.definition.stateful for op in session.graph.operations())

        def terms(x: Given, array: Array) -> list[Array]:
            # A new session each time, so that state and seeded random ops start afresh.
            feeds = built.feeds | {built.operands[x.label]: array}
            values = (built.session() if has_state else session).run(ys, feeds)
            return [(w * y.reshape(w.shape)).real for w, y in zip(weights, values, strict=True)]

        for x, grad in zip(self.xs, found, strict=True):
            differences = Differences(partial(terms, x), x.array, narrowest)
            everywhere = _uneven(x.array, 0.5)
            claimed = _along(grad, everywhere)
            overall = differences.judge(everywhere, claimed)
            is_in_doubt = overall is None or not overall.admits(claimed)
            most = _ELEMENTS_IN_DOUBT if is_in_doubt else _ELEMENTS_PER_INPUT
            for index, unit in _probes(x, most):
                direction = np.zeros_like(x.array)
                direction[index] = unit
                claimed = 0.0 if grad is None else float((grad[index] * np.conj(unit)).real)
                slope = differences.judge(direction, claimed)
                if slope is not None and not slope.admits(claimed):
                    part = "the" if unit == 1 else "the imaginary part of the"
                    said = "missing" if grad is None else f"{claimed:.6g}"
                    problem = f"{part} gradient for {x.label} at {list(index)} is {said}"
                    raise Failure(
                        "gradient", f"{problem}, but finite differences give {slope.value:.6g}."
                    )
                if slope is not None:
                    yield x


def _values(built: Built, found: Sequence[Operand[Any] | None]) -> list[Array | None]:
    arrays = iter(built.run([grad for grad in found if grad is not None]))
    return [None if grad is None else next(arrays) for grad in found]


def _uneven(like: Array, phase: float) -> Array:
    """Numbers near 1, under which a rule that misplaces elements gives itself away."""
    ramp = np.arange(like.size).reshape(like.shape) + phase
    numbers = 1 + np.sin(2.3 * ramp + 1) / 2 + 1j * np.cos(1.7 * ramp)
    return np.asarray(numbers if like.dtype.kind == "c" else numbers.real, like.dtype)


def _weights(value: Array, position: int) -> Array:
    """The seed of a result. No two results have the same, or a rule could mix them up."""
    # The dtype's limit stands for "nothing" in a maximum, and would drown all other terms.
    counts = np.abs(value.astype(np.complex128)) < 1e30
    return np.asarray(_uneven(value, 0.7 * position) * counts, value.dtype)


def _along(grad: Array | None, direction: Array) -> float:
    return 0.0 if grad is None else float(np.vdot(direction, grad).real)


def _probes(x: Given, most: int) -> Iterator[tuple[tuple[int, ...], complex]]:
    """The elements to move, each with the direction."""
    count = min(x.array.size, most)
    for flat in np.linspace(0, x.array.size - 1, count).astype(int):
        index = tuple(map(int, np.unravel_index(flat, x.array.shape)))
        yield from ((index, d) for d in ((1, 1j) if dtype_kind(x.dtype) == "complex" else (1,)))

"""Makes calls by a recipe, runs a check on them, and reports the simplest that fails."""

from __future__ import annotations

import math
import textwrap
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import TypeAlias

import numpy as np
from opwright import DTypeError, OpType, OpwrightError, op_set_of
from opwright_gen.model import Op

from opwright_testing import calls
from opwright_testing.calls import Sample
from opwright_testing.checks import Baseline, run_baseline
from opwright_testing.coverage import Coverage
from opwright_testing.draws import CannotSample, Style, Unsuitable
from opwright_testing.outcome import Failure
from opwright_testing.parameters import Parameters
from opwright_testing.printing import as_python
from opwright_testing.recipes import Recipe
from opwright_testing.sampler import Sampler
from opwright_testing.shrinking import simplest
from opwright_testing.solver import Solver

ATTEMPTS = 40
"""How many calls that are refused, or have nothing to compute, it takes to give up on a recipe."""
_HARD_ATTEMPTS = 8
_MOST_SEARCHES = 4
_MOST_RESULTS = 300_000
"""The elements in a call's results, past which no longer axes are tried."""

Check: TypeAlias = Callable[[Baseline], None]


class Trials:
    def __init__(self, op: Op, op_type: OpType, seed: str, coverage: Coverage) -> None:
        self._op, self._op_type, self._seed, self._coverage = op, op_type, seed, coverage
        self._random = Random(seed)
        self._longest = math.inf
        self._failed_searches = 0
        self._solver = Solver(op)
        self.parameters = Parameters()
        self.axes = 0
        """The most sizes that one call has drawn."""
        self.failures: dict[str, str] = {}
        """The first of each kind."""

    def run(
        self, recipe: Recipe, check: Check, is_wanted: Callable[[Sample], bool] = lambda call: True
    ) -> Baseline | None:
        """Make calls until one counts, or fails."""
        pins, style = recipe
        if math.prod(style.long.values()) > self._longest:
            return None
        dtype_errors: Counter[str] = Counter()
        self._failed_searches = 0
        for attempt in range(_HARD_ATTEMPTS if style.is_hard else ATTEMPTS):
            if self._failed_searches >= _MOST_SEARCHES:
                break
            if attempt == ATTEMPTS // 2 and style.shapes == "ordinary":
                recipe = Recipe(pins, Style("large"))  # it may need more elements than it was given
            try:
                call = self._sample(self._random, recipe)
            except Unsuitable as reason:
                self._coverage.refused(None, str(reason))
                continue
            if not is_wanted(call):
                continue
            try:
                baseline = self._run(call, recipe, check)
            except Failure as failure:
                if failure.kind not in self.failures:
                    self.failures[failure.kind] = self._report(recipe, check, call, failure)
                return None
            if isinstance(baseline, OpwrightError):
                self._coverage.refused(None if style.is_hard else call, str(baseline))
                dtype_errors[str(baseline)] += isinstance(baseline, DTypeError)
                if dtype_errors[str(baseline)] > _HARD_ATTEMPTS and pins:
                    break  # no other values or shapes will help
            elif not baseline.is_trivial or style.shapes == "empty":
                if style.long and sum(array.size for array in baseline.arrays) > _MOST_RESULTS:
                    self._longest = math.prod(style.long.values())
                return baseline
        return None

    def _sample(self, random: Random, recipe: Recipe) -> Sample:
        sampler = Sampler(
            self._op, self._op_type, random, recipe, self.parameters.names, self._solver
        )
        style = recipe.style
        try:
            with self._blaming_samples(), np.errstate(all="ignore"):
                call = sampler.call()
        except Failure as failure:
            if style.is_hard:  # a @samples function need not cope with all that a kernel must
                raise Unsuitable(str(failure)) from None
            raise
        self._failed_searches += sampler.search == "failed"
        if not style.is_hard:
            self.axes = max(self.axes, sampler.sizes_drawn)
        lacks_axis = self.axes and sampler.sizes_drawn <= max(style.long, default=-1)
        sizes = [t.array.size for t in call.tensors if t.input_name in self.parameters.sizes]
        may_be_huge = sampler.search == "repaired" or math.prod(style.long.values()) > 256
        with self._blaming_samples():
            if lacks_axis or ((may_be_huge or (style.long and sizes)) and _is_huge(call, sizes)):
                raise Unsuitable("it has no such axis, or its results would be too large.")
        return call

    def _run(self, call: Sample, recipe: Recipe, check: Check) -> Baseline | OpwrightError:
        with self._blaming_samples(), np.errstate(all="ignore"):
            baseline = run_baseline(call, is_hard=recipe.style.is_hard)
            if isinstance(baseline, Baseline):
                check(baseline)
        return baseline

    @contextmanager
    def _blaming_samples(self) -> Iterator[None]:
        """The core wraps the errors of kernels and rules, so any other is from `@samples`."""
        try:
            yield
        except (Failure, CannotSample, Unsuitable):
            raise
        except Exception as error:
            if not self._op_type.find("samples"):
                raise
            kind = "" if isinstance(error, OpwrightError) else f"{type(error).__name__}: "
            problem = f"its @samples fails: {kind}{error}"
            raise Failure("samples", problem) from error

    def describe(self, failure: Failure) -> str:
        """Its message, with the author's line that raised the first error behind it."""
        place, error = "", failure.__cause__
        while error is not None:
            for frame, line in traceback.walk_tb(error.__traceback__):
                if op_set_of(self._op_type).owns_module(frame.f_globals.get("__name__", "")):
                    place = f"\nRaised at {frame.f_code.co_filename}:{line}"
            error = error.__cause__
        return str(failure).removeprefix(f"{self._op.name} {self._op.name!r}: ") + place

    def _report(self, recipe: Recipe, check: Check, call: Sample, failure: Failure) -> str:
        def fail_alike(recipe: Recipe, random: Random) -> tuple[Sample, Failure] | None:
            smaller = call
            try:
                smaller = self._sample(random, recipe)
                self._run(smaller, recipe, check)
            except Failure as other:
                return (smaller, other) if other.kind == failure.kind else None
            except Unsuitable:
                pass
            return None

        pins, style = recipe
        styles = [Style(values=style.values, turn=style.turn)]
        styles += [style] * (not style.long and style not in styles)
        found = (simplest(partial(fail_alike, Recipe(pins, each)), self._seed) for each in styles)
        shown, reason = next(filter(None, found), (call, failure))
        return f"{self.describe(reason)}\n\n{textwrap.indent(as_python(shown), '    ')}"


def _is_huge(call: Sample, sizes: list[int]) -> bool:
    """Whether the results may not fit in memory, as those of an outer product or a tiling.

    Args:
        sizes: The number of elements in each input whose values set the results' shapes.
    """
    try:
        shapes = [y.shape for y in call.in_graph(calls.KNOWN_PARAMETERS).op.outputs]
    except OpwrightError:
        return False
    if any(shape is None or None in shape for shape in shapes) and max(sizes, default=0) > 8:
        return True
    return any(math.prod(n or 1 for n in shape or ()) > _MOST_RESULTS for shape in shapes)

"""Runs every check on one op."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from types import ModuleType
from typing import Any

from opwright import ArgumentError, DTypeError, GradientError, MissingKernelError, OpType
from opwright.extend import gradient_rule
from opwright_gen.model import Op

from opwright_testing import checks, recipes
from opwright_testing.backends import Backend
from opwright_testing.checks import Baseline
from opwright_testing.coverage import Coverage
from opwright_testing.derivatives import Derivatives
from opwright_testing.draws import CannotSample, Style
from opwright_testing.dtypes import check_dtypes
from opwright_testing.examples import check_examples
from opwright_testing.expansions import Expansion, expansions_of
from opwright_testing.outcome import Failure, Outcome
from opwright_testing.recipes import GradientRecipe, Pins, Recipe
from opwright_testing.signatures import check_signatures
from opwright_testing.trials import ATTEMPTS, Trials
from opwright_testing.values import SPECIAL_COUNT

_MOST_AXES = 8
_NO_GRADIENT = (GradientError, MissingKernelError, DTypeError, ArgumentError)


class Exercise:
    def __init__(
        self, op: Op, op_type: OpType, package: ModuleType, seed: int, backend: Any
    ) -> None:
        self._op, self._op_type, self._package = op, op_type, package
        self._backend = None if backend is None else Backend(backend)
        self._expansions: list[Expansion] = []
        self._compared: dict[str, bool] = {}
        """For each input whose gradient must be a derivative, whether it was checked as one."""
        self._has_waiver = False
        self.outcome = Outcome(op)
        self._coverage = Coverage(self.outcome)
        self._trials = Trials(op, op_type, f"{seed} {op.name}", self._coverage)

    def run(self) -> Outcome:
        outcome, op_type = self.outcome, self._op_type
        with self._reporting():
            upgrades = op_type.details("upgrade")
            outcome.missing_upgrades = [v for v in range(1, self._op.version) if v not in upgrades]
            if not (
                op_type.find("kernel") or op_type.find("composite") or op_type.details("lowering")
            ):
                outcome.not_exercised = "it has no kernel."
                return outcome
            check_signatures(op_type)
            self._expansions = expansions_of(op_type)
            with self._reporting():
                self._try_values()
                self._try_gradients()
            outcome.examples = check_examples(self._op, op_type, self._package)
        outcome.failures[:0] = self._trials.failures.values()
        for expansion in self._expansions if outcome.passed else ():
            self._sum_up(expansion)
        if "backend" in self._trials.failures:
            outcome.backend = "fails"
        elif self._backend:
            outcome.declined = self._backend.refusals.summary
            if self._backend.refusals.compared and outcome.passed:
                outcome.backend = "agrees"
        return outcome

    def run_through(self, served: Sequence[Outcome]) -> Outcome:
        """The outcome of a hidden op, from those of the ops whose `gradient` it is."""
        with self._reporting():
            check_signatures(self._op_type)
        self.outcome.calls = sum(each.gradient_calls for each in served if each.passed)
        if not self.outcome.calls and not self.outcome.failures:
            self.outcome.not_exercised = "no op whose gradient it is has passed."
        return self.outcome

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self.outcome.failures.append(self._trials.describe(failure))
        except SystemExit:
            self.outcome.failures.append("it tried to end the program.")
        except CannotSample as error:
            advice = "Assignment what it needs in constraints, or give it a @samples function."
            if self._op_type.find("samples"):
                advice = "Have its @samples function return such calls."
            self.outcome.not_exercised = f"{error}\n{advice}"

    def _sum_up(self, expansion: Expansion) -> None:
        refusals, error = expansion.refusals, expansion.last_error
        if refusals.compared:
            declined = f" (but for {', '.join(refusals.summary)})" * bool(refusals.summary)
            self.outcome.expansions.append(expansion.name + declined)
        elif error and not isinstance(error, MissingKernelError):
            self.outcome.not_exercised = f"its {expansion.name} refused every call:\n  {error}"
        else:
            self.outcome.expansions.append(f"{expansion.name} (not compared)")

    def _try_values(self) -> None:
        trials, coverage = self._trials, self._coverage
        for recipe in recipes.ordinary_recipes(self._op):
            trials.run(recipe, self._check_ordinary)
        for _ in range(5):  # what few calls have can take some finding
            if coverage.lacking and not trials.failures:
                trials.run(Recipe({}), self._check_ordinary, coverage.adds)
        if not trials.failures and (gap := coverage.gap()):
            raise CannotSample(gap)
        if not self._op.inputs:
            return
        pinned = recipes.dtype_pins(self._op).items()
        dtypes = [pins for key, pins in pinned if self.outcome.dtypes[key]] or [{}]
        axes = min(trials.axes, _MOST_AXES)
        if self._backend or self._expansions:
            for recipe in self._thorough_recipes(dtypes, axes):
                if not trials.failures:
                    trials.run(recipe, self._check_others)
            for pins in dtypes:
                self._try_special_values(pins)
        for turn, recipe in enumerate(recipes.hard_recipes(dtypes, axes)):
            if not trials.failures:
                trials.run(recipe, partial(self._check_hard, recipe.style, turn))

    def _thorough_recipes(self, dtypes: Sequence[Pins], axes: int) -> Iterator[Recipe]:
        yield from recipes.value_recipes(self._op, dtypes)
        if self._backend:  # a device has a loop, and so a tail, for each dtype
            yield from (Recipe(pins, s) for s in recipes.long_styles(axes) for pins in dtypes)
        else:
            styles = (s for s in recipes.long_styles(axes) if max(s.long.values()) in (19, 67))
            yield from map(Recipe, cycle(dtypes), styles)

    def _try_special_values(self, pins: Pins) -> None:
        """Go on until each has met each other, however few elements the op's inputs have."""
        turn, wanted = 0, SPECIAL_COUNT
        while turn < wanted and not self._trials.failures:
            long = {0: 67} if turn >= SPECIAL_COUNT else {}
            recipe = Recipe(pins, Style(values="special", turn=turn, long=long))
            baseline = self._trials.run(recipe, self._check_others)
            tensors = baseline.call.tensors if baseline else []
            sizes = sorted(t.array.size for t in tensors if t.array.dtype.kind not in "bO")
            smaller, larger = [1, *(sizes or [SPECIAL_COUNT])][-2:]
            # Beside an array that has them all, a scalar takes each value once.
            turn += smaller if smaller > SPECIAL_COUNT else min(larger or 1, SPECIAL_COUNT + 1)
            wanted = SPECIAL_COUNT**2 if len(sizes) > 1 else wanted

    @property
    def _has_own_gradient(self) -> bool:
        return bool(gradient_rule(self._op_type) or self._op_type.find("composite"))

    def _try_gradients(self) -> None:
        op, outcome, trials = self._op, self.outcome, self._trials
        inputs, outputs = (
            recipes.has_floats(name for arg in args for name in op.dtypes(arg) or ["float32"])
            for args in (op.inputs, op.outputs)
        )
        if not op.differentiable:
            return
        if not self._has_own_gradient and not self._op_type.details("lowering"):
            outcome.gradient = "missing" if inputs and outputs else "none"
            return
        if inputs and outputs:
            outcome.gradient = "unchecked"
        for each in recipes.gradient_recipes(op) if outcome.calls else ():
            trials.run(each.recipe, partial(self._check_gradient, each))
        for _ in range(ATTEMPTS):  # a smooth point can take some finding
            present = {name: True for name, compared in self._compared.items() if not compared}
            if present and not trials.failures:
                recipe = Recipe({**each.recipe.pins, **present})
                trials.run(recipe, partial(self._check_gradient, each))
        if trials.failures:
            return
        if not (self._has_own_gradient or any(self._compared.values())):
            outcome.gradient = "missing" if inputs and outputs else "none"
            return
        if lacking := [name for name, compared in self._compared.items() if not compared]:
            outcome.gradient = "unchecked"
            raise CannotSample(
                f"finite differences could never check the gradient for {', '.join(lacking)}: "
                "they need a call in which the op is finite, smooth and repeatable."
            )
        if self._compared or self._has_waiver:
            outcome.gradient = "checked" if self._compared else "waived"
        elif outcome.gradient == "unchecked":
            raise CannotSample("no call had floats among both its inputs and its results.")

    def _check_ordinary(self, baseline: Baseline) -> None:
        checks.check_graphs(baseline, checks.GRAPHS)
        checks.check_unchanged(baseline)
        self._trials.parameters.learn(baseline)
        self._check_results(baseline)

    def _check_hard(self, style: Style, turn: int, baseline: Baseline) -> None:
        graphs = checks.LAID_OUT_GRAPHS
        checks.check_graphs(baseline, graphs if style.shapes == "deep" else [graphs[turn % 3]])
        self._check_results(baseline)

    def _check_results(self, baseline: Baseline) -> None:
        checks.check_in_place(baseline)
        self._check_others(baseline)
        check_dtypes(baseline)

    def _check_others(self, baseline: Baseline) -> None:
        if self._backend:
            self._backend.check(baseline)
        for expansion in self._expansions:
            expansion.check(baseline)
        self._coverage.ran(baseline)

    def _check_gradient(self, recipe: GradientRecipe, baseline: Baseline) -> None:
        derivatives = Derivatives(baseline)
        try:
            compared = derivatives.check(recipe)
        except Failure as failure:
            if self._has_own_gradient or not isinstance(failure.__cause__, _NO_GRADIENT):
                raise
            return  # a lowering need not take every call, nor go to ops that have gradients
        if baseline.is_trivial:  # any rule gives the zeros that empty results call for
            return
        self._has_waiver |= bool(baseline.call.without_gradient)
        for name in (x.input_name for x in derivatives.xs if x.array.size):
            self._compared[name] = self._compared.get(name, False) or name in compared
        self.outcome.gradient_calls += bool(compared)

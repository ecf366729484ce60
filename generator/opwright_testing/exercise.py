"""Tries one op on every variant."""

from __future__ import annotations

import textwrap
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from random import Random
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from opwright import OpType, OpwrightError, op_set_of
from opwright.dtypes import dtype_name
from opwright.extend import gradient_rule
from opwright_gen.model import Op

from opwright_testing import checks
from opwright_testing.calls import Call
from opwright_testing.checks import Reference
from opwright_testing.derivatives import Derivatives
from opwright_testing.draws import CannotSample
from opwright_testing.examples import check_examples
from opwright_testing.outcome import Failure, Outcome
from opwright_testing.printing import as_python
from opwright_testing.sampler import Sampler
from opwright_testing.shrinking import simplest
from opwright_testing.signatures import check_signatures
from opwright_testing.variants import (
    SHAPES,
    GradientVariant,
    Pins,
    dtype_choices,
    gradient_variants,
    has_floats,
    option_choices,
    variants,
)

_ATTEMPTS = 40
"""How many calls that are refused, or have nothing to compute, it takes to give up on a variant."""

Check: TypeAlias = Callable[[Reference], None]


class Exercise:
    def __init__(
        self, op: Op, op_type: OpType, package: ModuleType, seed: int, backend: Any
    ) -> None:
        self._op, self._op_type, self._package, self._backend = op, op_type, package, backend
        self._seed = f"{seed} {op.name}"
        self._random = Random(self._seed)
        self._refusals: Counter[str] = Counter()
        self._failed: set[str] = set()
        self._compared: dict[str, bool] = {}
        """For each input whose gradient must be a derivative, whether it was held to one."""
        self._has_waiver = False
        self.outcome = Outcome(op)

    def run(self) -> Outcome:
        outcome, op_type = self.outcome, self._op_type
        with self._reporting():
            if not (op_type.find("kernel") or op_type.find("composite")):
                outcome.not_exercised = "it has no kernel."
                return outcome
            check_signatures(op_type)
            with self._reporting():
                self._try_values()
                self._try_gradients()
            outcome.examples = check_examples(self._op, op_type, self._package)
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
            self.outcome.failures.append(self._describe(failure))
        except SystemExit:
            self.outcome.failures.append("it tried to end the program.")
        except CannotSample as error:
            has_samples = self._op_type.find("samples")
            advice = (
                "Mend its @samples function." if has_samples else "Give it a @samples function."
            )
            self.outcome.not_exercised = f"{error}\n{advice}"

    def _try_values(self) -> None:
        outcome = self.outcome
        for attr in self._op.attrs:
            if attr.type == "type":
                outcome.dtypes |= {(attr.name, dtype): False for dtype in dtype_choices(attr)}
            outcome.options |= {(attr.name, value): False for value in option_choices(attr)}
            if attr.type == "int" and isinstance(attr.default, int):
                outcome.options[attr.name, attr.default] = False  # it may need a far larger input
        for pins in variants(self._op):
            self._try(pins, self._check_values)
        if not outcome.calls and not outcome.failures:
            reasons = [f", as in:\n  {text}" for text, _ in self._refusals.most_common(1)]
            problem = "it refused every call that was made up and had something to compute"
            raise CannotSample(problem + ("".join(reasons) or "."))

    def _try_gradients(self) -> None:
        op, outcome = self._op, self.outcome
        inputs, outputs = (
            has_floats(name for arg in args for name in op.dtypes(arg) or ["float32"])
            for args in (op.inputs, op.outputs)
        )
        if not op.differentiable:
            return
        if not (gradient_rule(self._op_type) or self._op_type.find("composite")):
            outcome.gradient = "missing" if inputs and outputs else "none"
            return
        if inputs and outputs:
            outcome.gradient = "unchecked"
        for variant in gradient_variants(op) if outcome.calls else ():
            self._try(variant.pins, partial(self._check_gradient, variant))
        for _ in range(_ATTEMPTS):  # a smooth point can take some finding
            present = {name: True for name, compared in self._compared.items() if not compared}
            if present and not outcome.failures:
                self._try({**variant.pins, **present}, partial(self._check_gradient, variant))
        if outcome.failures:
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

    def _check_values(self, reference: Reference) -> None:
        outcome = self.outcome
        checks.check_graphs(reference)
        checks.check_unchanged(reference)
        checks.check_in_place(reference)
        if self._backend is not None:
            outcome.on_backend |= checks.check_backend(reference, self._backend)
        if reference.is_trivial:
            return
        outcome.calls += 1
        for name, value in reference.built.op.attrs.items():
            if isinstance(value, type):
                outcome.dtypes[name, dtype_name(value)] = True
            elif isinstance(value, (str, int, float)) and (name, value) in outcome.options:
                outcome.options[name, value] = True

    def _check_gradient(self, variant: GradientVariant, reference: Reference) -> None:
        derivatives = Derivatives(reference)
        compared = derivatives.check(variant)
        if reference.is_trivial:  # any rule gives the zeros that empty results call for
            return
        self._has_waiver |= bool(reference.call.without_gradient)
        for name in (x.input_name for x in derivatives.xs if x.array.size):
            self._compared[name] = self._compared.get(name, False) or name in compared
        self.outcome.gradient_calls += bool(compared)

    def _try(self, pins: Pins, check: Check) -> None:
        """Make calls until one counts, or fails."""
        for attempt in range(_ATTEMPTS):
            if attempt == _ATTEMPTS // 2:  # it may need more elements than it was offered
                pins = {SHAPES: "large", **pins}
            call = self._sample(self._random, pins)
            try:
                reference = self._run(call, check)
            except Failure as failure:
                if failure.kind not in self._failed:
                    self._failed.add(failure.kind)
                    self.outcome.failures.append(self._report(pins, check, call, failure))
                return
            if isinstance(reference, OpwrightError):
                self._refusals[str(reference)] += 1
            elif not reference.is_trivial or pins.get(SHAPES) == "empty":
                return

    def _sample(self, random: Random, pins: Pins) -> Call:
        with self._blaming_samples():
            return Sampler(self._op, self._op_type, random, pins).call()

    def _run(self, call: Call, check: Check) -> Reference | OpwrightError:
        with self._blaming_samples(), np.errstate(all="ignore"):
            reference = checks.run_reference(call)
            if isinstance(reference, Reference):
                check(reference)
        return reference

    @contextmanager
    def _blaming_samples(self) -> Iterator[None]:
        """The core wraps the errors of kernels and rules, so any other is from `@samples`."""
        try:
            yield
        except (Failure, CannotSample):
            raise
        except Exception as error:
            if not self._op_type.find("samples"):
                raise
            kind = "" if isinstance(error, OpwrightError) else f"{type(error).__name__}: "
            problem = f"its @samples fails: {kind}{error}"
            raise Failure("samples", problem) from error

    def _describe(self, failure: Failure) -> str:
        """Its message, with the author's line that raised the first error behind it."""
        place, error = "", failure.__cause__
        while error is not None:
            for frame, line in traceback.walk_tb(error.__traceback__):
                if op_set_of(self._op_type).owns_module(frame.f_globals.get("__name__", "")):
                    place = f"\nRaised at {frame.f_code.co_filename}:{line}"
            error = error.__cause__
        return str(failure).removeprefix(f"{self._op.name} {self._op.name!r}: ") + place

    def _report(self, pins: Pins, check: Check, call: Call, failure: Failure) -> str:
        def fail_alike(pins: Pins, random: Random) -> tuple[Call, Failure] | None:
            smaller = call
            try:
                smaller = self._sample(random, pins)
                self._run(smaller, check)
            except Failure as other:
                return (smaller, other) if other.kind == failure.kind else None
            return None

        choices = [{**pins, SHAPES: "ordinary"}, pins] if pins.get(SHAPES) == "large" else [pins]
        found = (simplest(partial(fail_alike, each), self._seed) for each in choices)
        shown, reason = next(filter(None, found), (call, failure))
        return f"{self._describe(reason)}\n\n{textwrap.indent(as_python(shown), '    ')}"

"""Tries one op on every variant, and shrinks what fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from types import ModuleType
from typing import Any, Literal

from opwright import OpType, OpwrightError
from opwright.dtypes import dtype_name
from opwright.spec.dtypes import DTYPES
from opwright_gen.model import Op

from opwright_testing import checks
from opwright_testing.calls import Call
from opwright_testing.checks import Failure
from opwright_testing.derivatives import check_gradient
from opwright_testing.examples import check_examples
from opwright_testing.sampler import CannotSample, Sampler
from opwright_testing.variants import Pins, dtype_choices, variants, widest_floats

_ATTEMPTS = 60
"""How many refusals it takes to give up on a variant."""
_FREE_CALLS = 8
_GRADIENT_CALLS = 5

Gradient = Literal["checked", "unchecked", "waived", "missing", "none"]


@dataclass
class Outcome:
    """What was found out about one op."""

    op: Op
    calls: int = 0
    gradient_calls: int = 0
    examples: int = 0
    dtypes: dict[tuple[str, str], bool] = field(default_factory=dict)
    """For each type attr and dtype that was tried, whether a call with it ran."""
    gradient: Gradient = "none"
    on_backend: bool = False
    failures: list[str] = field(default_factory=list)
    not_exercised: str | None = None

    @property
    def passed(self) -> bool:
        return not self.failures and not self.not_exercised

    def __str__(self) -> str:
        gap = [f"{self.op.name} was not exercised: {self.not_exercised}"] * bool(self.not_exercised)
        return "\n\n".join([*(f"{self.op.name} failed: {text}" for text in self.failures), *gap])


class Exercise:
    def __init__(
        self, op: Op, op_type: OpType, package: ModuleType, seed: int, backend: Any
    ) -> None:
        self._op, self._op_type, self._package, self._backend = op, op_type, package, backend
        self._seed = f"{seed} {op.name}"
        self._refusals: Counter[str] = Counter()
        self._failed: set[str] = set()
        self.outcome = Outcome(op)

    def run(self) -> Outcome:
        outcome, op_type = self.outcome, self._op_type
        if not (op_type.find("kernel") or op_type.find("composite")):
            outcome.not_exercised = "it has no kernel."
            return outcome
        try:
            checks.check_signatures(op_type)
            self._try_variants()
            outcome.examples = check_examples(self._op, op_type, self._package)
        except Failure as failure:
            outcome.failures.append(str(failure))
        except CannotSample as error:
            outcome.not_exercised = f"{error} Give it a @samples function."
        return outcome

    def run_through(self, served: Sequence[Outcome]) -> Outcome:
        """The outcome of a hidden op, from those of the ops whose `gradient` it is."""
        try:
            checks.check_signatures(self._op_type)
        except Failure as failure:
            self.outcome.failures.append(str(failure))
        self.outcome.calls = sum(each.gradient_calls for each in served if each.passed)
        if not self.outcome.calls:
            self.outcome.not_exercised = "no op whose gradient it is has passed."
        return self.outcome

    def _try_variants(self) -> None:
        op, outcome, random = self._op, self.outcome, Random(self._seed)
        types = (attr for attr in op.attrs if attr.type == "type")
        outcome.dtypes = {(a.name, dtype): False for a in types for dtype in dtype_choices(a)}
        for pins in [*variants(op), *[{}] * _FREE_CALLS]:
            any(self._attempt(random, pins, False) for _ in range(_ATTEMPTS))
        outcome.gradient = self._gradient_to_check()
        if outcome.gradient == "unchecked" and outcome.calls:
            wide = widest_floats(op)
            for pins in [*variants(op), *[{}] * _GRADIENT_CALLS]:
                is_wide = all(
                    wide.get(key, v) in (v,) or v == "complex128" for key, v in pins.items()
                )
                if is_wide:
                    any(self._attempt(random, {**wide, **pins}, True) for _ in range(_ATTEMPTS))
        if outcome.failures:
            return
        if not outcome.calls:
            [(refusal, _)] = self._refusals.most_common(1)
            raise CannotSample(f"it refused every call that was made up, as in:\n  {refusal}\n")
        if outcome.gradient == "unchecked":
            raise CannotSample("no call had a gradient that finite differences could check.")

    def _gradient_to_check(self) -> Gradient:
        def has_floats(args: Any) -> bool:
            dtypes = (name for arg in args for name in self._op.dtypes(arg) or ["float32"])
            return any(DTYPES[name].kind in ("float", "complex") for name in dtypes)

        op = self._op
        if not (op.differentiable and has_floats(op.inputs) and has_floats(op.outputs)):
            return "none"
        has_rule = self._op_type.find("gradient") or self._op_type.find("composite")
        return "unchecked" if has_rule else "missing"

    def _attempt(self, random: Random, pins: Pins, gradient: bool) -> bool:
        """Make one call. False if the op refused it, so that another should be tried."""
        call = self._sample(random, pins)
        try:
            return self._check(call, gradient)
        except Failure as failure:
            if failure.kind not in self._failed:
                self._failed.add(failure.kind)
                self.outcome.failures.append(self._shrink(pins, gradient, call, failure))
            return True

    def _sample(self, random: Random, pins: Pins) -> Call:
        try:
            return Sampler(self._op, self._op_type, random, pins).call()
        except CannotSample:
            raise
        except Exception as error:
            problem = f"its @samples fails: {type(error).__name__}: {error}"
            raise Failure("samples", problem) from error

    def _check(self, call: Call, gradient: bool) -> bool:
        outcome = self.outcome
        reference = checks.run_reference(call)
        if isinstance(reference, OpwrightError):
            self._refusals[str(reference)] += 1
            return False
        op, results = reference
        if gradient:
            if check_gradient(call):
                outcome.gradient = "checked"
                outcome.gradient_calls += 1
            elif call.without_gradient and outcome.gradient == "unchecked":
                outcome.gradient = "waived"
            return True
        checks.check_graphs(call, op, results)
        checks.check_in_place(op, results)
        if self._backend is not None:
            outcome.on_backend |= checks.check_backend(call, op, results, self._backend)
        outcome.calls += 1
        for name, value in op.attrs.items():
            if isinstance(value, type):
                outcome.dtypes[name, dtype_name(value)] = True
        return True

    def _shrink(self, pins: Pins, gradient: bool, call: Call, failure: Failure) -> str:
        """The report of the simplest call that Hypothesis finds to fail in the same way."""
        import hypothesis

        found = [(call, failure)]

        def fails(random: Random) -> bool:
            smaller = self._sample(random, pins)
            try:
                self._check(smaller, gradient)
            except Failure as other:
                if other.kind == failure.kind:
                    found.append((smaller, other))
                    return True
            return False

        settings = hypothesis.settings(
            max_examples=300,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        with suppress(hypothesis.errors.HypothesisException):
            randoms = hypothesis.strategies.randoms()
            hypothesis.find(randoms, fails, settings=settings, random=Random(self._seed))
        call, simplest = found[-1]  # Hypothesis ends by running its best example again
        return f"{simplest}\n\n" + "\n".join(f"    {line}" for line in str(call).splitlines())

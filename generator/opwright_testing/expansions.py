"""Checks an op's composite and lowerings against what runs it."""

from __future__ import annotations

from opwright import (
    ArgumentError,
    DTypeError,
    MissingKernelError,
    NumPyEngine,
    OpType,
    OpwrightError,
)
from opwright.extend import expand

from opwright_testing import calls
from opwright_testing.checks import Baseline
from opwright_testing.outcome import Failure
from opwright_testing.refusals import Refusals


class Expansion:
    """The composite, or the lowering to a package, and what it did with the calls."""

    def __init__(self, package: str | None) -> None:
        self._package = package
        self.name = f"lowering to {package}" if package else "composite"
        self.refusals = Refusals()
        self.last_error: OpwrightError | None = None

    def check(self, baseline: Baseline) -> None:
        call = baseline.call
        if call.graph_only or call.observer or not call.is_repeatable:
            return
        # Parameters are constants, as a lowering may need to know them.
        built = call.in_graph(calls.KNOWN_PARAMETERS)
        try:
            outputs = expand(built.scope, built.op, built.op.inputs, self._package)
            with built.session(NumPyEngine(optimise=False)) as session:
                results = session.run(list(outputs or ()), built.feeds)
        except OpwrightError as error:
            # The other ops may lack a dtype or a kernel, and a lowering may refuse an option.
            is_refusal = isinstance(error, DTypeError | MissingKernelError) or (
                self._package is not None and isinstance(error, ArgumentError)
            )
            if not is_refusal:
                raise Failure(self.name, f"its {self.name} fails: {error}") from error
            self.last_error = error
            self.refusals.declined(baseline)
            return
        baseline.compare(self.name, f"by its {self.name}", results)
        self.refusals.accepted(baseline)


def expansions_of(op_type: OpType) -> list[Expansion]:
    """Those that there is something else to check against."""
    packages = [None] * bool(op_type.find("composite")) + op_type.details("lowering")
    is_alone = len(packages) == 1 and not op_type.find("kernel")
    return [] if is_alone else list(map(Expansion, packages))

"""What the checks find out."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from opwright_gen.model import Op

Gradient = Literal["checked", "unchecked", "waived", "missing", "none"]
Verdict = Literal["agrees", "fails", "not compared"]


class Failure(Exception):
    """A check did not hold. `kind` names the check."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass
class Outcome:
    """What was found out about one op."""

    op: Op
    calls: int = 0
    """How many calls with something to compute have passed."""
    gradient_calls: int = 0
    examples: int = 0
    dtypes: dict[tuple[str, str], bool] = field(default_factory=dict)
    """For each type attr and dtype that was tried, whether such a call ran."""
    options: dict[tuple[str, object], bool] = field(default_factory=dict)
    """Likewise for each value of a bool or of `allowed`, and for each int default."""
    gradient: Gradient = "none"
    backend: Verdict = "not compared"
    declined: list[str] = field(default_factory=list)
    """What the backend returned `NotImplemented` for."""
    expansions: list[str] = field(default_factory=list)
    """The composite and the lowerings that there was a kernel or each other to check against."""
    missing_upgrades: list[int] = field(default_factory=list)
    """The earlier versions from which it has no `@upgrade`."""
    failures: list[str] = field(default_factory=list)
    not_exercised: str | None = None

    @property
    def passed(self) -> bool:
        return not self.failures and not self.not_exercised

    @property
    def never_ran_with(self) -> list[str]:
        dtypes = dict.fromkeys(dtype for (_, dtype), ran in self.dtypes.items() if not ran)
        return [*dtypes, *(f"{k}={value}" for (k, value), ran in self.options.items() if not ran)]

    def __str__(self) -> str:
        gap = [f"{self.op.name} was not exercised: {self.not_exercised}"] * bool(self.not_exercised)
        return "\n\n".join([*(f"{self.op.name} failed: {text}" for text in self.failures), *gap])

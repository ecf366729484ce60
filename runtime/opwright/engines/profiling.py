"""Where a session's time goes, op by op."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from time import perf_counter
from typing import Any, NamedTuple

from opwright.ir.nodes import Operation

RECORDING: ContextVar[Profile | None] = ContextVar("profile", default=None)

_ROWS = 15


class Timing(NamedTuple):
    """One operation's share. An op that calls functions is not charged for the ops in them."""

    name: str
    type: str
    calls: int
    seconds: float


class Profile:
    """What `Session.profile` gives. Print it, or read `timings`.

    It shows the graph as it ran: an op that the optimiser made has the name of one it replaced.
    """

    def __init__(self) -> None:
        self._timings: dict[tuple[str, str], tuple[int, float]] = {}
        self._charged = 0.0

    def timed(self, kernel: Callable[..., Any], op: Operation) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            charged, start = self._charged, perf_counter()
            result = kernel(*arguments)
            own = perf_counter() - start - (self._charged - charged)
            calls, seconds = self._timings.get((op.name, op.type), (0, 0.0))
            self._timings[op.name, op.type] = calls + 1, seconds + own
            self._charged += own
            return result

        return call

    @property
    def timings(self) -> list[Timing]:
        """The slowest first."""
        return _ranked(Timing(*key, *value) for key, value in self._timings.items())

    def __str__(self) -> str:
        by_type: dict[str, Timing] = {}
        for _, op_type, calls, seconds in self.timings:
            total = by_type.get(op_type, Timing("", op_type, 0, 0.0))
            by_type[op_type] = Timing("", op_type, total.calls + calls, total.seconds + seconds)
        width = max(map(len, ["By operation", *by_type]))
        lines = []
        for title, rows in (("By type", _ranked(by_type.values())), ("By operation", self.timings)):
            lines.append(f"{title:{width}}    calls        ms  share")
            for name, op_type, calls, seconds in rows[:_ROWS]:
                figures = f"{calls:8} {seconds * 1e3:9.3f} {seconds / (self._charged or 1):6.1%}"
                lines.append(f"{op_type:{width}} {figures}  {name}".rstrip())
            lines.append("")
        return "\n".join([*lines, f"{self._charged * 1e3:.3f} ms in kernels"])


def _ranked(timings: Iterable[Timing]) -> list[Timing]:
    return sorted(timings, key=lambda timing: -timing.seconds)

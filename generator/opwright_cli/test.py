"""`opwright test`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from opwright_testing import Suite
from opwright_testing.outcome import Outcome
from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import track
from rich.table import Table

from opwright_cli._common import echo_warnings, opdefs_argument

_STYLES = {"passed": "green", "failed": "red", "not exercised": "yellow"}


@click.command("test")
@opdefs_argument
@click.option("--op", "names", multiple=True, metavar="NAME", help="Test only this op. Repeatable.")
@click.option("--seed", default=0, help="Chooses the calls that are made up.")
@click.option(
    "--backend",
    metavar="MODULE[:NAME]",
    help="Also check this engine, or module of functions, against the kernels.",
)
def command(opdefs: Path, names: Sequence[str], seed: int, backend: str | None) -> None:
    """Check the kernels, shape rules, gradients and doc examples against the definitions."""
    suite = Suite(opdefs, seed=seed, backend=backend)
    echo_warnings(suite.op_set.warnings)
    progress = Console(stderr=True)
    hidden = not progress.is_terminal
    todo = track(
        names or list(suite.ops), "Testing", console=progress, transient=True, disable=hidden
    )
    outcomes = [suite.check(name) for name in todo]
    for outcome in outcomes:
        if not outcome.passed:
            click.echo(f"{outcome}\n")
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(_coverage(outcomes, backend is not None))
    if lacking := [outcome.op.name for outcome in outcomes if outcome.gradient == "missing"]:
        click.echo(f"Float ops with no gradient: {', '.join(lacking)}")
    for outcome in outcomes:
        if versions := ", ".join(map(str, outcome.missing_upgrades)):
            problem = f"is at version {outcome.op.version}, but has no @upgrade from {versions}"
            click.echo(
                f"{outcome.op.name} {problem}. Graphs that were saved then cannot be loaded."
            )
    counts = Counter(map(_status, outcomes))
    shown = [status for status in _STYLES if counts[status] or status == "passed"]
    click.echo(", ".join(f"{counts[status]} {status}" for status in shown))
    if counts["passed"] < len(outcomes):
        raise SystemExit(1)


def _status(outcome: Outcome) -> str:
    return "passed" if outcome.passed else "failed" if outcome.failures else "not exercised"


def _coverage(outcomes: Sequence[Outcome], has_backend: bool) -> Table:
    headings = ["Op", "Result", "Calls", "Dtypes", "Gradient", "Examples"]
    has_expansions = any(outcome.expansions for outcome in outcomes)
    headings += ["Also checked"] * has_expansions
    table = Table(
        *headings, *["Backend", "Declined"] * has_backend, "Never ran with", box=box.SIMPLE_HEAD
    )
    for outcome in outcomes:
        status, dtypes = _status(outcome), outcome.dtypes
        table.add_row(
            outcome.op.name,
            f"[{_STYLES[status]}]{status}",
            str(outcome.calls),
            f"{sum(dtypes.values())}/{len(dtypes)}" if dtypes else "",
            "" if outcome.gradient == "none" else outcome.gradient,
            str(outcome.examples or ""),
            *[escape(", ".join(outcome.expansions))] * has_expansions,
            *[outcome.backend, escape(", ".join(outcome.declined))] * has_backend,
            escape(" ".join(outcome.never_ran_with)) if outcome.passed else "",
        )
    return table

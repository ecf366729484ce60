"""Arguments and reports that several commands share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from opwright.spec import counted

PATH = click.Path(path_type=Path)
OUT_FOLDER = click.Path(path_type=Path, file_okay=False)
opdefs_argument = click.argument("opdefs", type=PATH, default="opdefs")
check_option = click.option("--check", is_flag=True, help="Write nothing; exit 1 if it is stale.")


def echo_warnings(warnings: Iterable[object]) -> None:
    for warning in warnings:
        click.echo(warning, err=True)


def report_changes(root: Path, changed: Sequence[Path], command: str, *, check: bool) -> None:
    """Say what was written under `root`. With `check`, fail if anything would have been."""
    if not changed:
        click.echo(f"{root} is up to date.")
    elif check:
        lines = [*(f"{path} is stale." for path in changed), f"Run `opwright {command}`."]
        click.echo("\n".join(lines), err=True)
        raise SystemExit(1)
    else:
        click.echo(f"Updated {counted(len(changed), 'file')} in {root}.")

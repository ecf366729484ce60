"""`opwright generate`."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import click
from opwright.errors import OpwrightError
from opwright_gen.definitions.folder import definition_paths
from opwright_gen.files import files_under
from opwright_gen.generate import generate

from opwright_cli import describe_failure
from opwright_cli._common import (
    OUT_FOLDER,
    check_option,
    echo_warnings,
    opdefs_argument,
    report_changes,
)

_POLL_SECONDS = 0.2


@click.command("generate")
@opdefs_argument
@click.option(
    "--out", type=OUT_FOLDER, help="The folder for the package. Default: opset.yaml's `out`."
)
@check_option
@click.option("--watch", is_flag=True, help="Generate again whenever a definition changes.")
@click.option(
    "--templates",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="A folder of templates to use in place of the built-in ones (unstable).",
)
def command(
    opdefs: Path, out: Path | None, check: bool, watch: bool, templates: Path | None
) -> None:
    """Write the package of typed wrappers."""

    def run() -> None:
        outcome = generate(opdefs, out, check=check, templates=templates)
        echo_warnings(outcome.warnings)
        report_changes(outcome.package, outcome.changed, "generate", check=check)

    def sources() -> list[Path]:
        return [*definition_paths(opdefs), *(files_under(templates) if templates else ())]

    if watch and check:
        raise click.UsageError("--watch and --check cannot be used together.")
    if watch and opdefs.is_dir():
        click.echo(f"Watching {opdefs}. Ctrl-C stops.")
        with suppress(KeyboardInterrupt):
            _watch(sources, run)
    else:
        run()


def _watch(sources: Callable[[], Sequence[Path]], run: Callable[[], None]) -> None:
    def snapshot() -> object:
        try:
            return [(path, path.stat().st_ctime_ns, path.stat().st_size) for path in sources()]
        except OSError as error:  # an editor is replacing a file
            return str(error)

    handled = previous = None
    while True:
        current = snapshot()
        # Waiting for two equal looks keeps a half-saved file from being generated.
        if current != handled and previous in (None, current):
            handled = current
            try:
                run()
            except (OpwrightError, OSError) as error:
                click.echo(f"{describe_failure(error)}\nThe last good output is kept.", err=True)
        previous = current
        time.sleep(_POLL_SECONDS)

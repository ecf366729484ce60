"""`opwright generate`."""

from pathlib import Path

import click
from opwright_gen.generate import generate

from opwright_cli._common import PATH, check_option, echo_warnings, opdefs_argument, report_changes


@click.command("generate")
@opdefs_argument
@click.option("--out", type=PATH, help="The folder for the package. Default: opset.yaml's `out`.")
@check_option
@click.option(
    "--templates",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="A folder of templates to use in place of the built-in ones (unstable).",
)
def command(opdefs: Path, out: Path | None, check: bool, templates: Path | None) -> None:
    """Write the package of typed wrappers."""
    outcome = generate(opdefs, out, check=check, templates=templates)
    echo_warnings(outcome.warnings)
    report_changes(outcome.package, outcome.changed, "generate", check=check)

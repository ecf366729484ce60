"""`opwright docs`."""

from pathlib import Path

import click
from opwright_gen.targets.docs.site import FORMATS, write_docs

from opwright_cli._common import (
    OUT_FOLDER,
    check_option,
    echo_warnings,
    opdefs_argument,
    report_changes,
)


@click.command("docs")
@opdefs_argument
@click.option("--out", type=OUT_FOLDER, required=True, help="The folder for the pages.")
@click.option(
    "--format", "format_name", type=click.Choice(list(FORMATS)), default="html", show_default=True
)
@check_option
@click.option(
    "--no-kernels",
    is_flag=True,
    help="Run none of the op set's code. Pages then cannot say which ops have kernels.",
)
def command(opdefs: Path, out: Path, format_name: str, check: bool, no_kernels: bool) -> None:
    """Write the API reference.

    Unless --no-kernels is given, this imports the op set's kernel package, which runs its code.
    """
    changed, warnings = write_docs(opdefs, out, format_name, check=check, kernels=not no_kernels)
    echo_warnings(warnings)
    report_changes(out, changed, "docs", check=check)

"""`opwright check`."""

from pathlib import Path

import click
from opwright.spec import counted
from opwright_gen import load

from opwright_cli._common import echo_warnings, opdefs_argument


@click.command("check")
@opdefs_argument
def command(opdefs: Path) -> None:
    """Report every fault in the definitions, as file:line:column: message."""
    op_set = load(opdefs)
    echo_warnings(op_set.warnings)
    click.echo(f"{op_set.package}: {counted(len(op_set.ops), 'op')}, no errors.")

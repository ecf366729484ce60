"""`opwright init`."""

from pathlib import Path

import click
from opwright_gen.starter import create_project

from opwright_cli._common import OUT_FOLDER


@click.command("init")
@click.argument("folder", metavar="DIR", type=OUT_FOLDER)
@click.option("--package", help="The generated package's import name. Default: from DIR's name.")
def command(folder: Path, package: str | None) -> None:
    """Make a working op-set project to start from. No existing file is changed."""
    package = create_project(folder, package)
    click.echo(
        f"Made the op set {package} in {folder}. In there:\n\n"
        "  opwright test              hold the kernels to the definitions in opdefs/\n"
        "  opwright generate          write the typed wrappers after a change\n"
        "  opwright docs --out site   build the API reference"
    )

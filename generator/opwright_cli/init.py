"""`opwright init`."""

from pathlib import Path

import click
from opwright_gen.starter import create_project
from opwright_gen.starter.origin import opwright_requirement

from opwright_cli._common import OUT_FOLDER


@click.command("init")
@click.argument("folder", metavar="DIR", type=OUT_FOLDER)
@click.option("--package", help="The generated package's import name. Default: from DIR's name.")
def command(folder: Path, package: str | None) -> None:
    """Make a working op-set project to start from. No existing file is changed."""
    requirement = opwright_requirement()
    package = create_project(folder, package, requirement)
    click.echo(
        f"Made the op set {package} in {folder}. In there:\n\n"
        "  opwright test              check the kernels against the definitions in opdefs/\n"
        "  opwright generate          write the typed wrappers after a change\n"
        "  opwright docs --out site   build the API reference"
    )
    if requirement is None:
        click.echo(
            "warning: there is no record of where this Opwright came from. "
            f"Add it to the dependencies in {folder / 'pyproject.toml'}.",
            err=True,
        )

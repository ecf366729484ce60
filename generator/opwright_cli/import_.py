"""`opwright import`: definitions from another project's registry."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from opwright.spec import counted
from opwright_gen.importers.draft import Draft, ImportFailure
from opwright_gen.importers.saving import check_target, save_draft

from opwright_cli._common import OUT_FOLDER

_Command = TypeVar("_Command", bound=Callable[..., Any])
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group("import")
def command() -> None:
    """Write definitions for the ops of TensorFlow or ONNX."""


def _target_options(function: _Command) -> _Command:
    package = click.option(
        "--package", required=True, metavar="NAME", help="Import name of the package to generate."
    )
    out = click.option(
        "--out",
        required=True,
        type=OUT_FOLDER,
        help="Folder for the definitions. It must not hold any yet.",
    )
    return package(out(function))


@command.command()
@click.argument("op_list", metavar="[OPS.pbtxt]", required=False, type=_FILE)
@click.option("--library", type=_FILE, help="A custom-op library to load, which runs its code.")
@click.option(
    "--api-def",
    "api_defs",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Folder of api_def files. Repeat it; later folders override earlier ones.",
)
@_target_options
def tensorflow(
    op_list: Path | None, library: Path | None, api_defs: tuple[Path, ...], package: str, out: Path
) -> None:
    """Import a text or binary OpList, or with no file, the installed TensorFlow's ops."""
    from opwright_gen.importers import tensorflow as importer

    if op_list and library:
        raise click.UsageError("give an OpList file or --library, not both.")
    check_target(package, out)
    if op_list:
        registry = importer.read_registry(op_list)
    elif library:
        registry = importer.library_registry(library)
    else:
        registry = importer.installed_registry()
    _save(importer.import_tensorflow(registry, api_defs), package, out)


def _domains(_context: object, _option: object, values: tuple[str, ...]) -> dict[str, int | None]:
    domains = {}
    for value in values:
        name, colon, version = value.partition(":")
        if colon and not version.isdecimal():
            raise click.BadParameter(f'in "{value}", the version must be a whole number.')
        domains[name] = int(version) if colon else None
    return domains


@command.command()
@click.option("--opset", type=int, help="Opset of the default domain.  [default: the newest]")
@click.option(
    "--domain",
    "domains",
    multiple=True,
    metavar="NAME[:OPSET]",
    callback=_domains,
    help="Another domain to include, such as ai.onnx.ml. It can be repeated.",
)
@_target_options
def onnx(opset: int | None, domains: dict[str, int | None], package: str, out: Path) -> None:
    """Import the installed onnx's operator schemas."""
    check_target(package, out)
    try:
        from opwright_gen.importers.onnx import import_onnx
    except ImportError as error:
        raise ImportFailure(
            f"onnx cannot be imported ({error}).\n"
            "  Install it from Opwright's checkout: pip install '.[onnx]'"
        ) from None
    _save(import_onnx(opset, domains), package, out)


def _save(draft: Draft, package: str, out: Path) -> None:
    files = save_draft(draft, package, out)
    if draft.report.sections:
        click.echo(draft.report)
    click.echo(f"Wrote {counted(len(draft.ops), 'op')} to {out}, in {counted(len(files), 'file')}.")

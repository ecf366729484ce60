"""Writes a draft as a definitions folder, once the generator's loader has accepted it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from opwright_gen.definitions.folder import Folder, definition_paths
from opwright_gen.files import create_files
from opwright_gen.importers.draft import Draft, ImportFailure
from opwright_gen.importers.layout import draft_files
from opwright_gen.importers.yaml_text import settings_text
from opwright_gen.problems import DefinitionError, Source
from opwright_gen.targets.loading import load


def check_target(package: str, out: Path) -> None:
    """Refuse a package name that cannot be used, and a folder that holds definitions."""
    if existing := definition_paths(out) if out.exists() else []:
        raise ImportFailure(
            f"{out} already holds definitions, such as {existing[0]}; nothing was written.\n"
            "  Import into a new folder. `opwright diff` compares the two."
        )
    try:
        load(_folder(out, {"opset.yaml": settings_text({"package": package})}))
    except DefinitionError as error:
        raise ImportFailure(f"--package: {error.problems[0].message}") from None


def save_draft(draft: Draft, package: str, out: Path) -> list[Path]:
    """Write the files of `draft` into `out`, or none of them. Returns their paths."""
    check_target(package, out)
    folder = _folder(out, draft_files(draft, package))
    try:
        warnings = load(folder).warnings
    except DefinitionError as error:
        raise ImportFailure(
            f"These definitions would not be valid, so nothing was written:\n{error}"
        ) from None
    for warning in warnings:
        draft.report.add("Warnings", f"{warning.position}: {warning.message}")
    # opset.yaml comes last, so that what a killed import leaves cannot pass for an op set.
    files = {file.path: file.data for file in (*folder.files, folder.opset)}
    create_files(out, files)
    return sorted(files)


def _folder(out: Path, files: Mapping[str, str]) -> Folder:
    sources = {name: Source(out / name, text.encode()) for name, text in files.items()}
    return Folder(out, sources.pop("opset.yaml"), list(sources.values()))

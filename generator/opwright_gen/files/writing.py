"""Writes many files together, one run at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NoReturn

from opwright.errors import OpwrightError
from opwright.file_locks import folder_lock
from opwright.files import reported_as

PARTIAL = ".opwright-partial"


def create_files(root: Path, files: Mapping[Path, bytes]) -> None:
    """Write `files`, which lie under `root`, unless any of them exists."""
    with holding(root):
        if existing := [path for path in files if os.path.lexists(path)]:
            refuse(f"{path} exists already." for path in existing)
        write_together(files)


def refuse(problems: Iterable[str]) -> NoReturn:
    raise OpwrightError("\n".join([*problems, "Nothing was written."]))


def holding(root: Path) -> AbstractContextManager[None]:
    """Make `root` if need be, and keep other runs out of it."""
    _make_folder(root)
    return folder_lock(root)


def _make_folder(path: Path) -> None:
    with reported_as(path):
        os.makedirs(os.path.realpath(path), exist_ok=True)


def write_together(files: Mapping[Path, bytes]) -> None:
    """The caller holds the lock, so the partial files can have fixed names and never pile up."""
    for folder in {path.parent for path in files}:
        _make_folder(folder)
    moves = {}
    try:
        for path, content in files.items():
            target = path.resolve() if path.is_symlink() else path
            partial = target.with_name(f".{target.name}{PARTIAL}")
            with reported_as(path):
                partial.unlink(missing_ok=True)
                moves[partial] = target
                partial.write_bytes(content)
        for partial, target in list(moves.items()):
            with reported_as(target):
                partial.replace(target)
            del moves[partial]
    finally:
        for partial in moves:
            partial.unlink(missing_ok=True)

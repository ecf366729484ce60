"""Writes many files together, one run at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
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
        write_together({str(path): content for path, content in files.items()})


def refuse(problems: Iterable[str]) -> NoReturn:
    raise OpwrightError("\n".join([*problems, "Nothing was written."]))


def holding(root: Path) -> AbstractContextManager[None]:
    """Make `root` if need be, and keep other runs out of it."""
    _make_folder(root)
    return folder_lock(root)


def _make_folder(path: str | Path) -> None:
    with reported_as(path):
        os.makedirs(os.path.realpath(path), exist_ok=True)


def write_together(files: Mapping[str, bytes]) -> None:
    """Write `files`, which are by path. None is replaced until all new contents are on disk.

    The caller holds the lock, so the partial files can have fixed names and never pile up.
    """
    for folder in set(map(os.path.dirname, files)):
        _make_folder(folder)
    partials = {}
    try:
        for path, content in files.items():
            target = os.path.realpath(path) if os.path.islink(path) else path
            folder, name = os.path.split(target)
            partials[target] = partial = Path(folder, f".{name}{PARTIAL}")
            with reported_as(path):
                partial.unlink(missing_ok=True)
                partial.write_bytes(content)
        for target in list(partials):
            with reported_as(target):
                os.replace(partials[target], target)
            del partials[target]
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()

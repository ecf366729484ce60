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
_BUFFER_SIZE = 4096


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
    partials, path = {}, ""
    try:
        for path, content in files.items():
            target = os.path.realpath(path) if os.path.islink(path) else path
            name = os.path.basename(target)
            partials[target] = partial = f"{target.removesuffix(name)}.{name}{PARTIAL}"
            _write_new(partial, content)
        for path in list(partials):
            os.replace(partials[path], path)
            del partials[path]
    except OSError:
        with reported_as(path):
            raise
    finally:
        for partial in partials.values():
            with suppress(OSError):
                os.unlink(partial)


def _write_new(path: str, content: bytes) -> None:
    """What a killed run left at `path` is removed, and never followed."""
    try:
        # A given size spares Python asking whether the file is a terminal.
        with open(path, "xb", buffering=_BUFFER_SIZE) as file:
            file.write(content)
    except FileExistsError:
        os.unlink(path)
        _write_new(path, content)

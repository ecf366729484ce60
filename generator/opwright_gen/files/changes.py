"""Brings a folder in line with generated files, touching only what the same command wrote."""

from __future__ import annotations

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from opwright_gen.files.survey import Survey
from opwright_gen.files.writing import PARTIAL, holding, refuse, write_together


class Changes(NamedTuple):
    """What stands between a folder and its wanted `files`, as `plan_changes` finds it."""

    root: Path
    files: Mapping[str, bytes]
    command: str
    base: Path | None
    written: list[str]
    removed: list[str]
    miscased: list[Path]

    @property
    def paths(self) -> list[Path]:
        changed = [self.root / name for name in sorted([*self.written, *self.removed])]
        return list(dict.fromkeys(changed + self.miscased)) if self.miscased else changed

    def apply(self) -> None:
        """Make the changes. No file is replaced until all new contents are on disk."""
        if self.written or self.removed or self.miscased:
            with holding(self.root):
                # Another run may have been here since this plan was made.
                plan_changes(self.root, self.files, self.command, self.base)._carry_out()

    def _carry_out(self) -> None:
        removed = [self.root / name for name in self.removed]
        # First, because the new partial files may have the same names.
        for path in removed:
            if path.name.endswith(PARTIAL):
                path.unlink()
        root = os.path.join(self.root, "")
        write_together({root + name: self.files[name] for name in self.written})
        for path in removed:
            path.unlink(missing_ok=True)
        for path in self.miscased:
            # In two steps, since some systems see nothing to do in a rename to the same file.
            path.rename(path.with_name(f"{path.name}.renaming")).rename(path)
        _remove_bytecode(self.root, [*self.written, *self.removed])
        for folder in {path.parent for path in removed}:
            self._prune(folder)

    def _prune(self, folder: Path) -> None:
        with suppress(OSError):
            while folder != self.root:
                with suppress(FileNotFoundError):
                    (folder / "__pycache__").rmdir()
                folder.rmdir()
                folder = folder.parent


def plan_changes(
    root: Path, files: Mapping[str, bytes], command: str, base: Path | None = None
) -> Changes:
    """Compare `root` with `files`, which are by relative path. Nothing is written yet.

    If `root` is a package in the folder `base`, the case of the package's name counts too.
    """
    found = Survey(root, files, command, base)
    if found.foreign:
        problem = f"was not written by `opwright {command}`; move it away first."
        refuse(f"{root / name} {problem}" for name in found.foreign)
    written = [name for name, new in files.items() if not _is_same(found.files.get(name), new)]
    return Changes(root, files, command, base, written, found.stale, found.miscased)


def _is_same(old: bytes | None, new: bytes) -> bool:
    return old == new or (old is not None and old.replace(b"\r\n", b"\n") == new)


def fingerprint(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(b"%s\0%d\0" % (os.fsencode(name), len(content)))
        digest.update(content)
    return digest.hexdigest()


def is_unchanged(
    root: Path, names: Iterable[str], digest: str, command: str, base: Path | None = None
) -> bool:
    """Whether `plan_changes` is sure to find nothing to do for files with this `fingerprint`."""
    found = Survey(root, set(names), command, base)
    return not (found.stale or found.miscased) and fingerprint(found.files) == digest


def _remove_bytecode(root: Path, names: Iterable[str]) -> None:
    """Python trusts bytecode whose source has the same size and the same second."""
    modules = defaultdict(set)
    for folder, _, name in (each.rpartition("/") for each in names):
        modules[folder].add(name.casefold())
    for folder, sources in modules.items():
        for bytecode in (root / folder).glob("__pycache__/*.pyc"):
            if f"{bytecode.name.partition('.')[0]}.py".casefold() in sources:
                bytecode.unlink(missing_ok=True)

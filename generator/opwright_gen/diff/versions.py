"""Loads an op set from a folder or from a git revision."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from opwright.errors import NotFoundError

from opwright_gen.definitions.folder import folder_of, is_definition
from opwright_gen.model import OpSetDef
from opwright_gen.problems import Source
from opwright_gen.targets.loading import load


def load_version(name: str, opdefs: str) -> OpSetDef:
    """`name` is a folder, `REVISION:FOLDER`, or a revision in which the folder is `opdefs`."""
    if Path(name).is_dir():
        return load(name)
    tree = name.rstrip("/") if ":" in name else f"{name}:./{os.path.relpath(opdefs)}"
    try:
        listing = _git("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree)
    except (OSError, subprocess.CalledProcessError) as error:
        said = getattr(error, "stderr", b"").decode(errors="replace").strip() or str(error)
        wanted = "" if ":" in name else f" that has the folder {opdefs} (see --opdefs)"
        problem = f"{name} is neither a folder nor a git revision{wanted}"
        raise NotFoundError(f"{problem}.\n  git: {said}") from None
    sources = []
    for entry in filter(None, listing.decode().split("\0")):
        about, _, path = entry.partition("\t")
        if is_definition(path):
            sources.append(Source(Path(tree, path), _git("cat-file", "blob", about.split()[2])))
    return load(folder_of(Path(tree), sources))


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout

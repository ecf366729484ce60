"""Loads an op set for the built-in targets, so that one run reports their objections too."""

from __future__ import annotations

from pathlib import Path

from opwright_gen.definitions.folder import Folder
from opwright_gen.definitions.load import load_definitions
from opwright_gen.model import OpSetDef
from opwright_gen.targets.python.collisions import check_names


def load(folder: Path | str | Folder) -> OpSetDef:
    """The op set that a folder defines. A `DefinitionError` lists every fault in it."""
    return load_definitions(folder, checks=[check_names])

"""Imports an author's project from its checkout, with no install step."""

from __future__ import annotations

import atexit
import importlib
import shutil
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from opwright_gen.generate import generate
from opwright_gen.model import OpSetDef


def import_package(op_set: OpSetDef) -> ModuleType:
    """The generated package, with the kernel package on the path.

    If the package on disk is stale, a fresh one is imported from a temporary folder, so that what
    is tested is always the definitions.
    """
    roots = op_set.source_roots
    if op_set.package not in sys.modules and generate(op_set.folder, check=True).changed:
        roots.insert(0, Path(tempfile.mkdtemp(prefix="opwright-")))
        atexit.register(shutil.rmtree, roots[0], ignore_errors=True)
        generate(op_set.folder, roots[0])
    sys.path[:0] = [str(path) for path in roots if str(path) not in sys.path]
    importlib.invalidate_caches()
    return importlib.import_module(op_set.package)

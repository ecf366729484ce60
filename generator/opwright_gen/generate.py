"""From a folder of definitions to a package on disk."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import opwright.spec

from opwright_gen.definitions.folder import read_folder, read_header
from opwright_gen.files import files_under, fingerprint, is_unchanged, plan_changes
from opwright_gen.problems import Report
from opwright_gen.targets.loading import load


class Outcome(NamedTuple):
    package: Path
    changed: list[Path]
    """The files that were written or removed; with `check`, those that would be."""
    warnings: list[str]


def generate(
    opdefs: Path, out: Path | None = None, *, check: bool = False, templates: Path | None = None
) -> Outcome:
    """Write the package that `opdefs` defines into `out`. With `check`, only compare."""
    folder = read_folder(opdefs)
    header = read_header(folder, Report())
    out = out or header.out
    package = out.joinpath(*header.package.split("."))

    # A run that would change nothing is recognised by a digest of all that it reads and writes.
    stamp = package / "__pycache__" / "opwright.json"
    tools = [Path(__file__).parent, Path(opwright.spec.__file__).parent, *filter(None, [templates])]
    sources = _digest(source.data for source in (folder.opset, *folder.files))
    inputs = [sources, *map(_digest_tree, tools)]
    with suppress(OSError, TypeError, ValueError):
        last_inputs, names, digest = json.loads(stamp.read_bytes())
        is_same_job = not check and last_inputs == inputs
        if is_same_job and is_unchanged(package, names, digest, "generate", out):
            return Outcome(package, [], [])

    from opwright_gen.targets.python.render import render_package, require_nothing_hidden

    op_set = load(folder)
    files = render_package(op_set, templates)
    changes = plan_changes(package, files, "generate", out)
    require_nothing_hidden(package, files, changes.removed)
    warnings = list(map(str, op_set.warnings))
    if not check:
        changes.apply()
        # With warnings there is no stamp, so that every run repeats them.
        if not warnings:
            with suppress(OSError):
                stamp.parent.mkdir(exist_ok=True)
                stamp.write_text(json.dumps([inputs, [*changes.files], fingerprint(changes.files)]))
    return Outcome(package, changes.paths, warnings)


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def _digest_tree(root: Path) -> str:
    paths = filter(Path.is_file, files_under(root))
    return _digest(bytes(path.relative_to(root)) + b"\0" + path.read_bytes() for path in paths)

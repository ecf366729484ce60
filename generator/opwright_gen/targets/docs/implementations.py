"""Finds which ops have kernels and rules.

Registering is ordinary Python, with loops and computed names, so only importing the kernel package
gives the exact answer. That happens in a process of its own, against wrappers rendered for the
purpose: the generated package may be missing or stale, and the author's code may do anything.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from opwright_gen.files import plan_changes
from opwright_gen.model import OpSetDef
from opwright_gen.targets.python.render import render_package

_SECONDS_ALLOWED = 120

Roles = Mapping[str, Sequence[str | int | None]]
"""For each decorator, such as `kernel`, an item for each use on an op. One left out is unknown.

The item is a lowering's package or an upgrade's version.
"""


class Implementations(NamedTuple):
    roles: Mapping[str, Roles]
    """By op name."""
    warnings: list[str]


def find_implementations(op_set: OpSetDef) -> Implementations:
    if op_set.kernels is None:
        return Implementations({}, [])
    with tempfile.TemporaryDirectory() as scratch:
        wrappers, answer = Path(scratch, "wrappers"), Path(scratch, "answer.json")
        plan_changes(wrappers, render_package(op_set), "generate").apply()
        question = {
            "package": op_set.package,
            "folders": [str(wrappers), str(op_set.out.joinpath(*op_set.package.split(".")))],
            "path": [*map(str, op_set.source_roots), *sys.path],
            "groups": {op.name: ".".join(op.group) for op in op_set.ops if not op.hidden},
            "answer": str(answer),
        }
        try:
            subprocess.run(
                [sys.executable, "-B", "-P", str(Path(__file__).with_name("probe.py"))],
                input=json.dumps(question).encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS_ALLOWED,
                check=False,
            )
            roles, failures = json.loads(answer.read_bytes())
        except subprocess.TimeoutExpired:
            roles, failures = {}, [f"importing {op_set.kernels} took over {_SECONDS_ALLOWED} s"]
        except FileNotFoundError:
            roles, failures = {}, [f"importing {op_set.kernels} ended the process"]
    outcome = 'The pages say "unknown" for what it would register.'
    return Implementations(roles, [f"warning: {text.rstrip('.')}. {outcome}" for text in failures])

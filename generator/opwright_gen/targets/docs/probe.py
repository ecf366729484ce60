"""The script that `find_implementations` runs: it asks the runtime what is registered."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

ROLES = ("kernel", "composite", "gradient", "lowering", "upgrade")


def load_wrappers(package: str, folders: list[str]) -> None:
    """Import the package from the first folder. The others may hold hand-written modules."""
    spec = importlib.util.spec_from_file_location(
        package, Path(folders[0], "__init__.py"), submodule_search_locations=folders
    )
    assert spec and spec.loader
    module = sys.modules[package] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def ask(
    package: str, groups: Mapping[str, str]
) -> tuple[dict[str, dict[str, list[object]]], list[str]]:
    """Each op's roles, and what went wrong."""
    from opwright.errors import OpwrightError  # found only once the path is set

    op_set = importlib.import_module(f"{package}._opset").OP_SET
    roles: dict[str, dict[str, list[object]]] = {name: {} for name in groups}
    failures: dict[tuple[str, str], str] = {}
    for role in ROLES:
        for name, group in groups.items():
            if (role, group) not in failures:
                try:
                    roles[name][role] = sorted(op_set.rules(role, name))
                except OpwrightError as error:
                    failures[role, group] = str(error)
    return roles, sorted(set(failures.values()))


if __name__ == "__main__":
    question = json.load(sys.stdin)
    sys.path[:] = question["path"]
    load_wrappers(question["package"], question["folders"])
    Path(question["answer"]).write_text(json.dumps(ask(question["package"], question["groups"])))
    os._exit(0)  # without waiting for threads that the author's code may have started

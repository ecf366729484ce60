"""Packages whose members are imported on first use."""

import ast
import importlib
import sys
from collections.abc import Callable, Mapping


def lazy_exports(package: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package, which also gains an `__all__`.

    It exports what it shows to type checkers: each `from module import Name as Name` that stands
    under `if TYPE_CHECKING:` in its source.
    """
    namespace = vars(sys.modules[package])
    source = namespace["__spec__"].loader.get_source(package)
    homes = {
        member.name: "." * statement.level + (statement.module or "")
        for block in ast.parse(source).body
        if isinstance(block, ast.If)
        for statement in block.body
        if isinstance(statement, ast.ImportFrom)
        for member in statement.names
        if member.asname == member.name
    }
    namespace["__all__"] = list(homes)

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if homes[name] in (".", package):
            return importlib.import_module(f".{name}", package)
        value = namespace[name] = getattr(importlib.import_module(homes[name], package), name)
        return value

    return load, lambda: sorted({*namespace, *homes})


def alias_subpackages(package: str, folders: Mapping[str, str]) -> None:
    """Make subpackages importable by names that their folders cannot have, such as `aux`.

    `folders` gives each one's real name by its public name. Both are relative to `package`, and a
    parent comes before its children.
    """
    for public, real in folders.items():
        module = sys.modules[f"{package}.{public}"] = importlib.import_module(f".{real}", package)
        parent, _, name = f"{package}.{public}".rpartition(".")
        setattr(sys.modules[parent], name, module)
        if name not in sys.modules[parent].__all__:
            sys.modules[parent].__all__.append(name)

"""Packages whose members are imported on first use."""

import dis
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType


def lazy_exports(package: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package, which also gains an `__all__`.

    It exports what it shows to type checkers: each `from module import Name as Name` that stands
    under `if TYPE_CHECKING:`. Call it in the `else` of that block.
    """
    namespace = vars(sys.modules[package])
    homes = dict(_skipped_imports(sys._getframe(1).f_code))
    namespace["__all__"] = list(homes)

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        if homes[name] in (".", package):
            return importlib.import_module(f".{name}", package)
        value = namespace[name] = getattr(importlib.import_module(homes[name], package), name)
        return value

    return load, lambda: sorted({*namespace, *homes})


def _skipped_imports(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each name that a module imports after its first `if`, and where from.

    They are read from the bytecode, as a frozen application has no source.
    """
    level, module, is_past_if = 0, "", False
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            module = "." * level + instruction.argval
        elif instruction.opname == "IMPORT_FROM" and is_past_if:
            yield instruction.argval, module
        elif "JUMP" in instruction.opname:
            is_past_if = True
        elif instruction.opname.startswith("LOAD") and type(instruction.argval) is int:
            level = instruction.argval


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

"""The names that one generated module imports.

A name is written plainly unless an op's name, input or attr could hide it. Then it gets a leading
underscore, which no name from a definition has.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from opwright.spec import DTypeMap, EnumType, StructType
from opwright.spec.dtypes import DTYPES

from opwright_gen.targets.python.layout import TYPES_MODULE
from opwright_gen.targets.python.names import definition_name
from opwright_gen.targets.python.source import Brackets, import_order, lay_out, natural_key

_EXPORTS = {
    "builtins": "bool complex float int list object property staticmethod str tuple type",
    "collections.abc": "Callable Sequence",
    "functools": "cached_property",
    "importlib": "import_module",
    "typing": "TYPE_CHECKING Any Concatenate Generic Literal Self TypeAlias final overload",
    "opwright": "UNSET Array DType DTypeLike Function Operand OperandLike Scope Shape ShapeLike"
    " Unset dtypes",
    "opwright.lazy": "alias_subpackages lazy_exports",
    "opwright.spec": "ArgDef AttrDef Constraint DTypeMap EnumType FuncSignature ListType OpDef"
    " StructLiteral StructType TensorLiteral",
    "opwright.wrappers": "BaseAttrs BaseInputs Facade ListOutput MultiOutput NoOutput SingleOutput"
    " Struct also_named create_op deprecated",
    "typing_extensions": "TypeVar",
    "numpy": "np",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
_STANDARD = ("builtins", "collections.abc", "functools", "importlib", "typing")
_NARROWEST_WIDTH = 88  # an import of this length suits the settings of any project


class Spellings(NamedTuple):
    libraries: dict[str, str]
    package: dict[tuple[str, str], str]


class Symbols(dict[str, str]):
    """`py["Sequence"]` is that name's spelling in this module. Asking for it imports it.

    `depth` is the number of folders between the module and the package's root.
    """

    def __init__(self, hidden: Container[str] = (), depth: int = 0) -> None:
        self._hidden = hidden
        self.to_root = "." * (depth + 1)
        self._from_package: dict[tuple[str, str], str] = {}

    def __missing__(self, name: str) -> str:
        if name not in _HOMES:
            raise KeyError(name)
        spelling = self[name] = f"_{name}" if name in self._hidden else name
        return spelling

    def from_package(self, module: str, name: str, spelling: str | None = None) -> str:
        """Import a name from one of the modules at the package's root, and give its spelling."""
        if (module, name) not in self._from_package:
            spelling = spelling or name
            while (
                spelling in self._hidden
                or spelling in _HOMES
                or spelling in self._from_package.values()
            ):
                spelling = f"_{spelling}_"
            self._from_package[module, name] = spelling
        return self._from_package[module, name]

    def named_type(self, name: str) -> str:
        """The alias of one of the op set's enums, or the class of one of its structs."""
        return self.from_package(TYPES_MODULE, name)

    def named_definition(self, value: EnumType | StructType | DTypeMap) -> str:
        """The constant that holds the definition of an enum, a struct or a dtype map."""
        return self.from_package(TYPES_MODULE, definition_name(value))

    def dtype(self, name: str, *, evaluated: bool = False) -> str:
        """The scalar type. Where it is `evaluated`, it must not cause ml_dtypes to be imported."""
        info = DTYPES[name]
        spelling = f"{self['np' if info.provider == 'numpy' else 'dtypes']}.{info.python_name}"
        return f'"{spelling}"' if evaluated and info.provider == "ml_dtypes" else spelling

    def snapshot(self) -> Spellings:
        return Spellings(dict(self), dict(self._from_package))

    def spells_like(self, other: Spellings) -> bool:
        """Ask for all the names that another module did, and say whether they come out alike."""
        libraries = {name: self[name] for name in other.libraries}
        package = {key: self.from_package(*key) for key in other.package}
        return (libraries, package) == other

    @property
    def imports(self) -> str:
        """The statements for all names asked for so far, in the sections that isort makes."""
        own = _package_imports(self.to_root, frozenset(self._from_package.items()))
        return "\n\n".join(filter(None, [*_library_imports(frozenset(self.items())), own]))


def _member(name: str, spelling: str) -> str:
    return name if spelling == name else f"{name} as {spelling}"


@lru_cache(maxsize=1024)
def _package_imports(to_root: str, spellings: frozenset[tuple[tuple[str, str], str]]) -> str:
    members: dict[str, list[str]] = {}
    for (module, name), spelling in spellings:
        members.setdefault(to_root + module, []).append(_member(name, spelling))
    return "\n".join(import_statements(members))


@lru_cache(maxsize=1024)  # many ops need the same names
def _library_imports(spellings: frozenset[tuple[str, str]]) -> tuple[str, str]:
    standard: dict[str, list[str]] = {}
    others: dict[str, list[str]] = {}
    numpy = []
    for name, spelling in spellings:
        if name == "np":
            numpy.append(f"import numpy as {spelling}")
        elif spelling != name or _HOMES[name] != "builtins":
            section = standard if _HOMES[name] in _STANDARD else others
            section.setdefault(_HOMES[name], []).append(_member(name, spelling))
    return "\n".join(import_statements(standard)), "\n".join(numpy + import_statements(others))


def import_statements(members: Mapping[str, Iterable[str]], indent: int = 0) -> list[str]:
    """The statements that isort would write for the members of each module."""
    modules = sorted(members, key=lambda module: (natural_key(module.lower()), module))
    return [line for each in modules for line in _from(each, frozenset(members[each]), indent)]


@lru_cache(maxsize=1024)
def _from(module: str, members: frozenset[str], indent: int) -> list[str]:
    """One statement for the plain members, and one for each alias."""
    ordered = sorted(members, key=import_order) if len(members) > 1 else list(members)
    plain = [member for member in ordered if " " not in member]
    groups = [[m] if " " in m else plain for m in ordered if " " in m or m == plain[0]]
    start = f"from {module} import "
    return [
        line
        if len(line := start + ", ".join(group)) <= _NARROWEST_WIDTH - indent
        else lay_out(Brackets(f"{start}(", group), indent, width=0)
        for group in groups
    ]

"""The names that one generated module borrows or declares for its own use.

A borrowed name is written plainly unless an op's name, input or attr could hide it. Then it gets
a leading underscore, which no name from a definition has.
"""

from __future__ import annotations

import textwrap
from collections.abc import Collection, Mapping
from typing import NamedTuple

from opwright.spec.dtypes import DTYPES

from opwright_gen.targets.python.names import camel_case, snake_case
from opwright_gen.targets.python.source import (
    WIDTH,
    Brackets,
    Code,
    in_import_order,
    lay_out,
    literal,
    natural_key,
    tuple_of,
)

_EXPORTS = {
    "builtins": "bool complex float int property staticmethod str tuple type",
    "collections.abc": "Sequence",
    "functools": "cached_property",
    "typing": "TYPE_CHECKING Any Generic Literal Self TypeAlias final overload",
    "opwright": "UNSET Array DType DTypeLike Function Operand OperandLike Scope Shape ShapeLike"
    " Unset dtypes",
    "opwright.lazy": "lazy_exports",
    "opwright.spec": "ArgDef AttrDef ListType OpDef TensorLiteral",
    "opwright.wrappers": "BaseAttrs BaseInputs Facade ListOutput MultiOutput NoOutput SingleOutput"
    " also_named create_op deprecated",
    "typing_extensions": "TypeVar",
    "numpy": "np",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
_STANDARD = ("builtins", "collections.abc", "functools", "typing")
_NARROWEST_WIDTH = 88  # an import of this length suits the settings of any project


class DTypeUnion(NamedTuple):
    name: str
    lines: list[str]


class Symbols(dict[str, str]):
    """`py["Sequence"]` is that name's spelling in this module. Asking for it imports it."""

    def __init__(
        self, hidden: Collection[str] = (), sets: Mapping[str, tuple[str, ...]] | None = None
    ) -> None:
        self._hidden = hidden
        self._sets = sorted((sets or {}).items(), key=lambda item: -len(item[1]))
        self._set_names: dict[frozenset[str], str] = {}
        self._unions: dict[str, DTypeUnion] = {}
        self._declarations: dict[str, Code] = {}
        self._constants: dict[tuple[str, ...], str] = {}

    def __missing__(self, name: str) -> str:
        if name not in _HOMES:
            raise KeyError(name)
        spelling = self[name] = f"_{name}" if name in self._hidden else name
        return spelling

    def dtype(self, name: str, *, evaluated: bool = False) -> str:
        """The scalar type. Where it is `evaluated`, it must not cause ml_dtypes to be imported."""
        info = DTYPES[name]
        spelling = f"{self['np' if info.provider == 'numpy' else 'dtypes']}.{info.python_name}"
        return f'"{spelling}"' if evaluated and info.provider == "ml_dtypes" else spelling

    def dtype_names(self, dtypes: tuple[str, ...]) -> str:
        """Source for the tuple of names: a constant, if it is long."""
        if len(dtypes) < 4:
            return literal(dtypes)
        if dtypes not in self._constants:
            name = f"_{snake_case(self._set_name(dtypes)).upper()}_DTYPES"
            name += str(len(self._constants)) * (name in self._declarations)
            self._constants[dtypes] = name
            self._declarations[name] = tuple_of(list(map(literal, dtypes)), f"{name} = ")
        return self._constants[dtypes]

    def type_variable(self, attr: str, dtypes: tuple[str, ...] | None, repeat: int) -> str:
        """The variable for an attr's dtype, after `repeat` other attrs with the same choice."""
        stem = self._set_name(dtypes) if dtypes else "Any"
        name = f"_{stem}T{repeat + 1 if repeat else ''}"
        if name not in self._declarations:
            self._declare(name, self._bound(stem, dtypes) if dtypes else None, self["Any"])
        return name

    def class_variable(self, attr: str, index: int) -> str:
        """The variable for a wrapper's dtype. `create` must use others, as it is static."""
        name = f"_T{index + 1 if index else ''}"
        if name not in self._declarations:
            self._declare(name, None, self["Any"])
        return name

    def defaulted_variable(self, attr: str, default: str) -> str:
        """The variable for the dtype that an `Attrs` chooses."""
        name = f"_ChosenOr{camel_case([default])}"
        self._declare(name, None, self.dtype(default, evaluated=True))
        return name

    def _declare(self, name: str, bound: str | None, default: str) -> None:
        items = [literal(name), f"bound={bound or self['np'] + '.generic'}", f"default={default}"]
        self._declarations[name] = Brackets(f"{name} = {self['TypeVar']}(", items)

    def _bound(self, stem: str, dtypes: tuple[str, ...]) -> str:
        union = " | ".join(map(self.dtype, dtypes))
        if len(union) < WIDTH - 20:
            return f'"{union}"'
        lines = textwrap.wrap(union.replace("| ", "|"), WIDTH - 20)
        name = f"_{stem}DType"
        self._unions[name] = DTypeUnion(name, [line.replace("|", "| ") for line in lines])
        return f'"{name}"'

    def _set_name(self, dtypes: tuple[str, ...]) -> str:
        key = frozenset(dtypes)
        if key not in self._set_names:
            words, rest = [], set(key)
            for word, members in self._sets:
                if rest.issuperset(members):
                    words.append(word)
                    rest.difference_update(members)
            words += [dtype for dtype in dtypes if dtype in rest]
            name = camel_case(["_or_".join(words)])
            if len(words) > 3 or name in ("Any", *self._set_names.values()) or name[:3] == "Set":
                name = f"Set{len(self._set_names) + 1}"
            self._set_names[key] = name
        return self._set_names[key]

    @property
    def unions(self) -> list[DTypeUnion]:
        """Bounds that are too long to write in place."""
        return sorted(self._unions.values())

    @property
    def declarations(self) -> list[Code]:
        return [self._declarations[name] for name in sorted(self._declarations, key=natural_key)]

    @property
    def imports(self) -> list[list[str]]:
        """The statements for all names asked for so far: the standard library's, then others."""
        by_module: dict[str, list[str]] = {}
        for name, spelling in self.items():
            if name != "np" and (spelling != name or _HOMES[name] != "builtins"):
                member = name if spelling == name else f"{name} as {spelling}"
                by_module.setdefault(_HOMES[name], []).append(member)
        standard: list[str] = []
        others = [f"import numpy as {self['np']}"] if "np" in self else []
        for module in sorted(by_module):
            (standard if module in _STANDARD else others).extend(
                import_from(module, by_module[module])
            )
        return [section for section in (standard, others) if section]


def import_from(module: str, members: list[str], indent: int = 0) -> list[str]:
    """The statements that isort would write: one for plain members, and one for each alias."""
    ordered = in_import_order(members)
    plain = [member for member in ordered if " " not in member]
    groups = [[m] if " " in m else plain for m in ordered if " " in m or m == plain[0]]
    start = f"from {module} import "
    return [
        line
        if len(line := start + ", ".join(group)) <= _NARROWEST_WIDTH - indent
        else lay_out(Brackets(f"{start}(", group), indent, width=0)
        for group in groups
    ]

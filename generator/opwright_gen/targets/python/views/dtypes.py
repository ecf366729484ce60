"""The type variables and the tuples of dtype names that a package's modules share."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Container, Mapping
from typing import NamedTuple

from opwright.spec.dtypes import DTYPES

from opwright_gen.targets.python.layout import DTYPES_MODULE
from opwright_gen.targets.python.names import camel_case, snake_case
from opwright_gen.targets.python.source import WIDTH, Brackets, Code, literal, natural_key, tuple_of
from opwright_gen.targets.python.views.symbols import Symbols

_FAMILIES = {
    "float": ("float16", "bfloat16", "float32", "float64"),
    "complex": ("complex64", "complex128"),
    "int": ("int8", "int16", "int32", "int64"),
    "uint": ("uint8", "uint16", "uint32", "uint64"),
}
"""Words for the dtypes that the author's own sets leave over."""


class DTypeUnion(NamedTuple):
    name: str
    lines: list[str]


class DTypesModule:
    """Declares each name when it is first asked for. A name says which dtypes it stands for."""

    def __init__(self, sets: Mapping[str, tuple[str, ...]]) -> None:
        self.py = Symbols()
        self._sets = [*sorted(sets.items(), key=lambda item: -len(item[1])), *_FAMILIES.items()]
        self._stems: dict[frozenset[str], str] = {}
        self._constants: dict[tuple[str, ...], str] = {}
        self._unions: dict[str, DTypeUnion] = {}
        self._declarations: dict[str, Code] = {}

    def constant(self, dtypes: tuple[str, ...]) -> str:
        if dtypes not in self._constants:
            wanted = f"{snake_case(self.stem(dtypes)).upper()}_DTYPES"
            name = self._constants[dtypes] = _numbered(wanted, self._declarations)
            self._declarations[name] = tuple_of(list(map(literal, dtypes)), f"{name} = ")
        return self._constants[dtypes]

    def variable(
        self, name: str, bound: tuple[str, ...] | None = None, default: str | None = None
    ) -> str:
        if name not in self._declarations:
            py = self.py
            items = [
                literal(name),
                f"bound={self._union(bound) if bound else py['np'] + '.generic'}",
                f"default={py.dtype(default, evaluated=True) if default else py['Any']}",
            ]
            self._declarations[name] = Brackets(f"{name} = {py['TypeVar']}(", items)
        return name

    def _union(self, dtypes: tuple[str, ...]) -> str:
        union = " | ".join([self.py.dtype(name) for name in DTYPES if name in dtypes])
        if len(union) < WIDTH - 20:
            return f'"{union}"'
        lines = textwrap.wrap(union.replace("| ", "|"), WIDTH - 20)
        name = f"{self.stem(dtypes)}DType"
        self._unions[name] = DTypeUnion(name, [line.replace("|", "| ") for line in lines])
        return f'"{name}"'

    def stem(self, dtypes: tuple[str, ...]) -> str:
        """Words for a set of dtypes, such as `FloatOrInt32_64`."""
        key = frozenset(dtypes)
        if key not in self._stems:
            others = DTYPES.keys() - key
            words = f"AnyBut{self._words(others)}" if len(others) < 8 else self._words(set(key))
            self._stems[key] = _numbered(words, {"Any", "In", "Out", *self._stems.values()})
        return self._stems[key]

    def _words(self, rest: set[str]) -> str:
        words = []
        for word, members in self._sets:
            if rest.issuperset(members):
                words.append(camel_case([word]))
                rest.difference_update(members)
        widths: dict[str, list[str]] = {}
        for name in filter(rest.__contains__, DTYPES):
            family = re.sub(r"\d.*", "", name)
            widths.setdefault(family, []).append(name.removeprefix(family))
        words += [family.title() + "_".join(each) for family, each in widths.items()]
        return "Or".join(words)

    @property
    def unions(self) -> list[DTypeUnion]:
        """Bounds that are too long to write in place."""
        return sorted(self._unions.values())

    @property
    def declarations(self) -> list[Code]:
        return [self._declarations[name] for name in sorted(self._declarations, key=natural_key)]


def _numbered(name: str, taken: Container[str]) -> str:
    number = 1
    while (free := f"{name}_{number}" if number > 1 else name) in taken:
        number += 1
    return free


class DTypeNames:
    """What one module calls an op's dtypes. Asking for a name imports it."""

    def __init__(self, shared: DTypesModule, py: Symbols) -> None:
        self._shared, self._py = shared, py

    def _imported(self, name: str) -> str:
        return self._py.from_package(DTYPES_MODULE, name)

    def names(self, dtypes: tuple[str, ...]) -> str:
        """Source for the tuple of names: a constant, if it is long."""
        return literal(dtypes) if len(dtypes) < 4 else self._imported(self._shared.constant(dtypes))

    def method_variable(self, attr: str, dtypes: tuple[str, ...] | None, repeat: int) -> str:
        """The variable for an attr's dtype, after `repeat` other attrs with the same choice."""
        stem = self._shared.stem(dtypes) if dtypes else "Any"
        return self._imported(self._shared.variable(f"{stem}T{_ordinal(repeat)}", dtypes))

    def class_variable(self, attr: str, index: int) -> str:
        """The variable for a wrapper's dtype. `create` must use others, as it is static."""
        return self._imported(self._shared.variable(f"OutT{_ordinal(index)}"))

    def inputs_variable(self, attr: str, index: int) -> str:
        """The variable for a dtype in `Inputs`. A nested class cannot use the wrapper's."""
        return self._imported(self._shared.variable(f"InT{_ordinal(index)}"))

    def defaulted_variable(self, attr: str, default: str) -> str:
        """The variable for the dtype that an `Attrs` chooses."""
        name = f"ChosenOr{camel_case([default])}"
        return self._imported(self._shared.variable(name, default=default))


def _ordinal(index: int) -> str:
    return str(index + 1) if index else ""

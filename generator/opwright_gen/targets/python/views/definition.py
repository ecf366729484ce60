"""Definitions as the data that generated code hands to the runtime.

The fields of the spec's classes say what is written, so a new key needs nothing here.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping
from functools import cache
from itertools import compress, count
from operator import attrgetter, ne
from typing import Any, NamedTuple

from opwright.spec import ArgDef, AttrDef, DTypeMap, EnumType, StructLiteral, StructType

from opwright_gen.targets.python.source import (
    Brackets,
    Code,
    bracketed,
    keywords,
    lines_literal,
    literal,
    string_literal,
    tuple_of,
)
from opwright_gen.targets.python.views.dtypes import DTypeNames
from opwright_gen.targets.python.views.symbols import Symbols

_REQUIRED = dataclasses.MISSING


class DefinitionWriter:
    def __init__(self, py: Symbols, dtypes: DTypeNames) -> None:
        self._py, self._dtypes = py, dtypes

    def record(self, value: Any, prefix: str = "") -> Code:
        """The call that makes a record of the spec, less what the model has added to it."""
        name, read, defaults, labels = _spec_of(value.__class__)
        items: list[Code] = []
        held = read(value)
        for index in compress(count(), map(ne, held, defaults)):
            each, label = held[index], labels[index]
            if type(each) is str:
                items.append(
                    lines_literal(each, label) if "\n" in each else label + string_literal(each)
                )
            elif label == "allowed=" and value.kind == "type":
                items.append(label + self._dtypes.names(each))
            else:
                items.append(self.value(each, label))
        return bracketed(f"{prefix}{self._py[name]}(", items)

    def value(self, value: Any, prefix: str = "") -> Code:
        py = self._py
        if isinstance(value, (ArgDef, AttrDef)):
            return self.record(value, prefix)
        if type(value) in (str, int, bool) or value is None:
            return prefix + literal(value)
        if type(value) is tuple:
            return tuple_of(list(map(self.value, value)), prefix)
        if isinstance(value, float):
            return prefix + (repr(value) if math.isfinite(value) else f'{py["float"]}("{value}")')
        if isinstance(value, (EnumType, StructType, DTypeMap)):
            return prefix + py.named_definition(value)
        if isinstance(value, complex):
            parts = [self.value(value.real), self.value(value.imag)]
            return Brackets(f"{prefix}{py['complex']}(", parts)
        if isinstance(value, StructLiteral):
            fields = {name: str(self.value(held)) for name, held in vars(value).items()}
            return Brackets(f"{prefix}{py['StructLiteral']}(", keywords(fields))
        if isinstance(value, list):
            return Brackets(f"{prefix}[", [self.value(item) for item in value], "]")
        if isinstance(value, Mapping):
            entries = [self.value(held, f"{literal(key)}: ") for key, held in value.items()]
            return Brackets(f"{prefix}{{", entries, "}")
        return self.record(value, prefix)


class _Spec(NamedTuple):
    """One of the spec's classes, with a default and a label for each field that `read` gives."""

    name: str
    read: Callable[[Any], tuple[Any, ...]]
    defaults: list[Any]
    labels: list[str]


@cache
def _spec_of(kind: Any) -> _Spec:
    base: Any = next(each for each in kind.__mro__ if each.__module__.startswith("opwright.spec"))
    if issubclass(base, tuple):
        defaults = _tuple_defaults(base)
    else:
        defaults = {
            each.name: each.default if each.default_factory is _REQUIRED else each.default_factory()
            for each in dataclasses.fields(base)
        }
    labels = ["" if default is _REQUIRED else f"{name}=" for name, default in defaults.items()]
    # An attrgetter of one name would not give a tuple.
    return _Spec(base.__name__, attrgetter(*defaults, "__class__"), list(defaults.values()), labels)


def _tuple_defaults(named_tuple: Any) -> dict[str, Any]:
    return {name: named_tuple._field_defaults.get(name, _REQUIRED) for name in named_tuple._fields}

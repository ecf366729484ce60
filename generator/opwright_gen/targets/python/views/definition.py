"""Definitions as the data that generated code hands to the runtime.

The fields of the spec's classes say what is written, so a new key needs nothing here.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from functools import cache
from typing import Any

from opwright.spec import DTypeMap, EnumType, StructLiteral, StructType

from opwright_gen.targets.python.source import Brackets, Code, keywords, literal, tuple_of
from opwright_gen.targets.python.views.dtypes import DTypeNames
from opwright_gen.targets.python.views.symbols import Symbols

_REQUIRED = dataclasses.MISSING


class DefinitionWriter:
    def __init__(self, py: Symbols, dtypes: DTypeNames) -> None:
        self._py, self._dtypes = py, dtypes

    def record(self, value: Any, prefix: str = "") -> Brackets:
        """The call that makes a record of the spec, less what the model has added to it."""
        name, fields = _spec_fields(value.__class__)
        items: list[Code] = []
        for key, default in fields:
            held = getattr(value, key)
            if held is default or held == default:
                continue
            if key == "allowed" and value.kind == "type":
                items.append(f"allowed={self._dtypes.names(held)}")
            elif default is _REQUIRED:
                items.append(self.value(held))
            else:
                items.append(self.value(held, f"{key}="))
        return Brackets(f"{prefix}{self._py[name]}(", items)

    def value(self, value: Any, prefix: str = "") -> Code:
        py = self._py
        if type(value) in (str, int, bool) or value is None:
            return prefix + literal(value)
        if type(value) is tuple:
            return tuple_of([self.value(item) for item in value], prefix)
        if isinstance(value, float):
            return prefix + (repr(value) if math.isfinite(value) else f'{py["float"]}("{value}")')
        if isinstance(value, EnumType | StructType | DTypeMap):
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


@cache
def _spec_fields(kind: Any) -> tuple[str, list[tuple[str, Any]]]:
    """The spec's class that `kind` extends, and each of its fields with its default."""
    base = next(each for each in kind.__mro__ if each.__module__.startswith("opwright.spec"))
    name: str = base.__name__
    if not dataclasses.is_dataclass(base):
        return name, [(n, base._field_defaults.get(n, _REQUIRED)) for n in base._fields]
    return name, [
        (each.name, each.default if each.default_factory is _REQUIRED else each.default_factory())
        for each in dataclasses.fields(base)
    ]

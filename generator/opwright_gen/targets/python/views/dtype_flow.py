"""How the dtypes of an op's outputs follow from a call. It says nothing of how Python spells it.

A dtype has a *source*: a `type` attr, or a `tensor` attr that lends its dtype by `default_from`.
A `Case` is one way to call the op, in which a type checker can tell each output's dtype.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

from opwright.spec import UNSET, DTypeMap
from opwright.spec.dtypes import DTYPES

from opwright_gen.model import Arg, Attr, Op

Choices = tuple[str, ...] | None
"""The dtypes that a source may have; `None` for any."""

# Each case is an overload. Past these limits, the dtypes in question are left as `Any`.
_MOST_NARROWINGS = 16
_MOST_DEFAULTED = 3


class Case(NamedTuple):
    narrowed: Mapping[str, Choices] = {}
    """The sources that have fewer choices here than the op allows."""
    left_out: frozenset[str] = frozenset()
    """Those that have their defaults."""
    in_attrs: frozenset[str] = frozenset()
    """Those that an `Attrs` gives, in place of a keyword."""
    unknown: frozenset[str] = frozenset()


ANY_CALL = Case()


class Variable(NamedTuple):
    """Whichever of its choices a source has."""

    source: str
    choices: Choices


class DTypeFlow:
    def __init__(self, op: Op) -> None:
        self._op = op
        self._attrs = attrs = {attr.name: attr for attr in op.attrs if attr.type == "type"}
        for attr in list(attrs.values()):
            if attr.default_from:
                attrs[attr.default_from] = next(a for a in op.attrs if a.name == attr.default_from)
        self.outputs = self.open_args(op.outputs)
        """An output for each dtype that the wrapper class is generic in, by its written type."""
        self._deciding = {name for arg in self.outputs.values() for name in self._sources(arg)}
        self.defaulted = [attr for attr in op.optional_attrs if attr.name in self._deciding]
        """The sources of those dtypes that a caller can leave out."""

    def open_args(self, args: tuple[Arg, ...]) -> dict[str, Arg]:
        """Those that can have more than one dtype, with one kept for each written type."""
        return {
            arg.written_type: arg
            for arg in args
            if arg.type in self._attrs and len(self._op.dtypes(arg) or DTYPES) > 1
        }

    def _sources(self, arg: Arg) -> list[str]:
        lender = self._attrs[arg.type].default_from
        return [arg.type, lender] if lender else [arg.type]

    def dtype(self, word: str, dtype_map: DTypeMap | None, case: Case) -> str | Variable | None:
        """What an argument's `type` stands for: a dtype, a variable, or `None` if it is unknown."""
        attr = self._attrs.get(word)
        if attr is None or word in case.unknown:
            return None if word in self._op.attr_by_name else word
        choices = case.narrowed.get(word, attr.allowed)
        if word in case.left_out:
            if attr.default_from:
                return self.dtype(attr.default_from, dtype_map, case)
            if attr.default is UNSET:
                return None
            choices = (attr.default if attr.type == "type" else attr.default.dtype,)
        if dtype_map:
            results = [dtype_map(each) for each in choices or DTYPES]
            if results != list(choices or DTYPES):
                return results[0] if len(set(results)) == 1 else None
        return choices[0] if choices and len(choices) == 1 else Variable(word, choices)

    def is_linked(self, source: str) -> bool:
        """Whether the source ties one dtype to another."""
        uses = [arg for arg in self._op.inputs if arg.type == source]
        if source in self._deciding or len(uses) > 1 or any(arg.count for arg in uses):
            return True
        return any(source in a.signature.names for a in self._op.attrs if a.signature)

    def repeat(self, variable: Variable, case: Case) -> int:
        """How many earlier sources have the same choices, and so need other variables."""
        count, wanted = 0, set(variable.choices or ())
        for attr in self._attrs.values():
            if attr.name == variable.source:
                break
            count += set(case.narrowed.get(attr.name, attr.allowed) or ()) == wanted
        return count

    def narrowings(self) -> list[Case]:
        """Cases in each of which every dtype map either changes nothing or has one result."""
        maps: dict[str, list[DTypeMap]] = {}
        for arg in (*self._op.inputs, *self._op.outputs):
            if arg.dtype_map and arg.type in self._attrs:
                for source in self._sources(arg):
                    maps.setdefault(source, []).append(arg.dtype_map)
        if not maps:
            return [ANY_CALL]
        split = {name: _partition(self._attrs[name], used) for name, used in maps.items()}
        split = {name: parts for name, parts in split.items() if len(parts) > 1}
        if not split or math.prod(map(len, split.values())) > _MOST_NARROWINGS:
            return [ANY_CALL]
        cases = [Case(dict(zip(split, each, strict=True))) for each in product(*split.values())]
        # Generic code fits no one case. A last, open one would also let in a wrong mapped input.
        return cases if any(arg.dtype_map for arg in self._op.inputs) else [*cases, ANY_CALL]

    def omissions(self) -> Iterator[frozenset[str]]:
        """The sets of defaulted sources that a call can leave out and still be told its dtypes."""
        names = [attr.name for attr in self.defaulted]
        fewest = 1 if len(names) <= _MOST_DEFAULTED else len(names)
        for size in range(len(names), fewest - 1, -1):
            yield from map(frozenset, combinations(names, size))


def _partition(source: Attr, maps: list[DTypeMap]) -> list[tuple[str, ...]]:
    """The source's choices: first those that no map changes, then those with equal results."""
    parts: dict[tuple[str, ...], tuple[str, ...]] = {(): ()}
    for dtype in source.allowed or DTYPES:
        results = tuple(each(dtype) for each in maps)
        key = () if set(results) == {dtype} else results
        parts[key] = (*parts.get(key, ()), dtype)
    return list(filter(None, parts.values()))

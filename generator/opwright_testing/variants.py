"""The cases that each op is tried on, listed from its definition."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import Any, NamedTuple, TypeAlias

from opwright.spec import AttrDef, OpDef
from opwright.spec.dtypes import DTYPES

Pins: TypeAlias = Mapping[str, Any]
"""What a variant fixes: attrs and optional inputs by name, and the kind of `SHAPES`."""

SHAPES = "<shapes>"
LEFT_OUT = object()
_COMMON_DTYPES = "float32 float64 float16 int32 int64 uint8 bool complex64 string"
_FREE_CALLS = 6
_MOST_COMBINATIONS = 16


class GradientVariant(NamedTuple):
    pins: Pins
    is_exact: bool
    """Whether its floats are the op's widest, so that finite differences can be trusted."""
    turn: int | None = None
    """Its number among equal variants, which share the costlier checks between them."""


def dtype_choices(attr: AttrDef) -> list[str]:
    """The dtypes to try, the most ordinary first. Values of an opaque one cannot be made up."""
    common = _COMMON_DTYPES.split()
    names = [name for name in attr.allowed or common if DTYPES[name].kind != "opaque"]
    return sorted(names or attr.allowed or (), key=lambda name: name not in common[:1])


def option_choices(attr: AttrDef) -> Sequence[Any]:
    """All the values of a bool, or of an attr with `allowed` values that are not dtypes."""
    if attr.is_list or attr.type == "type":
        return ()
    return attr.allowed or ((False, True) if attr.type == "bool" else ())


def has_floats(dtypes: Iterable[str]) -> bool:
    return any(DTYPES[name].kind in ("float", "complex") for name in dtypes)


def variants(op: OpDef) -> Iterator[Pins]:
    """Each fixes a little, and leaves the rest to chance."""
    for attr in op.attrs:
        if attr.type == "type":
            yield from ({attr.name: dtype} for dtype in dtype_choices(attr))
            if "string" in dtype_choices(attr):  # NumPy treats such arrays of objects unlike others
                yield from ({attr.name: "string", SHAPES: kind} for kind in ("scalar", "empty"))
    yield from _other_variants(op)


def gradient_variants(op: OpDef) -> Iterator[GradientVariant]:
    """Each float dtype, then all that is not a dtype in the widest floats."""
    types = {attr.name: dtype_choices(attr) for attr in op.attrs if attr.type == "type"}
    widest = {
        name: wide
        for name, choices in types.items()
        for wide in ("float16", "complex64", "complex128", "float32", "float64")
        if wide in choices
    }
    for name, choices in types.items():
        for dtype in choices:
            if dtype == "complex128":
                alike = {other: dtype for other in types if dtype in types[other]}
                yield from (GradientVariant(widest | alike, True, turn) for turn in range(3))
            elif has_floats([dtype]) and dtype != widest.get(name):
                yield GradientVariant({name: dtype}, False)
    for pins, equal in groupby(_other_variants(op)):
        count = len(list(equal))
        turns = range(count) if count > 1 else [None]
        yield from (GradientVariant({**pins, **widest}, True, turn) for turn in turns)


def _other_variants(op: OpDef) -> Iterator[Pins]:
    counts = {arg.count for arg in (*op.inputs, *op.outputs)}
    options: dict[str, Sequence[Any]] = {a.name: (True, False) for a in op.inputs if a.optional}
    for attr in op.attrs:
        if attr.name in counts:
            least = 1 if attr.minimum is None else int(attr.minimum)
            yield from ({attr.name: count} for count in attr.allowed or range(least, least + 3))
        elif values := option_choices(attr):
            options[attr.name] = values
    if options and math.prod(map(len, options.values())) <= _MOST_COMBINATIONS:
        yield from (dict(zip(options, each, strict=True)) for each in product(*options.values()))
    else:
        yield from ({name: value} for name, values in options.items() for value in values)
    if optional := [attr.name for attr in op.settable if not attr.required]:
        yield dict.fromkeys(optional, LEFT_OUT)
    if op.inputs:
        yield from ({SHAPES: kind} for kind in ("scalar", "empty", "empty", "empty", "large"))
    yield from [{}] * _FREE_CALLS

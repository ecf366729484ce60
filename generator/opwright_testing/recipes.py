"""The cases that each op is tried on, listed from its definition."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import Any, NamedTuple, TypeAlias

from opwright.spec import AttrDef, ListType, OpDef
from opwright.spec.dtypes import DTYPES

from opwright_testing.draws import ShapeKind, Style
from opwright_testing.values import SPECIAL_COUNT, ValueKind

Pins: TypeAlias = Mapping[str, Any]
"""The attrs that are fixed, and whether optional inputs are present, by name."""

LEFT_OUT = object()
_COMMON_DTYPES = "float32 float64 float16 int32 int64 uint8 bool complex64 string"
_FREE_CALLS = 6
_MOST_COMBINATIONS = 16
_LENGTHS = (16, 19, 37, 67, 256, 263, 1031, 4099)
"""Whole vectors and tiles, and sizes that leave a tail after any power of two."""
_TILES = ((19, 37, 21), (67, 35, 41), (131, 67), (257, 263))
_TURNS: Mapping[ValueKind, int] = {
    "signed": 2,
    "ties": 4,
    "repeated": 4,
    "scaled": 16,
    "outlier": 18,
    "wide": 12,
    "uniform": 13,
}
"""How many calls it takes to try all that a kind of values has."""
_TELLING: tuple[ValueKind, ...] = ("special", "wide", "scaled", "ties")


class Recipe(NamedTuple):
    """What is fixed of a call. The rest is left to chance."""

    pins: Pins
    style: Style = Style()


class GradientRecipe(NamedTuple):
    recipe: Recipe
    is_exact: bool
    """Whether its floats are the op's widest, so that finite differences can be trusted."""
    turn: int | None = None
    """Its number among equal recipes, which share the costlier checks between them."""


def dtype_choices(attr: AttrDef) -> list[str]:
    """The dtypes to try, the most ordinary first. Values of an opaque one cannot be made up."""
    common = _COMMON_DTYPES.split()
    names = [name for name in attr.allowed or common if DTYPES[name].kind != "opaque"]
    return sorted(names or attr.allowed or (), key=lambda name: name not in common[:1])


def option_choices(attr: AttrDef) -> Sequence[Any]:
    """All the values of a bool, or of an attr with `allowed` values that are not dtypes."""
    if attr.is_list or attr.type == "type":
        return ()
    return attr.choices or ((False, True) if attr.type == "bool" else ())


def float_choices(attr: AttrDef) -> list[float]:
    """A few values within the attr's limits, the most harmless first."""
    low = -math.inf if attr.minimum is None else attr.minimum
    high = math.inf if attr.maximum is None else attr.maximum
    values = [max(low, 0.0) + step for step in (1.0, 0.5, 2.0, 0.25)] + [-0.5] * (low < -0.5)
    if high < math.inf:
        values += [high, high - min(1, (high - low) / 4)]
    return list(dict.fromkeys(float(value) for value in values if low <= value <= high))


def has_floats(dtypes: Iterable[str]) -> bool:
    return any(DTYPES[name].kind in ("float", "complex") for name in dtypes)


def ordinary_recipes(op: OpDef) -> Iterator[Recipe]:
    """Small tensors of small values, in each dtype and with each option."""
    for pins in dtype_pins(op).values():
        yield Recipe(pins)
        if "string" in pins.values():  # NumPy treats such arrays of objects unlike others
            yield from (Recipe(pins, Style(kind)) for kind in ("scalar", "empty"))
    yield from _other_recipes(op)


def dtype_attrs(op: OpDef) -> list[AttrDef]:
    """Those that are tried with each of their dtypes in turn."""
    lists = ListType("type")
    return [a for a in op.attrs if a.type == "type" or (a.type == lists and a.allowed)]


def dtype_pins(op: OpDef) -> dict[tuple[str, str], Pins]:
    """By attr and dtype."""
    return {
        (a.name, dtype): {a.name: (dtype,) * (a.min_length or 1) if a.is_list else dtype}
        for a in dtype_attrs(op)
        for dtype in dtype_choices(a)
    }


def _names(pins: Pins) -> list[str]:
    return [each[0] if isinstance(each, tuple) else each for each in pins.values()]


def hard_recipes(dtypes: Sequence[Pins], axes: int) -> Iterator[Recipe]:
    """Enough to find where a kernel crashes, or is at odds with itself in another dtype or layout.

    Args:
        axes: How many sizes a call of the op draws, at most.
    """
    for pins in dtypes:
        yield Recipe(pins, Style(values="special", turn=0, long={0: SPECIAL_COUNT}))
        yield Recipe(pins, Style(values="wide", turn=0, long={0: 19}))
        if not pins or has_floats(_names(pins)):
            yield Recipe(pins, Style(values="outlier", turn=0))
    kinds: tuple[ValueKind, ...] = ("signed", "repeated")
    yield from (Recipe({}, Style("deep", kind)) for kind in kinds)
    yield from (Recipe({}, Style(values=kind)) for kind in ("uniform", "scaled", "outlier"))
    yield from (Recipe({}, Style(values="signed", long={axis: 67})) for axis in range(axes))
    yield Recipe({}, Style("flat", "signed", long={0: 263}))


def value_recipes(op: OpDef, dtypes: Sequence[Pins]) -> Iterator[Recipe]:
    """Every kind of value in every dtype, for when there is a result to compare with."""
    shapes: tuple[ShapeKind, ...] = ("ordinary", "large")
    for (kind, turns), pins in product(_TURNS.items(), dtypes):
        turns = turns if not pins or has_floats(_names(pins)) else min(turns, 4)
        for turn in range(turns):
            yield Recipe(pins, Style(shapes[2 * turn // turns], kind, turn))
    for pins, kind in product(_option_pins(op), _TELLING):
        yield Recipe(pins, Style("large", kind))
    for pins in dtypes:
        yield from (Recipe(pins, Style(kind)) for kind in ("scalar", "empty", "deep"))
        yield Recipe(pins, Style("deep", "repeated"))


def long_styles(axes: int) -> Iterator[Style]:
    """Each axis at each length, the shortest first, as the first failure is the one reported."""
    for length in _LENGTHS:
        yield Style("flat", "signed", long={0: length})
        for long in ({axis: length} for axis in range(axes)):
            yield Style(values="signed", long=long)
            # The last element is NaN in one, and a sum of the other has no cancellation.
            yield Style(values="outlier", turn=0, long=long)
            yield Style(values="scaled", turn=1, long=long)
            yield from (Style(values=kind, long=long) for kind in _TELLING if length in (67, 1031))
    for sizes, first in product(_TILES, range(axes if axes > 1 else 0)):
        long = {(first + step) % axes: size for step, size in enumerate(sizes)}
        yield Style(values="signed", long=long)


def gradient_recipes(op: OpDef) -> Iterator[GradientRecipe]:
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
                yield from (GradientRecipe(Recipe(widest | alike), True, turn) for turn in range(3))
            elif has_floats([dtype]) and dtype != widest.get(name):
                yield GradientRecipe(Recipe({name: dtype}), False)
    for (pins, style), equal in groupby(_other_recipes(op)):
        count = len(list(equal))
        turns = range(count) if count > 1 else [None]
        yield from (GradientRecipe(Recipe({**pins, **widest}, style), True, turn) for turn in turns)


def _other_recipes(op: OpDef) -> Iterator[Recipe]:
    yield from map(Recipe, _option_pins(op))
    kinds: tuple[ShapeKind, ...] = ("scalar", "empty", "empty", "empty", "large")
    yield from (Recipe({}, Style(kind)) for kind in kinds if op.inputs)
    yield from [Recipe({})] * _FREE_CALLS


def _option_pins(op: OpDef) -> Iterator[Pins]:
    counts = {arg.count for arg in (*op.inputs, *op.outputs)}
    options: dict[str, Sequence[Any]] = {a.name: (True, False) for a in op.inputs if a.optional}
    for attr in op.attrs:
        if attr.name in counts:
            least = 1 if attr.minimum is None else int(attr.minimum)
            counted = attr.allowed or range(least, least + 3)
            yield from ({attr.name: count} for count in counted if not attr.violation(count))
        elif attr.type == "float" and not attr.allowed:
            yield from ({attr.name: value} for value in float_choices(attr)[1:])
        elif values := option_choices(attr):
            options[attr.name] = values
    if options and math.prod(map(len, options.values())) <= _MOST_COMBINATIONS:
        yield from (dict(zip(options, each, strict=True)) for each in product(*options.values()))
    else:
        yield from ({name: value} for name, values in options.items() for value in values)
    if optional := [attr.name for attr in op.settable if not attr.required]:
        yield dict.fromkeys(optional, LEFT_OUT)

"""The cases that each op is tried on, listed from its definition."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from opwright.spec import AttrDef, OpDef
from opwright.spec.dtypes import DTYPES

Pins: TypeAlias = Mapping[str, Any]
"""What a variant fixes: attrs and optional inputs by name, and the kind of `SHAPES`."""

SHAPES = "<shapes>"
LEFT_OUT = object()
_COMMON_DTYPES = "float32 float64 float16 int32 int64 uint8 bool complex64 string"


def dtype_choices(attr: AttrDef) -> list[str]:
    """The dtypes to try, the most ordinary first. Values of an opaque one cannot be made up."""
    common = _COMMON_DTYPES.split()
    names = [name for name in attr.allowed or common if DTYPES[name].kind != "opaque"]
    return sorted(names or attr.allowed or (), key=lambda name: name not in common[:1])


def variants(op: OpDef) -> Iterator[Pins]:
    """Each fixes one thing, and leaves the rest to chance."""
    counts = {arg.count for arg in (*op.inputs, *op.outputs)}
    for attr in op.attrs:
        values: list[Any] = []
        if attr.type == "type":
            values = list(dtype_choices(attr))
        elif attr.name in counts:
            least = 1 if attr.minimum is None else int(attr.minimum)
            values = list(attr.allowed or range(least, least + 3))
        elif not attr.is_list:
            values = list(attr.allowed or ((False, True) if attr.type == "bool" else ()))
        if attr.name not in op.inferred and not attr.required:
            values.append(LEFT_OUT)
        yield from ({attr.name: value} for value in values)
    for arg in op.inputs:
        if arg.optional:
            yield from ({arg.name: is_present} for is_present in (True, False))
    if op.inputs:
        yield from ({SHAPES: kind} for kind in ("scalar", "empty", "empty", "empty"))


def widest_floats(op: OpDef) -> Pins:
    """The variant in which finite differences are most exact."""
    return {
        attr.name: wide
        for attr in op.attrs
        if attr.type == "type"
        for wide in ("complex128", "float32", "float64")
        if wide in dtype_choices(attr)
    }

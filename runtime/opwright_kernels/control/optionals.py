"""Tensors that one branch has and another lacks."""

from __future__ import annotations

from dataclasses import dataclass

from opwright import ArgumentError, Array, DType, Shape, kernel
from opwright.dtypes import as_dtype
from opwright.shapes import compatible


@dataclass(frozen=True, slots=True, eq=False)
class _Optional:
    components: tuple[Array, ...] = ()


@kernel("OptionalFromValue", "OptionalNone")
def wrap(components: list[Array] | None = None) -> _Optional:
    return _Optional(tuple(components or ()))


@kernel("OptionalGetValue")
def unwrap(
    optional: Array, *, output_types: tuple[DType, ...], output_shapes: tuple[Shape, ...]
) -> list[Array]:
    held = optional.item()
    if not isinstance(held, _Optional) or not held.components:
        raise ArgumentError("optional holds no value.")
    found = held.components
    has_dtypes = tuple(as_dtype(x.dtype) for x in found) == output_types
    if not (has_dtypes and all(map(compatible, (x.shape for x in found), output_shapes))):
        raise ArgumentError("what optional holds does not fit output_types and output_shapes.")
    return list(found)

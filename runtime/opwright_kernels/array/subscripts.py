"""Turns `operand[key]` into a StridedSlice."""

from __future__ import annotations

import operator
import reprlib
from typing import Any, TypeAlias

import numpy as np
from opwright import DType, DTypeError, Operand, Scope, ShapeError, operator_rule
from opwright.dtypes import dtype_name
from opwright_ops.array import Pack, StridedSlice

__opwright_plumbing__ = True

Number: TypeAlias = int | Operand[Any]

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")

_NARROW_LIMIT = 2**31 - 1
_WIDE_LIMIT = 2**63 - 1
_NARROW = (np.int8, np.int16, np.int32, np.uint8, np.uint16)
_WIDE = (np.int64, np.uint32, np.uint64)
_ADVICE = (
    "allowed are integers, integer scalar operands, slices of those, None and `...`.\n"
    "  To pick by a list of positions, use GatherV2 or GatherNd; by a mask, Where and GatherNd."
)


@operator_rule("StridedSlice")
def subscript(scope: Scope, x: Operand[Any], key: object) -> Operand[Any]:
    """`x[key]`, for every key of NumPy's basic indexing."""
    masks: dict[str, Any] = dict.fromkeys(_MASKS, 0)
    entries: list[tuple[Number, Number, Number]] = []
    for position, item in enumerate(key if isinstance(key, tuple) else (key,)):
        bit = 1 << position
        if item is ... or item is None:
            masks["new_axis_mask" if item is None else "ellipsis_mask"] |= bit
            entries.append((0, 0, 1))
        elif isinstance(item, slice):
            masks["begin_mask"] |= bit * (item.start is None)
            masks["end_mask"] |= bit * (item.stop is None)
            entries.append((_bound(item.start, 0), _bound(item.stop, 0), _bound(item.step, 1)))
        else:
            masks["shrink_axis_mask"] |= bit
            index = _index(item)
            entries.append((index, index + 1 if isinstance(index, int) else index, 1))
    dtype = np.int64 if any(_is_wide(number) for entry in entries for number in entry) else np.int32
    begin, end, strides = (
        _vector(scope, [entry[part] for entry in entries], dtype) for part in range(3)
    )
    return StridedSlice.create(scope, x, begin, end, strides, **masks)


def _index(item: object) -> Number:
    if isinstance(item, bool | np.bool_):  # to NumPy it is a mask, not 0 or 1
        raise DTypeError(f"StridedSlice: {item} cannot be an index; {_ADVICE}")
    return _number(item)


def _bound(item: object, default: int) -> Number:
    return default if item is None else _number(item)


def _number(item: Any) -> Number:
    if not isinstance(item, Operand):
        try:
            return max(-_WIDE_LIMIT, min(operator.index(item), _WIDE_LIMIT - 1))
        except TypeError:
            shown = reprlib.repr(item)
            raise DTypeError(f"StridedSlice: {shown} cannot be an index; {_ADVICE}") from None
    if item.dtype not in _NARROW + _WIDE:
        raise DTypeError(f"StridedSlice: an index is {dtype_name(item.dtype)}; {_ADVICE}")
    if item.shape:
        raise ShapeError(f"StridedSlice: an index has shape {item.shape}; {_ADVICE}")
    return item


def _is_wide(number: Number) -> bool:
    return abs(number) > _NARROW_LIMIT if isinstance(number, int) else number.dtype in _WIDE


def _vector(scope: Scope, numbers: list[Number], dtype: DType) -> Any:
    if all(isinstance(number, int) for number in numbers):
        return np.array(numbers, dtype)
    return Pack.create(scope, [_converted(scope, number, dtype) for number in numbers])


def _converted(scope: Scope, number: Number, dtype: DType) -> Number:
    if isinstance(number, int) or number.dtype is dtype:
        return number
    from opwright_ops.math import Cast, Minimum

    if number.dtype is np.uint64:  # it must not wrap to an index from the end
        number = Minimum.create(scope, number, _WIDE_LIMIT)
    return Cast.create(scope, number, dtype)

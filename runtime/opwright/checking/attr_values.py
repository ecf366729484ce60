"""Attr values at run time: checked, immutable, and in the form that kernels receive."""

from __future__ import annotations

import numbers
import operator
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from opwright.building.function import Function
from opwright.checking.literals import to_array
from opwright.dtypes import Array, as_dtype, dtype_name, dtype_named
from opwright.errors import ArgumentError, DTypeError, attributed
from opwright.shapes import as_shape
from opwright.spec import UNSET, AttrDef, TensorLiteral


def _integer(value: Any) -> int:
    if isinstance(value, bool):
        raise TypeError
    return operator.index(value)


def _real(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, int, numbers.Real)):
        raise TypeError
    return float(value)


def _boolean(value: Any) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError
    return bool(value)


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if not isinstance(value, str):
        raise TypeError
    return str.__str__(value)  # the text of a string enum, not its name


def _tensor(value: Any) -> Array:
    if isinstance(value, TensorLiteral):
        return to_array(value.values, dtype_named(value.dtype))[0].reshape(value.shape)
    return to_array(value)[0]


def _function(value: Any) -> Function | str:
    if not isinstance(value, (Function, str)):
        raise TypeError
    return value


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "int": _integer,
    "float": _real,
    "bool": _boolean,
    "string": _text,
    "type": as_dtype,
    "shape": as_shape,
    "tensor": _tensor,
    "func": _function,
}


def checked_value(attr: AttrDef, value: Any) -> Any:
    """`value` as the attr holds it, if it is of the attr's type and within its limits."""
    convert = _CONVERTERS[attr.kind]
    try:
        if not attr.is_list:
            result = convert(value)
        elif isinstance(value, (list, tuple, range, np.ndarray)):
            result = tuple(map(convert, value))
        else:
            raise TypeError
    except (DTypeError, ValueError) as error:
        raise attributed(error, attr.name) from None
    except (TypeError, OverflowError):
        shown = reprlib.repr(value)
        raise DTypeError(f"{attr.name} is {shown}, but must be of type {attr.type}.") from None
    written = result
    if attr.kind == "type":
        written = tuple(map(dtype_name, result)) if attr.is_list else dtype_name(result)
    if violation := attr.violation(written):
        error_class = DTypeError if attr.kind == "type" else ArgumentError
        raise error_class(f"{attr.name} is {attr.show(written)}; {violation}.")
    return result


def default_value(attr: AttrDef) -> Any:
    """What the attr holds when it is left out: its default, or `None` if it has none."""
    return None if attr.default is UNSET else checked_value(attr, attr.default)


def is_given(attr: AttrDef, value: object) -> bool:
    """`None` leaves an attr out, except that to a shape it means an unknown rank."""
    return value is not UNSET and (value is not None or attr.type == "shape")


def comparable(value: Any) -> Any:
    """A hashable stand-in for an attr value, equal only for values that act alike."""
    if isinstance(value, tuple):
        return tuple(map(comparable, value))
    if isinstance(value, float):
        return value.hex()  # tells -0.0 from 0.0, and makes NaN equal itself
    if isinstance(value, np.ndarray):
        data = tuple(value.flat) if value.dtype == object else value.tobytes()
        return value.dtype, value.shape, data
    return value

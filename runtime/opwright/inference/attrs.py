"""Attr values at run time: checked, immutable, and in the form that kernels receive."""

from __future__ import annotations

import inspect
import numbers
import operator
import reprlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from opwright.dtypes import Array, as_dtype, dtype_named
from opwright.errors import ArgumentError, DTypeError, OpwrightError, attributed, did_you_mean
from opwright.inference.literals import to_array
from opwright.ir.nodes import Function
from opwright.shapes import as_shape
from opwright.spec import (
    UNSET,
    AttrDef,
    AttrType,
    ListType,
    StructLiteral,
    StructType,
    TensorLiteral,
)

V = TypeVar("V")
"""A result that takes its type from the generated field that returns it, with no cast there."""

_STRUCT_CLASSES: WeakValueDictionary[int, type[Struct]] = WeakValueDictionary()
"""By the `id` of their types, as two packages may define equal ones."""


class Struct:
    """The base of generated structs: frozen, hashable, and checked when they are made."""

    __slots__ = ("_key", "_values")

    _TYPE: ClassVar[StructType]
    _values: dict[str, Any]
    _key: tuple[Any, ...]

    def __init_subclass__(cls) -> None:
        _STRUCT_CLASSES.setdefault(id(cls._TYPE), cls)

    def __init__(self, /, **fields: Any) -> None:
        known = {field.name: field for field in self._TYPE.fields}
        try:
            for name in fields.keys() - known.keys():
                raise ArgumentError(f'there is no field "{name}".{did_you_mean(name, known)}')
            values = {name: value_of(each, fields.get(name, UNSET)) for name, each in known.items()}
        except OpwrightError as error:
            raise attributed(error, self._TYPE.name) from None
        object.__setattr__(self, "_values", values)
        object.__setattr__(self, "_key", (type(self), *map(comparable, values.values())))

    def _get(self, name: str) -> V:  # type: ignore[type-var]
        value: V = self._values[name]
        return value

    if not TYPE_CHECKING:  # so that checkers still flag a field that does not exist

        def __getattr__(self, name):
            """A field by its name in the definition, where its Python name is another."""
            if name != "_values" and name in self._values:
                return self._values[name]
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{self._TYPE.name} is frozen; make a new one to change {name}.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Struct) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __getstate__(self) -> dict[str, Any]:
        return self._values

    def __setstate__(self, fields: Mapping[str, Any]) -> None:
        Struct.__init__(self, **fields)

    def __repr__(self) -> str:
        pairs = zip(inspect.signature(type(self)).parameters, self._values.values(), strict=True)
        fields = ", ".join(f"{keyword}={value!r}" for keyword, value in pairs)
        return f"{type(self).__name__}({fields})"


def _struct(struct_type: StructType, value: Any) -> Struct:
    struct_class = _STRUCT_CLASSES[id(struct_type)]
    if isinstance(value, struct_class):
        return value
    if not isinstance(value, (StructLiteral, Mapping)):
        raise TypeError
    struct = struct_class.__new__(struct_class)
    struct.__setstate__(vars(value) if isinstance(value, StructLiteral) else value)
    return struct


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


def _function(value: Any) -> Any:
    """A callable is traced later, once the dtypes of its arguments are known."""
    if not (isinstance(value, (Function, str)) or callable(value)):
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


def _converted(attr: AttrDef, attr_type: AttrType, value: Any) -> Any:
    if isinstance(attr_type, StructType):
        return _struct(attr_type, value)
    if not isinstance(attr_type, ListType):
        return _CONVERTERS[attr.kind](value)
    if not isinstance(value, (list, tuple, range, np.ndarray)):
        raise TypeError
    return tuple([_converted(attr, attr_type.item, item) for item in value])


def checked_value(attr: AttrDef, value: Any) -> Any:
    """`value` as the attr holds it, if it is of the attr's type and within its limits."""
    try:
        result = _converted(attr, attr.type, value)
    except (DTypeError, ValueError) as error:
        raise attributed(error, attr.name) from None
    except (TypeError, OverflowError):
        shown = reprlib.repr(value)
        raise DTypeError(f"{attr.name} is {shown}, but must be of type {attr.type}.") from None
    if violation := attr.violation(result):
        error_class = DTypeError if attr.kind == "type" else ArgumentError
        raise error_class(f"{attr.name} is {attr.show(result)}; {violation}.")
    return result


def value_of(attr: AttrDef, value: Any) -> Any:
    """What the attr holds when a caller passes `value`, which may leave it out."""
    if is_given(attr, value):
        return checked_value(attr, value)
    if attr.required:
        raise ArgumentError(f"{attr.name} is required; it is of type {attr.type}.")
    return default_value(attr)


def default_value(attr: AttrDef) -> Any:
    """What the attr holds when it is left out: its default, or `None` if it has none."""
    return None if attr.default is UNSET else checked_value(attr, attr.default)


def is_given(attr: AttrDef, value: object) -> bool:
    """`None` leaves an attr out, except that to a shape it means an unknown rank."""
    return value is not UNSET and (value is not None or attr.type == "shape")


def comparable(value: Any) -> Any:
    """A stand-in for a value in a key, equal only for values that act alike. 1 is not 1.0."""
    kind = type(value)
    if kind is int or kind is str or value is None or kind is type or value is UNSET:
        return value
    if kind is list or kind is tuple:
        return (list, *map(comparable, value))
    if kind is bool:
        return kind, value
    if kind is float:
        return float, value.hex()  # tells -0.0 from 0.0, and makes NaN equal itself
    if isinstance(value, Struct):
        return value._key
    if kind is np.ndarray or isinstance(value, np.generic):
        data = tuple(value.flat) if value.dtype == object else value.tobytes()
        return kind, value.dtype, value.shape, data
    return kind, value

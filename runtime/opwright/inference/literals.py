"""Turns users' arrays and Python literals into read-only arrays, never changing a value's kind."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from opwright.dtypes import (
    Array,
    DType,
    String,
    as_dtype,
    dtype_kind,
    dtype_name,
    dtype_named,
    dtype_of_storage,
)
from opwright.errors import DTypeError, ShapeError
from opwright.quiet import quietly
from opwright.spec import MAX_RANK
from opwright.spec.dtypes import DTYPES

_KINDS = {bool: "bool", int: "int", float: "float", complex: "complex"}
_KINDS |= {str: "string", bytes: "string"}
_TAKES = {
    "bool": {"bool"},
    "int": {"int"},
    "float": {"int", "float"},
    "complex": {"int", "float", "complex"},
    "string": {"string"},
    "opaque": set(),
}
# Where nothing else decides, literals get the first of these that they fit and the op allows.
_PREFERRED = ("int32", "int64", "uint64", "float32", "float64", "complex64", "complex128")


class Literal:
    """A Python number or string, or nested lists of them, that has no dtype yet."""

    __slots__ = ("_kinds", "_leaves", "_shape", "dtype", "value")

    def __init__(self, value: object) -> None:
        self.value = value
        self._shape, self._leaves, types = _flatten(value)
        self._kinds: set[str] = set()
        self.dtype: DType | None = None
        """The dtype of the NumPy values in it, if it holds any."""
        for leaf_type in types:
            if kind := _KINDS.get(leaf_type):
                self._kinds.add(kind)
            else:
                self._note_unusual(leaf_type)

    def _note_unusual(self, leaf_type: type) -> None:
        if issubclass(leaf_type, np.generic):
            dtype = as_dtype(np.dtype(leaf_type))
            if self.dtype not in (None, dtype):
                raise DTypeError(f"{self} mixes NumPy dtypes; make it one array.")
            self.dtype = dtype
        elif kind := next((k for base, k in _KINDS.items() if issubclass(leaf_type, base)), None):
            self._kinds.add(kind)
        elif hasattr(leaf_type, "as_output"):
            raise DTypeError("a list of operands is not one tensor; join them with an op first.")
        elif hasattr(leaf_type, "read") and hasattr(leaf_type, "assign"):
            raise DTypeError("a variable is not an operand; pass its read().")
        else:
            raise DTypeError(f"{self} is not an operand, an array, a number or a nested list.")

    def __str__(self) -> str:
        return reprlib.repr(self.value)

    @property
    def is_empty(self) -> bool:
        return not self._leaves

    def to_array(self, dtype: DType) -> Array | None:
        """The value as a read-only array of `dtype`, or `None` if it does not fit."""
        kind = dtype_kind(dtype)
        if self.dtype not in (None, dtype) or not self._kinds <= _TAKES[kind]:
            return None
        try:
            array = quietly().run(self._convert, dtype, kind)
        except OverflowError:
            return None
        array.setflags(write=False)
        return array.reshape(self._shape)

    def _convert(self, dtype: DType, kind: str) -> Array:
        if kind == "string":
            return _encode(self._leaves)
        if kind in ("int", "bool"):
            array = np.array(self._leaves, dtype)
            # Only NumPy's own integers refuse a number that is out of range.
            if array.dtype.kind == "V" and array.tolist() != self._leaves:
                raise OverflowError
            return array
        wide = np.array(self._leaves, np.complex128 if kind == "complex" else np.float64)
        array = wide.astype(dtype)
        finite = np.isfinite(array)
        if not finite.all() and (finite != np.isfinite(wide)).any():
            raise OverflowError
        return array


def _flatten(value: object) -> tuple[tuple[int, ...], list[Any], set[type]]:
    shape: list[int] = []
    level: list[Any] = [value]
    while True:
        types = set(map(type, level))
        if np.ndarray in types:
            level = [x[()] if type(x) is np.ndarray else x for x in level]
            types = set(map(type, level))
        nested = [issubclass(each, (list, tuple, range, np.ndarray)) for each in types]
        if not any(nested):
            return tuple(shape), level, types
        if not all(nested) or len(set(map(len, level))) > 1:
            raise ShapeError(f"{reprlib.repr(value)} is ragged; its rows must be of one length.")
        if len(shape) == MAX_RANK:
            raise ShapeError(f"a list is nested more than {MAX_RANK} levels deep.")
        shape.append(len(level[0]))
        level = [item for row in level for item in row]


def _encode(items: Iterable[object]) -> Array:
    def encode(item: object) -> bytes:
        if isinstance(item, str):
            return item.encode(errors="surrogateescape")
        if isinstance(item, bytes):
            return bytes(item)
        raise DTypeError(f"an object array must hold bytes or str, not {type(item).__name__}.")

    return np.array([item if type(item) is bytes else encode(item) for item in items], object)


def natural_dtype(
    literals: Sequence[Literal], allowed: Sequence[str] | None = None, default: str | None = None
) -> DType | None:
    """The dtype for literals that share one when no operand decides; `None` if none fits."""
    first = ["float32"] if all(literal.is_empty for literal in literals) else []
    for name in (default, *first, *_PREFERRED, "bool", "string", *(allowed or ())):
        if name is None or (allowed is not None and name not in allowed):
            continue
        # Deciding by kind first spares the import of ml_dtypes.
        if all(literal._kinds <= _TAKES[DTYPES[name].kind] for literal in literals):
            dtype = dtype_named(name)
            if all(literal.to_array(dtype) is not None for literal in literals):
                return dtype
    return None


def from_numpy(value: Any, *, copy: bool = True) -> tuple[Array, DType]:
    """A NumPy array or scalar as a read-only array, with its dtype."""
    if type(value) is not np.ndarray and isinstance(value, np.ndarray) and hasattr(value, "mask"):
        raise DTypeError("a masked array would lose its mask; pass array.filled(value).")
    array = np.asarray(value)
    dtype = dtype_of_storage(array.dtype)
    if dtype is String:
        array = _encode(array.ravel().tolist()).reshape(array.shape)
    elif copy or not array.dtype.isnative:
        array = array.astype(dtype, order="C")
    else:
        array = array.view()
    array.setflags(write=False)
    return array, dtype


def conversion_advice(label: str, given: DType, wanted: DType) -> str:
    """A line that says how to convert an array, where `astype` can do that."""
    if DTYPES[dtype_name(wanted)].provider == "opwright" or np.dtype(given).hasobject:
        return ""
    return f"\n  Convert it first; for an array, {label}.astype({dtype_name(wanted)!r})."


def to_array(
    value: object, dtype: DType | None = None, *, copy: bool = True
) -> tuple[Array, DType]:
    """Any value as a read-only array of `dtype`, or of the dtype that is natural to it.

    With `copy=False` the result may be a view of the caller's array.
    """
    if hasattr(value, "__array__"):
        if dtype is not None and dtype_kind(dtype) == "opaque":
            handles = np.array(value, object)
            handles.setflags(write=False)
            return handles, dtype
        array, found = from_numpy(value, copy=copy)
        if dtype is None or dtype is found:
            return array, found
        if array.dtype == np.dtype(dtype):
            return array, dtype  # a quantized dtype, given as the integers that store it
        problem = f"the value is {dtype_name(found)}, but must be {dtype_name(dtype)}."
        raise DTypeError(problem + conversion_advice("", found, dtype))
    literal = Literal(value)
    dtype = dtype or literal.dtype or natural_dtype([literal])
    converted = None if dtype is None else literal.to_array(dtype)
    if dtype is None or converted is None:
        raise DTypeError(f"{literal} does not fit {dtype_name(dtype) if dtype else 'any dtype'}.")
    return converted, dtype

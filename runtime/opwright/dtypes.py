"""Dtypes at run time. A dtype is a scalar type, such as `np.float32` or `String`.

`np.dtype(dtype)` is always the dtype of the arrays that hold its values.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from opwright.errors import DTypeError, did_you_mean
from opwright.spec.dtypes import DTYPES, Kind

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = type[Any]

if TYPE_CHECKING:
    # Operands are generic over `np.generic`, which cannot be subclassed at run time. Type checkers
    # see subclasses all the same; for the dtypes of ml_dtypes, `__getattr__` gives the real ones.
    _Scalar = np.generic

    class bfloat16(np.floating[Any]): ...

    class float4_e2m1fn(np.floating[Any]): ...

    class float6_e2m3fn(np.floating[Any]): ...

    class float6_e3m2fn(np.floating[Any]): ...

    class float8_e4m3b11fnuz(np.floating[Any]): ...

    class float8_e4m3fn(np.floating[Any]): ...

    class float8_e4m3fnuz(np.floating[Any]): ...

    class float8_e5m2(np.floating[Any]): ...

    class float8_e5m2fnuz(np.floating[Any]): ...

    class float8_e8m0fnu(np.floating[Any]): ...

    class int2(np.integer[Any]): ...

    class int4(np.integer[Any]): ...

    class uint2(np.integer[Any]): ...

    class uint4(np.integer[Any]): ...

else:
    _Scalar = object

    def __getattr__(name: str) -> DType:
        if name in DTYPES and DTYPES[name].provider == "ml_dtypes":
            return dtype_named(name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class String(_Scalar):
    """Byte strings, held in object arrays of `bytes`."""


class Resource(_Scalar):
    """Handles to state, such as a variable, held in object arrays."""


class Variant(_Scalar):
    """Immutable values that only their ops can read, held in object arrays."""


class Sequence(_Scalar):
    """Runs of values whose length is known only at run time, held in object arrays."""


class Map(_Scalar):
    """Tables from keys to values, held in object arrays."""


class Optional(_Scalar):
    """Values that may turn out to be absent at run time, held in object arrays."""


def _quantized(name: str, storage: DType) -> Any:
    return type(name, (), {"dtype": np.dtype(storage), "__module__": __name__})


if TYPE_CHECKING:

    class QInt8(_Scalar): ...

    class QInt16(_Scalar): ...

    class QInt32(_Scalar): ...

    class QUInt8(_Scalar): ...

    class QUInt16(_Scalar): ...

else:
    QInt8 = _quantized("QInt8", np.int8)
    QInt16 = _quantized("QInt16", np.int16)
    QInt32 = _quantized("QInt32", np.int32)
    QUInt8 = _quantized("QUInt8", np.uint8)
    QUInt16 = _quantized("QUInt16", np.uint16)

_BY_NAME: dict[str, DType] = {}
_NAMES: dict[DType, str] = {}
_BY_STORAGE: dict[np.dtype[Any], DType] = {np.dtype(object): String}


def dtype_named(name: str) -> DType:
    """The dtype that definitions call `name`."""
    if name not in _BY_NAME:
        if name not in DTYPES:
            raise DTypeError(f'"{name}" is not a dtype.{did_you_mean(name, DTYPES)}')
        info = DTYPES[name]
        provider = __name__ if info.provider == "opwright" else info.provider
        dtype = getattr(importlib.import_module(provider), info.python_name)
        _NAMES[dtype] = name
        _BY_NAME[name] = dtype
    return _BY_NAME[name]


def dtype_name(dtype: DType) -> str:
    """The name that definitions give to `dtype`."""
    return _NAMES.get(dtype) or _NAMES[as_dtype(dtype)]


def dtype_kind(dtype: DType) -> Kind:
    return DTYPES[_NAMES.get(dtype) or dtype_name(dtype)].kind


def dtype_of_storage(storage: np.dtype[Any]) -> DType:
    """The dtype of an array, given its NumPy dtype."""
    dtype = _BY_STORAGE.get(storage)
    if dtype is None:
        if storage.kind in "SUT":
            return String
        dtype = _BY_STORAGE[storage] = dtype_named(storage.name)
    return dtype


def as_dtype(value: object) -> DType:
    """The dtype that a scalar type, a NumPy dtype or a name stands for."""
    if isinstance(value, type):
        if value in _NAMES:
            return value
        if value.__module__ == __name__:
            return dtype_named(value.__name__.lower())
        if value is bool or (issubclass(value, np.generic) and not value.__subclasses__()):
            return dtype_of_storage(np.dtype(value))
    elif isinstance(value, np.dtype):
        return dtype_of_storage(value)
    elif isinstance(value, str):
        return dtype_named(value)
    raise DTypeError(f"{value!r} is not a dtype; use one such as np.float32 or opwright.String.")


for _name, _info in DTYPES.items():
    if _info.provider != "ml_dtypes":
        dtype_named(_name)

"""What a dtype can hold."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

import ml_dtypes
import numpy as np
from opwright import Array, DType
from opwright.dtypes import as_dtype, dtype_kind

V = TypeVar("V")


def per_dtype(function: Callable[[DType], V]) -> Callable[[DType], V]:
    """`cache`, for which mypy does not count a class as hashable."""
    return cast("Callable[[DType], V]", cache(function))


class FloatInfo(NamedTuple):
    """The limits of a float dtype, or of the parts of a complex one. The finer sorts first."""

    eps: float
    largest: float
    smallest_normal: float
    smallest: float

    @property
    def moderate(self) -> float:
        """The largest magnitude of which a few can be multiplied or divided without overflow."""
        return float(self.largest**0.25)


@per_dtype
def float_info(dtype: DType) -> FloatInfo:
    info: Any = ml_dtypes.finfo(dtype)
    return FloatInfo(*map(float, (info.eps, info.max, info.tiny, info.smallest_subnormal)))


@per_dtype
def int_range(dtype: DType) -> tuple[int, int]:
    info: Any = ml_dtypes.iinfo(np.dtype(dtype))
    return int(info.min), int(info.max)


@per_dtype
def is_inexact(dtype: DType) -> bool:
    return dtype is not np.object_ and dtype_kind(dtype) in ("float", "complex")


def real_size(dtype: DType) -> int:
    """The bytes in one real number of the dtype, or 0 if it holds no floats."""
    parts = {"float": 1, "complex": 2}.get(dtype_kind(as_dtype(dtype)))
    return np.dtype(dtype).itemsize // parts if parts else 0


def widened(array: Array) -> Array:
    """The numbers in the widest floats, in which their differences neither round nor overflow."""
    if array.dtype.kind not in "biufc":
        array = array.astype(np.float64)
    return array.astype(np.clongdouble if array.dtype.kind == "c" else np.longdouble)


def magnitudes(array: Array) -> Array:
    """The absolute values, with 0 for those that are not finite."""
    sizes = np.abs(widened(array))
    return np.where(np.isfinite(sizes), sizes, 0)


def narrowed(numbers: Any, dtype: DType) -> Array:
    """The reverse of `widened`."""
    numbers = np.asarray(numbers)
    if numbers.dtype.kind == "f":
        numbers = numbers.astype(np.float64)
    return np.asarray(numbers.astype(dtype))

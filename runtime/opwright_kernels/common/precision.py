"""Computing 16-bit floats in float32, where NumPy is faster and sums do not stall."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from opwright import Array

F = TypeVar("F", bound=Callable[..., Any])

FLOAT32 = np.dtype(np.float32)


def is_narrow(dtype: np.dtype[Any]) -> bool:
    """Whether this is float16 or bfloat16, which NumPy knows only as two opaque bytes."""
    return dtype.itemsize == 2 and dtype.kind in "fV"


def working_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The dtype in which to compute on values of `dtype`."""
    return FLOAT32 if is_narrow(dtype) else dtype


def widened(x: Array) -> Array:
    """`x` in its working dtype: `x` itself, unless it is a 16-bit float."""
    return x.astype(FLOAT32) if is_narrow(x.dtype) else x


def finite_range(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """The lowest and the highest finite value of a real dtype."""
    if dtype.kind in "iu":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    if dtype.kind == "f":
        return np.finfo(dtype).min, np.finfo(dtype).max
    import ml_dtypes

    return ml_dtypes.finfo(dtype).min, ml_dtypes.finfo(dtype).max


def extremes(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """What nothing of a real dtype lies below, and above: for floats, the infinities."""
    return finite_range(dtype) if dtype.kind in "iu" else (-np.inf, np.inf)


def in_float32(function: F) -> F:
    """Let a kernel see float32 when its first input is a 16-bit float.

    All such inputs are widened, and each float32 result is rounded back once.
    """

    @wraps(function)
    def kernel(*inputs: Any, **attrs: Any) -> Any:
        first = inputs[0]
        dtype = (first[0] if type(first) is list else first).dtype
        if not is_narrow(dtype):
            return function(*inputs, **attrs)
        attrs.pop("out", None)
        return _rounded(function(*map(_all_widened, inputs), **attrs), dtype)

    return cast(F, kernel)


def _all_widened(value: Any) -> Any:
    if type(value) is list:
        return list(map(widened, value))
    return None if value is None else widened(value)


def _rounded(result: Any, dtype: np.dtype[Any]) -> Any:
    if isinstance(result, (tuple, list)):
        return [_rounded(item, dtype) for item in result]
    return result.astype(dtype) if result.dtype == FLOAT32 else result

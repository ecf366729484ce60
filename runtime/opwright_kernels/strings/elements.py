"""Between object arrays and the Python values in them.

NumPy's own string dtypes drop trailing NULs or refuse invalid UTF-8, so the methods of `bytes` do
the work. Mapping a built-in over a list keeps the loop in C.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from opwright import Array


def items(x: Array) -> list[Any]:
    values: list[Any] = x.ravel().tolist()
    return values


def collect(values: Iterable[Any], shape: tuple[int, ...], dtype: Any = object) -> Array:
    return np.fromiter(values, dtype, math.prod(shape)).reshape(shape)


def each(function: Callable[[Any], Any], x: Array, dtype: Any = object) -> Array:
    return collect(map(function, items(x)), x.shape, dtype)


def to_text(data: bytes) -> str:
    """Decode UTF-8. A stray byte becomes one character, which `to_bytes` turns back into it."""
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")

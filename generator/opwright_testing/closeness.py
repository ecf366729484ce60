"""How near two results of one call must be."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from opwright import Array, DType
from opwright.dtypes import dtype_kind, dtype_name

_TOLERANCES = {8: 1e-9, 4: 1e-4}
"""By the bytes in a real number. Anything narrower gets `_LOOSEST`."""
_LOOSEST = 5e-2


def real_size(dtype: DType) -> int:
    """The bytes in one real number of the dtype, or 0 if it holds no floats."""
    parts = {"float": 1, "complex": 2}.get(dtype_kind(dtype))
    return np.dtype(dtype).itemsize // parts if parts else 0


def tolerance_of(dtypes: Iterable[DType]) -> float:
    """The relative error to allow in a computation that involves all of these."""
    sizes = filter(None, map(real_size, dtypes))
    return max((_TOLERANCES.get(size, _LOOSEST) for size in sizes), default=0)


def same(a: Array, b: Array, tolerance: float) -> bool:
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False
    if a.tobytes() == b.tobytes() or a.tolist() == b.tolist():
        return True
    if a.dtype.hasobject or not real_size(a.dtype.type):
        return False
    with np.errstate(all="ignore"):
        a, b = a.astype(np.complex128), b.astype(np.complex128)
        scale = np.abs(b[np.isfinite(b)]).max(initial=1)
        return bool(np.allclose(a, b, rtol=tolerance, atol=tolerance * scale, equal_nan=True))


def show(array: Array) -> str:
    name = "string" if array.dtype.hasobject else dtype_name(array.dtype.type)
    if not array.size:
        return f"{name} of shape {array.shape}"
    return f"{name} {' '.join(np.array2string(array, separator=', ', threshold=30).split())}"

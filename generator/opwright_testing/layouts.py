"""The ways in which the same values can lie in memory.

Each view has room behind its first element for a whole contiguous array, so that native code which
ignores strides reads wrong values and not foreign memory.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from opwright import Array

MemoryLayout: TypeAlias = Callable[[Array], Array]


def _inside(array: Array, shape: tuple[int, ...], key: tuple[slice | int, ...]) -> Array:
    """The values as a view of a larger array. A read of the gaps gives other values."""
    room = np.ones((2, *shape), array.dtype)
    if array.dtype.hasobject:
        room[...] = b"gap"
    view = room[(0, *key, ...)]
    view[...] = array
    return view


def contiguous(array: Array) -> Array:
    return array.copy()


def transposed(array: Array) -> Array:
    return array.copy("F")


def permuted(array: Array) -> Array:
    """The second axis is innermost, as when a channels-last image is viewed channels-first."""
    return np.moveaxis(np.moveaxis(array, 1, -1).copy(), -1, 1) if array.ndim > 2 else array


def strided(array: Array) -> Array:
    return _inside(array, (*array.shape, 2), (*[slice(None)] * array.ndim, 0))


def sliced(array: Array) -> Array:
    """Rows are contiguous, but have gaps between them and start off a vector's alignment."""
    return _inside(array, tuple(size + 1 for size in array.shape), (slice(1, None),) * array.ndim)


def reversed_(array: Array) -> Array:
    return _inside(array, array.shape, (slice(None, None, -1),) * array.ndim)


def broadcast(array: Array) -> Array:
    """Each axis along which the values repeat has a stride of zero."""
    first = (np.take(array, [0] * size, axis) for axis, size in enumerate(array.shape))
    key = tuple(slice(1 if each.tobytes() == array.tobytes() else None) for each in first)
    return np.broadcast_to(_inside(array[(*key, ...)], array.shape, key), array.shape)


LAYOUTS: dict[str, MemoryLayout] = {
    "contiguous": contiguous,
    "transposed": transposed,
    "strided": strided,
    "reversed": reversed_,
    "broadcast": broadcast,
    "sliced": sliced,
    "permuted": permuted,
}

"""Checking and converting index tensors. NumPy would wrap a negative index; ops refuse it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from opwright.dtypes import Array
from opwright.errors import ArgumentError


def all_in_range(indices: Array, limit: int) -> bool:
    """Whether `0 <= index < limit` holds for every index."""
    if not indices.size:
        return True
    if indices.dtype.kind == "i":
        # Read as unsigned, a negative number is larger than any other, so one pass finds both.
        limit = min(limit, 1 << (8 * indices.itemsize - 1))
        indices = indices.view(f"u{indices.itemsize}")
    return int(indices.max()) < limit


def require_in_range(indices: Array, limit: int, name: str = "indices") -> None:
    """Refuse any index outside `0 <= index < limit`, naming the first."""
    if not all_in_range(indices, limit):
        place = _first((indices < 0) | (indices >= limit))
        allowed = f"allowed are 0 to {limit - 1}" if limit > 0 else "there is nothing to index"
        raise ArgumentError(f"{_label(name, place)} is {indices[place]}; {allowed}.")


def points_in_range(points: Array, sizes: Sequence[int]) -> Array:
    """For each point, whose coordinates lie along the last axis, whether it is within `sizes`."""
    inside = np.ones(points.shape[:-1], np.bool_)
    for axis, size in enumerate(sizes):
        inside &= (points[..., axis] >= 0) & (points[..., axis] < size)
    return inside


def require_points_in_range(points: Array, sizes: Sequence[int], name: str = "indices") -> None:
    """Refuse any point that is not within `sizes`, naming the first."""
    if not all(all_in_range(points[..., axis], size) for axis, size in enumerate(sizes)):
        place = _first(~points_in_range(points, sizes))
        raise ArgumentError(
            f"{_label(name, place)} is {points[place].tolist()}, "
            f"which is outside the shape {tuple(map(int, sizes))}."
        )


def flat_positions(points: Array, sizes: Sequence[int], name: str = "indices") -> Array:
    """The row-major position of each point in an array of shape `sizes`, checked for range."""
    require_points_in_range(points, sizes, name)
    if not len(sizes):
        return np.zeros(points.shape[:-1], np.intp)
    positions = points[..., 0].astype(np.intp)
    for axis in range(1, len(sizes)):
        positions *= sizes[axis]
        positions += points[..., axis]
    return positions


def points_at(positions: Array, sizes: Sequence[int]) -> Array:
    """The inverse of `flat_positions`, for positions that are known to be in range."""
    points = np.empty((*positions.shape, len(sizes)), positions.dtype)
    for axis in range(len(sizes) - 1, 0, -1):
        # Division by a scalar is vectorised; `divmod` and `%` are not.
        rest = positions // sizes[axis]
        np.subtract(positions, rest * sizes[axis], out=points[..., axis])
        positions = rest
    if len(sizes):
        points[..., 0] = positions
    return points


def stable_order(keys: Array, limit: int) -> Array:
    """The stable `argsort` of a vector of integers from 0 to `limit - 1`."""
    bits = len(keys).bit_length()
    if limit << bits > 1 << 63:
        return np.argsort(keys, kind="stable")
    # With its position in the low bits of each key, NumPy's much faster plain sort will do.
    packed: Array = keys.astype(np.int32 if limit << bits <= 1 << 31 else np.int64)
    packed <<= bits
    packed |= np.arange(len(keys), dtype=packed.dtype)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.astype(np.intp, copy=False)


def view(x: Array, *key: Any) -> Array:
    """`x[key]` for a key without an ellipsis. Even a single element stays an array."""
    part: Array = x[(*key, ...)]
    return part


def _first(mask: Array) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(np.argmax(mask), np.shape(mask))))


def _label(name: str, place: tuple[int, ...]) -> str:
    return f"{name}{list(place)}" if place else name

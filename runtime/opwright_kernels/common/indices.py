"""Range checks for index tensors. NumPy would wrap a negative index; ops refuse it."""

from __future__ import annotations

from collections.abc import Sequence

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


def _first(mask: Array) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(np.argmax(mask), np.shape(mask))))


def _label(name: str, place: tuple[int, ...]) -> str:
    return f"{name}{list(place)}" if place else name

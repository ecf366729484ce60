"""Ops that find elements: the true ones, the distinct ones, or their places in a sorted row."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import normalize_axis

from opwright_kernels.common.blocks import BLOCK
from opwright_kernels.common.indices import points_at, require_in_range
from opwright_kernels.common.parameters import integers, with_size
from opwright_kernels.common.precision import widened
from opwright_kernels.common.reduction import reduce_axes

_HASH_MULTIPLIERS = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93)
"""Odd numbers with well-mixed bits, one for each round of hashing."""
_FEW = 256
_WIDE = 16
"""With fewer rows, or more words in a row, a dict is faster than a round of hashing in NumPy."""


@kernel("Where")
def where(x: Array) -> Array:
    positions = np.flatnonzero(x if x.dtype == np.bool_ else x != 0)
    return points_at(positions.astype(np.int64, copy=False), x.shape)


@kernel("UnravelIndex")
def unravel_index(indices: Array, dims: Array) -> Array:
    sizes = dims.tolist()
    if min(sizes, default=1) < 1:
        raise ArgumentError(f"dims is {sizes}, but each size must be at least 1.")
    require_in_range(indices, math.prod(sizes))
    return points_at(indices, sizes).T


def _first_by_dict(items: Sequence[Hashable]) -> Array:
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, items, range(len(items))), np.intp, len(items))


def _first_by_hashing(words: Array, multipliers: Sequence[int] = _HASH_MULTIPLIERS) -> Array:
    """Each row of words claims a slot of a table. Those that lose it to another row try again."""
    count, width = words.shape
    if count < _FEW or width > _WIDE or not multipliers:
        return _first_by_dict(words.view(f"V{width * words.itemsize}").ravel().tolist())
    bits = count.bit_length()
    slots = np.multiply(words[:, 0], multipliers[0], dtype=np.uint64)
    for column in words.T[1:]:
        slots ^= slots >> 32
        slots += column
        slots *= multipliers[0]
    slots >>= 64 - bits
    slots = slots.view(np.int64)
    table = np.empty(1 << bits, np.min_scalar_type(count))
    # Backwards, so that the write that lasts is that of the first row.
    table[slots[::-1]] = np.arange(count - 1, -1, -1, dtype=table.dtype)
    first: Array = table.take(slots).astype(np.intp)
    lost = reduce_axes(np.logical_or, words.take(first, 0) != words, [1])
    losers = np.flatnonzero(lost)
    first[losers] = losers[_first_by_hashing(words.take(losers, 0), multipliers[1:])]
    return first


def _first_occurrences(x: Array) -> Array:
    """For each slice along the first axis, the position of the first that is equal to it."""
    rows = widened(x).reshape(len(x), math.prod(x.shape[1:]))
    if x.dtype.hasobject or not rows.size:
        return _first_by_dict(x.tolist() if x.ndim == 1 else list(map(tuple, rows.tolist())))
    inexact = rows.dtype.kind in "fc"
    # Rows are compared as bytes; adding zero turns -0.0 into 0.0.
    rows = np.ascontiguousarray(rows + 0 if inexact else rows)
    first = _first_by_hashing(rows.view(f"u{math.gcd(rows[0].nbytes, 8)}"))
    if inexact:
        with_nan = np.flatnonzero(np.isnan(rows)) // rows.shape[1]
        first[with_nan] = with_nan
    return first


def _unique(x: Array, axis: int, out_idx: DType) -> tuple[Array, Array]:
    first = _first_occurrences(x.swapaxes(0, axis))
    distinct = np.flatnonzero(first == np.arange(len(first)))
    numbers = np.empty(len(first), out_idx)
    numbers[distinct] = np.arange(len(distinct), dtype=out_idx)
    return x.take(distinct, axis), numbers.take(first)


def _with_counts(y: Array, idx: Array) -> tuple[Array, Array, Array]:
    return y, idx, np.bincount(idx).astype(idx.dtype, copy=False)


@kernel("Unique")
def unique(x: Array, *, out_idx: DType) -> tuple[Array, Array]:
    return _unique(x, 0, out_idx)


@kernel("UniqueWithCounts")
def unique_with_counts(x: Array, *, out_idx: DType) -> tuple[Array, Array, Array]:
    return _with_counts(*_unique(x, 0, out_idx))


@shape_rule("UniqueV2")
def unique_v2_shapes(x: Static, axis: Static) -> tuple[Shape, Shape]:
    axes = integers(axis)
    if axes is not None and len(axes) != 1 and (axes or x.rank not in (1, None)):
        raise ShapeError(f"axis is {list(axes)}, but must hold one axis of the shape {x.shape}.")
    if x.shape is None:
        return None, None
    if axes is None or None in axes:
        return (None,) * len(x.shape), None
    along = normalize_axis(sum(filter(None, axes)), len(x.shape))
    return with_size(x.shape, along, None), (x.shape[along],)


@kernel("UniqueV2")
def unique_v2(x: Array, axis: Array, *, out_idx: DType) -> tuple[Array, Array]:
    return _unique(x, axis.item() if axis.size else 0, out_idx)


@shape_rule("UniqueWithCountsV2")
def unique_with_counts_v2_shapes(x: Static, axis: Static) -> tuple[Shape, Shape, Shape]:
    return (*unique_v2_shapes(x, axis), None)


@kernel("UniqueWithCountsV2")
def unique_with_counts_v2(x: Array, axis: Array, *, out_idx: DType) -> tuple[Array, Array, Array]:
    return _with_counts(*unique_v2(x, axis, out_idx=out_idx))


@kernel("ListDiff")
def list_diff(x: Array, y: Array, *, out_idx: DType) -> tuple[Array, Array]:
    kept = np.flatnonzero(_first_occurrences(np.concatenate([y, x]))[len(y) :] >= len(y))
    return x.take(kept), kept.astype(out_idx, copy=False)


def _bisect(
    rows: Array, values: Array, goes_after: Callable[[Array, Array], Array], dtype: DType
) -> Array:
    """A binary search for a block of values at a time; `np.searchsorted` takes only one row."""
    length, count = rows.shape[1], values.shape[1]
    result = np.zeros(values.size, dtype)
    flat_rows, flat_values = widened(rows).ravel(), widened(values).ravel()
    for start in range(0, values.size if length else 0, BLOCK):
        block = flat_values[start : start + BLOCK]
        origins = np.arange(start, start + len(block)) // count * length
        places, span = origins.copy(), length
        while span > 1:
            half = span // 2
            places += goes_after(block, flat_rows[half - 1 :].take(places)) * half
            span -= half
        places += goes_after(block, flat_rows.take(places))
        result[start : start + BLOCK] = places - origins
    return result.reshape(values.shape)


@kernel("LowerBound")
def lower_bound(sorted_inputs: Array, values: Array, *, out_type: DType) -> Array:
    return _bisect(sorted_inputs, values, np.greater, out_type)


@kernel("UpperBound")
def upper_bound(sorted_inputs: Array, values: Array, *, out_type: DType) -> Array:
    # Not `>=`: a NaN goes after everything.
    return _bisect(sorted_inputs, values, lambda value, element: ~(value < element), out_type)

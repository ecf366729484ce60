"""The one engine behind segment and scatter ops: combining rows into the rows of a target."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from opwright import Array

from opwright_kernels.common.blocks import BLOCK
from opwright_kernels.common.precision import is_narrow, widened, working_dtype
from opwright_kernels.common.reduction import reduce_axes

_NARROW_ROW = 4
"""Below this many elements, `ufunc.reduceat` beats gathering rows."""
_WIDE_ROW = 512
"""From this many elements, one call for each row beats indexing each element."""


def scatter(combine: np.ufunc | None, target: Array, rows: Array, updates: Array) -> None:
    """Do `target[row] = combine(target[row], update)` in place, for each row in turn.

    Args:
        combine: A ufunc such as `np.add`, or `None` to overwrite; the last update then wins.
        target: A C-contiguous array.
        rows: Indices of any shape into the first axis of `target`, known to be in range.
        updates: Broadcasts to `rows.shape + target.shape[1:]`.
    """
    if combine is None:
        # NumPy writes in the order of memory. With no ellipsis, it stores one string as its array.
        target[np.asarray(rows, order="C"), ...] = np.asarray(updates, order="C")
        return
    width = math.prod(target.shape[1:])
    if not rows.size or not width:
        return
    if updates.shape != (shape := rows.shape + target.shape[1:]):
        updates = np.broadcast_to(updates, shape)
    rows, updates = rows.reshape(-1), updates.reshape(-1, width)
    table = target.reshape(-1, width, copy=False)
    if is_narrow(target.dtype):
        touched, rows = np.unique(rows, return_inverse=True)
        wide = widened(table[touched])
        _combine_rows(combine, wide, rows, widened(updates))
        table[touched] = wide
    else:
        _combine_rows(combine, table, rows, updates)


def reduce_segments(combine: np.ufunc, data: Array, ids: Array, count: int, initial: Any) -> Array:
    """`count` rows that start as `initial`, with each row of `data` combined into row `ids[i]`.

    The shape of `data` starts with that of `ids`, which are known to be in range.
    """
    result = np.full((count, *data.shape[ids.ndim :]), initial, working_dtype(data.dtype))
    scatter(combine, result, ids, widened(data))
    return result.astype(data.dtype, copy=False)


def reduce_runs(combine: np.ufunc, data: Array, sizes: Array, empty: Any) -> Array:
    """Combine each run of `sizes[i]` neighbouring rows into one row, which is `empty` for none.

    It is several times faster than `reduce_segments` with sorted ids.
    """
    result = np.full((len(sizes), *data.shape[1:]), empty, data.dtype)
    if not data.size:
        return result
    data = np.ascontiguousarray(widened(data))
    starts, runs = sizes.cumsum() - sizes, np.flatnonzero(sizes)
    if data[0].size < _NARROW_ROW:
        result[runs] = combine.reduceat(data, starts[runs], 0, data.dtype)
        return result
    # A long run takes one call. The short ones advance together, with one call for each position.
    runs = runs[np.argsort(-sizes[runs])]
    starts, sizes = starts[runs], sizes[runs]
    long = int(np.argmin(np.append(sizes, 0) + np.arange(len(runs) + 1)))
    totals = data.take(starts, 0)
    for run in range(long):
        totals[run] = reduce_axes(combine, data[starts[run] : starts[run] + sizes[run]], [0])
    positions = np.arange(1, sizes[long:].max(initial=0))
    for position, end in zip(positions, np.searchsorted(-sizes, -positions), strict=True):
        unfinished = totals[long:end]
        combine(unfinished, data.take(starts[long:end] + position, 0), out=unfinished)
    result[runs] = totals
    return result


def _combine_rows(combine: np.ufunc, table: Array, rows: Array, updates: Array) -> None:
    width = table.shape[1]
    if width >= _WIDE_ROW:
        for row, update in zip(rows.tolist(), updates, strict=True):
            current = table[row]
            combine(current, update, out=current)
        return
    # `ufunc.at` is fast only on vectors, so rows are spelt out as elements, a block at a time.
    flat = table.reshape(-1)
    if width == 1:
        combine.at(flat, rows, updates.reshape(-1))
        return
    step = min(BLOCK // width, len(rows))
    columns = np.tile(np.arange(width), step)
    for start in range(0, len(rows), step):
        places = (rows[start : start + step].astype(np.intp) * width).repeat(width)
        places += columns[: len(places)]
        combine.at(flat, places, updates[start : start + step].reshape(-1))

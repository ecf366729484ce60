"""Finding where each window's maximum came from, which is where its gradient goes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from opwright import Array

from opwright_kernels.common.precision import finite_range
from opwright_kernels.common.segments import reduce_segments
from opwright_kernels.common.selection import zero_unless
from opwright_kernels.common.windows import (
    Index,
    Window,
    copy_runs,
    dense,
    patches,
    tap_reaches,
    tiles,
)

_TILE = 1 << 15
"""The windows that are routed at once."""


def lowest(dtype: np.dtype[Any]) -> Any:
    return finite_range(dtype)[0] if dtype.kind in "iu" else -np.inf


def winning_taps(
    window: Window, maxima: Array, candidates: Callable[[tuple[int, ...], Index], Array]
) -> tuple[Array, Array]:
    """A table of taps, and for each window the row of the first tap that gives its maximum.

    Row 0 stands for no tap, where a window covers only padding.

    Args:
        candidates: What a tap offers, given the index of the input that it reads.
    """
    reaches = list(tap_reaches(window))[::-1]
    rows = np.zeros(maxima.shape, np.min_scalar_type(len(reaches)))
    has_nan = np.isnan(maxima.max(initial=0))
    # Earlier taps have later rows, so that a maximum picks the first without a branch.
    for row, (tap, places, read) in enumerate(reaches, 1):
        values, best = candidates(tap, read), rows[places]
        wins = values == maxima[places]
        if has_nan:
            wins |= np.isnan(values)
        np.maximum(best, wins.view(np.uint8) * rows.dtype.type(row), out=best)
    return np.array([(0,) * len(window)] + [tap for tap, _, _ in reaches]), rows


def flat_positions(window: Window, taps: Array, rows: Array, with_batch: bool = True) -> Array:
    """Where in the flattened input each window's winning tap reads."""
    origins: Array = np.zeros((), np.intp)
    offsets = np.zeros(len(taps), np.intp)
    for axis, tap in zip(window, taps.T, strict=True):
        starts = np.arange(axis.start, axis.start + axis.places * axis.stride, axis.stride)
        origins = origins[..., None] * axis.size + starts
        offsets = offsets * axis.size + tap * axis.dilation
    positions = offsets.take(rows)
    positions += origins
    if with_batch:
        positions += image_starts((len(rows), *[axis.size for axis in window]))
    return positions


def are_disjoint(window: Window) -> bool:
    """Whether the windows neither overlap nor overhang."""
    return all(a.taps <= a.stride and a.start == 0 and a.stop <= a.size for a in window)


def routed_to_maxima(x: Array, grad: Array, window: Window) -> Array:
    """Zeros like `x`, with `grad` at the maximum of each disjoint window. It needs no indices."""
    rank, is_covered = x.ndim, all(axis.taps * axis.places == axis.size for axis in window)
    taps_first = (*range(rank, 2 * rank - 1), *range(rank))
    result = (np.empty if is_covered else np.zeros)(x.shape, grad.dtype)
    for images, rows, part in tiles(len(x), window, _TILE):
        view, own = patches(x[images], part).transpose(taps_first), grad[images, rows]
        values = dense(view).reshape(-1, *own.shape)
        maxima = values.max(0)
        wins = values == maxima
        if np.isnan(maxima.max()):
            wins |= np.isnan(values)
        undecided = ~wins[0]
        for later in wins[1:]:
            later &= undecided
            undecided ^= later
        target = patches(result[images], part).transpose(taps_first)
        copy_runs(target, zero_unless(wins, own).reshape(view.shape))
    return result


def image_starts(shape: tuple[int, ...]) -> Array:
    """The flat position at which each image of a batch starts, in a form that broadcasts."""
    return (np.arange(shape[0]) * math.prod(shape[1:])).reshape(-1, *[1] * (len(shape) - 1))


def sum_at(positions: Array, values: Array, shape: tuple[int, ...]) -> Array:
    """Zeros of this shape, with each value added at its flat position."""
    return reduce_segments(np.add, values, positions, math.prod(shape), 0).reshape(shape)

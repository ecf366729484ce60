"""What the pools share. Their window covers every axis after the batch, so layouts need no code."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from opwright import ArgumentError, Array, ShapeError
from opwright.shapes import Sizes

from opwright_kernels.common.reduction import reduce_axes
from opwright_kernels.common.windows import (
    ALL,
    Axis,
    Slide,
    Window,
    dense,
    places_of,
    require_steps,
    slides,
    tiles,
    window_over,
)

_TILE = 1 << 19
"""The elements of the input that are pooled at once."""
_SHORT_RUN = 64


class Pool(NamedTuple):
    """What a pool's attrs say of each axis after the batch."""

    moves: tuple[Slide, ...]
    taps: tuple[int, ...]
    channels: int
    """The axis of the channels in the whole tensor."""

    @property
    def rank(self) -> int:
        return len(self.taps) + 1

    def output_shape(self, shape: Sizes) -> Sizes:
        channels, run = shape[self.channels], self.taps[self.channels - 1]
        if channels is not None and channels % run:
            raise ShapeError(f"ksize spans {run} channels, which does not divide all {channels}.")
        return (shape[0], *map(Slide.places, self.moves, shape[1:], self.taps))

    def window(self, shape: tuple[int, ...]) -> Window:
        return window_over(self.moves, shape[1:], self.taps)


@lru_cache(maxsize=1024)
def pool(
    *,
    ksize: tuple[int, ...],
    strides: tuple[int, ...],
    padding: str,
    explicit_paddings: tuple[int, ...] = (),
    data_format: str = "NHWC",
    may_span_channels: bool = False,
) -> Pool:
    layout, is_packed, _ = data_format.partition("_VECT_C")
    channels = layout.index("C")
    only_channels = all(taps == 1 for axis, taps in enumerate(ksize) if axis != channels)
    spans_channels = may_span_channels and only_channels and ksize == strides and not is_packed
    for name, steps in (("ksize", ksize), ("strides", strides)):
        require_steps(name, steps, layout, "N" if spans_channels else "NC")
    moves = slides(layout, strides, padding, explicit_paddings)
    if any(move.pads and max(move.pads) >= taps for move, taps in zip(moves, ksize, strict=True)):
        raise ArgumentError(
            f"explicit_paddings is {list(explicit_paddings)}, but each must be less than the "
            f"window's size in ksize, {list(ksize)}."
        )
    if is_packed:
        moves, ksize = (*moves, Slide()), (*ksize, 1)
    return Pool(moves[1:], ksize[1:], channels)


def is_wide(axis: Axis) -> bool:
    """Whether a loop over the window's places is much shorter than one over its taps."""
    return axis.taps > 4 * axis.places > 0


def is_still(axis: Axis) -> bool:
    """Whether the window leaves this axis as it is."""
    return axis.taps == axis.stride == 1 and axis.places == axis.size


def reduce_windows(combine: np.ufunc, x: Array, window: Window, identity: Any) -> Array:
    """Combine what each window covers, in tiles that keep the temporaries small."""
    shape = (len(x), *places_of(window))
    if x.size <= _TILE or 0 in shape or any(map(is_wide, window)):
        return _reduce_axis_by_axis(combine, x, window, identity)
    result = np.empty(shape, x.dtype)
    for images, rows, part in tiles(len(x), window, max(_TILE * result.size // x.size, 1)):
        result[images, rows] = _reduce_axis_by_axis(combine, x[images], part, identity)
    return result


def _reduce_axis_by_axis(combine: np.ufunc, x: Array, window: Window, identity: Any) -> Array:
    for position, axis in enumerate(window, 1):
        if not is_still(axis):
            x = reduce_along(combine, x, position, axis, identity)
    return x


def reduce_along(combine: np.ufunc, x: Array, position: int, axis: Axis, identity: Any) -> Array:
    lead = (ALL,) * position
    if is_wide(axis):
        covered = (x[(*lead, axis.covered(place))] for place in range(axis.places))
        parts = [reduce_axes(combine, part, [position], True, initial=identity) for part in covered]
        return np.concatenate(parts, position)
    inner = math.prod(x.shape[position + 1 :])
    is_paired = axis.taps == axis.stride == 2 and (axis.start, axis.stop) == (0, axis.size)
    if is_paired and 1 < inner <= _SHORT_RUN and x.size and x.flags.c_contiguous:
        # NumPy is slow on short runs, so each is combined with the next, and half are dropped.
        flat, pairs = x.reshape(-1), np.empty(x.shape, x.dtype)
        combine(flat[:-inner], flat[inner:], out=pairs.reshape(-1)[:-inner])
        return dense(pairs[(*lead, slice(None, None, 2))])
    # Taps that never meet padding come first, as they can start the result.
    reads = [(places, x[(*lead, read)]) for _, places, read in axis.reaches()]
    reads.sort(key=lambda read: -read[1].shape[position])
    whole = [values for _, values in reads[:2] if values.shape[position] == axis.places]
    shape = (*x.shape[:position], axis.places, *x.shape[position + 1 :])
    result = np.empty(shape, x.dtype)
    if len(whole) == 2:
        combine(*whole, out=result)
    else:
        result[...] = whole[0] if whole else identity
    for places, values in reads[len(whole) :]:
        target = result[(*lead, places)]
        combine(target, values, out=target)
    return result

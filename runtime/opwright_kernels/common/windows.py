"""The one windowing helper, behind convolutions, pools and patches.

A window slides over the axes that follow an array's batch axis; any later axes come along whole.
It has *taps*, the elements that it reads, and stops at *places*, each of which gives one output.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import as_strided
from opwright import ArgumentError, Array, ShapeError
from opwright.shapes import Size

from opwright_kernels.common.blocks import even_runs

ALL = slice(None)
Index: TypeAlias = tuple[slice, ...]


class Axis(NamedTuple):
    """A window's path along one axis. Tap `t` at place `p` reads `start + p*stride + t*dilation`.

    Whatever that puts outside `range(size)` is padding.
    """

    size: int
    taps: int
    stride: int
    dilation: int
    start: int
    places: int

    @property
    def stop(self) -> int:
        """One past the last position that is read."""
        return self.start + (self.places - 1) * self.stride + (self.taps - 1) * self.dilation + 1

    def reaches(self) -> Iterator[tuple[int, slice, slice]]:
        """Each tap that ever reads the input, the places where it does, and what it reads there."""
        last_start = self.start + (self.places - 1) * self.stride
        first_tap = max(-(last_start // self.dilation), 0)
        for tap in range(first_tap, min(-((self.start - self.size) // self.dilation), self.taps)):
            offset = self.start + tap * self.dilation
            first = max(-(offset // self.stride), 0)
            stop = min(-((offset - self.size) // self.stride), self.places)
            if first < stop:
                low, high = offset + first * self.stride, offset + (stop - 1) * self.stride
                yield tap, slice(first, stop), slice(low, high + 1, self.stride)

    def covered(self, place: int) -> slice:
        """The part of the input that an undilated window covers at one place."""
        low = self.start + place * self.stride
        return slice(max(low, 0), min(low + self.taps, self.size))


Window: TypeAlias = tuple[Axis, ...]
Tile: TypeAlias = tuple[slice, slice, Window]
"""A run of images, a run of places along the first axis, and the window over just those."""
Finish: TypeAlias = Callable[[Array], object]
"""Changes a contiguous tile of a result in place, while it is still in the cache."""


class Slide(NamedTuple):
    """How a window moves along one axis, whatever the sizes of the two."""

    stride: int = 1
    dilation: int = 1
    pads: tuple[int, int] | None = (0, 0)
    """The padding before and after, or `None` for as much as "SAME" needs."""

    def places(self, size: Size, taps: Size) -> Size:
        """The size of the output, where it is known."""
        if size is None:
            return None
        if self.pads is None:
            return -(-size // self.stride)
        if taps is None:
            return None
        span, room = (taps - 1) * self.dilation + 1, size + sum(self.pads)
        if span > room:
            raise ShapeError(f"the window spans {span}, but the axis has only {room} with padding.")
        return (room - span) // self.stride + 1

    def over(self, size: int, taps: int) -> Axis:
        axis = Axis(size, taps, self.stride, self.dilation, 0, self.places(size, taps) or 0)
        before = max(axis.stop - size, 0) // 2 if self.pads is None else self.pads[0]
        return axis._replace(start=-before)


def require_steps(name: str, steps: Sequence[int], layout: str, still: str = "NC") -> None:
    """Refuse an attr unless it has a positive number for each axis, and 1 for those in `still`."""
    if len(steps) != len(layout) or min(steps) < 1:
        wanted = f"{len(layout)} positive numbers, one for each axis of {layout}"
        raise ArgumentError(f"{name} is {list(steps)}, but must be {wanted}.")
    if any(steps[layout.index(letter)] != 1 for letter in still):
        axes = " and ".join(still)
        raise ArgumentError(f"{name} is {list(steps)}, but must be 1 for {axes} in {layout}.")


def slides(
    layout: str,
    strides: Sequence[int],
    padding: str,
    explicit_paddings: Sequence[int] = (),
    dilations: Sequence[int] | None = None,
) -> tuple[Slide, ...]:
    """A slide for each axis of `layout`, from steps that `require_steps` has passed."""
    pads: Sequence[tuple[int, int] | None]
    if padding == "EXPLICIT":
        pads = list(zip(explicit_paddings[::2], explicit_paddings[1::2], strict=True))
    else:
        pads = [None if padding == "SAME" else (0, 0)] * len(layout)
    return tuple(map(Slide, strides, dilations or [1] * len(layout), pads))


def image_slides(strides: Sequence[int], rates: Sequence[int], padding: str) -> tuple[Slide, ...]:
    """The checked slides down and across, for an op that takes NHWC images and `rates`."""
    require_steps("strides", strides, "NHWC")
    require_steps("rates", rates, "NHWC")
    return slides("NHWC", strides, padding, (), rates)[1:3]


@lru_cache(maxsize=1024)
def window_over(moves: tuple[Slide, ...], sizes: tuple[int, ...], taps: tuple[int, ...]) -> Window:
    return tuple(map(Slide.over, moves, sizes, taps))


def places_of(window: Window) -> list[int]:
    return [axis.places for axis in window]


def tap_reaches(window: Window) -> Iterator[tuple[tuple[int, ...], Index, Index]]:
    """In reading order, each tap with indexes into the output and the input that skip padding."""
    for reaches in product(*(axis.reaches() for axis in window)):
        tap, places, read = zip(*reaches, strict=True)
        yield tap, (ALL, *places), (ALL, *read)


def padded(x: Array, window: Window) -> Array:
    """The part of `x` that the window passes over, with zeros for padding. It may be a view."""
    source, target, sizes, borders = _padding(window)
    if not borders:
        return x[source]
    result = np.empty((len(x), *sizes, *x.shape[len(source) :]), x.dtype)
    result[target] = x[source]
    for border in borders:
        result[border] = 0
    return result


@lru_cache(maxsize=1024)
def _padding(window: Window) -> tuple[Index, Index, list[int], list[Index]]:
    """What `padded` copies and where to, the sizes of its result, and the parts that it clears."""
    source, target, sizes, borders = [ALL], [ALL], [], []
    for position, axis in enumerate(window, 1):
        start, stop = axis.start, axis.stop
        low = max(start, 0)
        high = max(min(stop, axis.size), low)
        source.append(slice(low, high))
        target.append(slice(low - start, high - start))
        sizes.append(stop - start)
        if start < low:
            borders.append((*[ALL] * position, slice(low - start)))
        if high < stop:
            borders.append((*[ALL] * position, slice(high - start, None)))
    return tuple(source), tuple(target), sizes, borders


def patches(x: Array, window: Window) -> Array:
    """A view of shape `(batch, *places, *taps, *rest)` on `x`, or on a padded copy of it."""
    x, rest = padded(x, window), len(window) + 1
    steps = list(zip(window, x.strides[1:], strict=False))
    shape = (len(x), *places_of(window), *[axis.taps for axis in window], *x.shape[rest:])
    strides = (
        x.strides[0],
        *[axis.stride * step for axis, step in steps],
        *[axis.dilation * step for axis, step in steps],
        *x.strides[rest:],
    )
    if x.flags.c_contiguous and x.size:  # this way is several times quicker to set up
        return np.ndarray(shape, x.dtype, x, 0, strides)
    return as_strided(x, shape, strides)


def copy_runs(target: Array, source: Array) -> None:
    """Copy, moving each contiguous run of trailing axes as one item; short runs go far faster."""
    run, outer = source.itemsize, source.ndim
    while outer and source.strides[outer - 1] == run == target.strides[outer - 1]:
        outer -= 1
        run *= source.shape[outer]
    if source.itemsize < run <= 512:
        shape, item = (*source.shape[:outer], -1), np.dtype((np.void, run))
        target, source = target.reshape(shape).view(item), source.reshape(shape).view(item)
    target[...] = source


def dense(view: Array) -> Array:
    """A contiguous copy."""
    result = np.empty(view.shape, view.dtype)
    copy_runs(result, view)
    return result


def tiles(batch: int, window: Window, most: int) -> Iterator[Tile]:
    """Cut the work into even pieces of at most `most` places, but at least one row of them."""
    first, *others = window
    row = math.prod([axis.places for axis in others])

    def runs(length: int, longest: int) -> list[slice]:
        return even_runs(length, -(-length // longest))

    images = most // (row * first.places)
    if images >= batch:
        yield ALL, ALL, window
    elif images:
        for part in runs(batch, images):
            yield part, ALL, window
    else:
        bands = runs(first.places, max(most // row, 1))
        for image, rows in product(range(batch), bands):
            start, places = first.start + rows.start * first.stride, rows.stop - rows.start
            yield slice(image, image + 1), rows, (Axis(*first[:4], start, places), *others)

"""The arithmetic of convolutions and their gradients, at any rank.

Images are `(batch, *spatial, channels)` and filters `(*taps, channels of a group, outputs)`. Work
goes a tile at a time, so scratch memory is bounded and stays in the processor's cache.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from opwright import Array

from opwright_kernels.common.windows import (
    ALL,
    Axis,
    Finish,
    Window,
    dense,
    padded,
    patches,
    places_of,
    tap_reaches,
    tiles,
)
from opwright_kernels.nn import depthwise

_TILE = 1 << 19
"""The elements in a tile of patches, unless that would leave fewer than `_LEAST_ROWS` patches."""
_LEAST_ROWS = 784
"""BLAS repacks the filter for each product, which takes this many rows to pay off."""
_LONG_ROW = 24
_SMALL_FILTER = 1 << 13
_FEW_OUTPUTS = 8
_FEW_CHANNELS = 4
"""With no more than these, whole planes are quicker to move than the channels of each pixel."""


def correlate(x: Array, filter: Array, window: Window, finish: Finish = lambda tile: None) -> Array:
    """The dot product of each of the filter's outputs with each patch of its group's channels."""
    *_, depth, outputs = filter.shape
    shape = (len(x), *places_of(window), outputs)
    groups = x.shape[-1] // depth
    if not x.size or 0 in shape:
        result = np.zeros(shape, x.dtype)
    elif groups > 1 and depth == 1:
        repeated = _repeated(x, outputs // groups)
        return depthwise.correlate(repeated, filter[..., 0, :], window, finish)
    elif groups > 1:
        pairs = zip(np.split(x, groups, -1), np.split(filter, groups, -1), strict=True)
        result = np.concatenate([correlate(part, own, window) for part, own in pairs], -1)
    elif (places := _places_at_once(x, window, outputs)) > 1:
        result = correlate(x, *_side_by_side(filter, window, places)).reshape(shape)
    else:
        return _by_patches(x, filter.reshape(-1, outputs), window, finish)
    finish(result)
    return result


def _places_at_once(x: Array, window: Window, outputs: int) -> int:
    """How many neighbouring places to compute from one patch, as BLAS is slow for few outputs."""
    across = window[-1]
    if outputs > _FEW_OUTPUTS or x.size < 1 << 13 or across.dilation > 1:
        return 1
    fitting = [
        n for n in (2, 3, 4) if not across.places % n and (n - 1) * across.stride < across.taps
    ]
    # Each place takes its neighbours' pixels times zero, which is zero only if they are finite.
    return fitting[-1] if fitting and x.dtype.kind == "f" and np.isfinite(x).all() else 1


def _side_by_side(filter: Array, window: Window, places: int) -> tuple[Array, Window]:
    """The wider filter and window whose outputs are those of so many places."""
    *others, across = window
    taps = across.taps + (places - 1) * across.stride
    wide = np.zeros(
        (*filter.shape[:-3], taps, filter.shape[-2], places, filter.shape[-1]), filter.dtype
    )
    for place in range(places):
        start = place * across.stride
        wide[..., start : start + across.taps, :, place, :] = filter
    across = across._replace(
        taps=taps, stride=across.stride * places, places=across.places // places
    )
    return wide.reshape(*wide.shape[:-2], -1), (*others, across)


def _by_patches(x: Array, matrix: Array, window: Window, finish: Finish) -> Array:
    width, outputs = matrix.shape
    result = np.empty((len(x), *places_of(window), outputs), x.dtype)
    for images, rows, part in tiles(len(x), window, _tile_rows(max(width, outputs))):
        target = result[images, rows]
        if _suits_strips(window, matrix):
            np.matmul(_strip_rows(x[images], part), matrix, target)
        else:
            np.matmul(_patch_rows(x[images], part), matrix, target.reshape(-1, outputs))
        finish(target)
    return result


def filter_gradient(x: Array, grad: Array, window: Window, depth: int) -> Array:
    """The gradient of `correlate` for a filter that reads `depth` channels."""
    groups, outputs = x.shape[-1] // depth, grad.shape[-1]
    shape = (*[axis.taps for axis in window], depth, outputs)
    if not x.size or not grad.size:
        return np.zeros(shape, x.dtype)
    if groups > 1 and depth == 1:
        repeated = _repeated(x, outputs // groups)
        return depthwise.filter_gradient(repeated, grad, window).reshape(shape)
    if groups > 1:
        pairs = zip(np.split(x, groups, -1), np.split(grad, groups, -1), strict=True)
        return np.concatenate([filter_gradient(*pair, window, depth) for pair in pairs], -1)
    terms = (
        np.matmul(_patch_rows(x[images], part).T, grad[images, rows].reshape(-1, outputs))
        for images, rows, part in tiles(len(x), window, _tile_rows(math.prod(shape[:-1])))
    )
    total: Array = next(terms)
    for term in terms:
        total += term
    return total.reshape(shape)


def input_gradient(grad: Array, filter: Array, window: Window, channels: int) -> Array:
    """The gradient of `correlate` for an input with so many channels."""
    *taps, depth, _ = filter.shape
    shape = (len(grad), *[axis.size for axis in window], channels)
    if not grad.size or 0 in shape:
        return np.zeros(shape, grad.dtype)
    # Rearranging the filter, as below, does not pay if there are few pixels to use it on.
    if channels == depth and (depth <= _FEW_CHANNELS or math.prod(grad.shape[:-1]) < 2 * depth):
        return _scattered(grad, filter, window, shape)
    # The gradient is itself a correlation, with each group's inputs and outputs exchanged.
    exchanged = filter.reshape(*taps, depth, channels // depth, -1).swapaxes(-1, -3)
    exchanged = exchanged.reshape(*taps, -1, channels)
    result = np.zeros(shape, grad.dtype) if any(axis.stride > 1 for axis in window) else None
    for phases in itertools.product(*map(_phases, window)):
        positions, own_taps, backwards = zip(*phases, strict=True)
        part = correlate(grad, exchanged[own_taps], backwards)
        if result is None:
            return part
        result[(ALL, *positions)] = part
    assert result is not None
    return result


def _phases(axis: Axis) -> Iterator[tuple[slice, slice, Axis]]:
    """Input positions a stride apart, the taps that read them, and those taps' path backwards.

    Taking each such phase separately avoids multiplying by the zeros between strided outputs.
    """
    shared = math.gcd(axis.stride, axis.dilation)
    tap_step = axis.stride // shared
    for last in range(max(axis.taps - tap_step, 0), axis.taps):
        skipped, first = divmod(axis.start + last * axis.dilation, axis.stride)
        if places := len(range(first, axis.size, axis.stride)):
            taps = last // tap_step + 1
            backwards = Axis(axis.places, taps, 1, axis.dilation // shared, -skipped, places)
            yield slice(first, None, axis.stride), slice(last, None, -tap_step), backwards


def _scattered(grad: Array, filter: Array, window: Window, shape: tuple[int, ...]) -> Array:
    """The input's gradient, by adding up each tap's share. Few channels are kept as planes."""
    by_planes = shape[-1] <= _FEW_CHANNELS
    result = np.zeros(shape, grad.dtype)
    if by_planes:
        result = np.moveaxis(result.reshape(shape[-1], *shape[:-1]), 0, -1)
    matrix = filter.reshape(-1, filter.shape[-1])
    for images, rows, part in tiles(len(grad), window, _tile_rows(len(matrix))):
        tile, target = grad[images, rows], result[images]
        pixels = tile.reshape(-1, tile.shape[-1])
        shares: Any = np.matmul(matrix, pixels.T).T if by_planes else np.matmul(pixels, matrix.T)
        shares = shares.reshape(tile.shape[:-1] + filter.shape[:-1])
        for tap, places, read in tap_reaches(part):
            target[read] += shares[(*places, *tap)]
    return np.ascontiguousarray(result)


def _repeated(x: Array, times: int) -> Array:
    return x if times == 1 else x.repeat(times, -1)


def _tile_rows(width: int) -> int:
    return max(_TILE // width, _LEAST_ROWS)


def _patch_rows(x: Array, window: Window) -> Array:
    """A matrix with a row for each flattened patch."""
    channels, rank = x.shape[-1], len(window)
    width, across = channels * math.prod([axis.taps for axis in window]), window[-1]
    if width == channels and all(axis.stride == 1 for axis in window):
        return padded(x, window).reshape(-1, channels)
    run = channels * (across.taps if across.dilation == 1 else 1)
    by_planes = channels <= _FEW_CHANNELS and run < min(across.places, 12)
    view = patches(x, window)
    if by_planes:
        view = view.transpose(*range(rank + 1, view.ndim), *range(rank + 1))
        return dense(view).reshape(width, -1).T
    return dense(view).reshape(-1, width)


def _strip_rows(x: Array, window: Window) -> Array:
    """Flattened patches as `(batch, down, across, width)`, where those above one another overlap.

    Each column of patches is one strip of memory, so far less is copied than for `_patch_rows`.
    """
    down, across = window
    every_row = Axis(down.size, 1, 1, 1, down.start, down.stop - down.start)
    strips = dense(patches(x, (every_row, across))[:, :, :, 0].swapaxes(1, 2))
    image, strip, row = strips.strides[:3]
    shape = (len(x), down.places, across.places, down.taps * strips[0, 0, 0].size)
    return np.ndarray(shape, x.dtype, strips, 0, (image, row * down.stride, strip, x.itemsize))


def _suits_strips(window: Window, matrix: Array) -> bool:
    """Whether strips save copying, and the filter is small enough for a product per output row."""
    down, across = window[0], window[-1]
    overlaps = len(window) == 2 and down.dilation == 1 and down.taps > down.stride
    return overlaps and across.places >= _LONG_ROW and matrix.size <= _SMALL_FILTER

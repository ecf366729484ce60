"""Correlating each channel with a filter of its own, where BLAS has no sum long enough to help.

`einsum` is quick only along a long contiguous axis, so the last spatial axis and the channels are
joined into one, and the filter is repeated to match.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from opwright import Array

from opwright_kernels.common.windows import (
    Axis,
    Finish,
    Tile,
    Window,
    dense,
    patches,
    places_of,
    tiles,
)

_TILE = 1 << 18
"""The outputs in a tile."""
_MANY_CHANNELS = 96
"""So many make an axis long enough that a copy to lengthen it does not pay."""


def correlate(x: Array, filter: Array, window: Window, finish: Finish) -> Array:
    """The result for a filter of shape `(*taps, channels)`."""
    result = np.empty((len(x), *places_of(window), x.shape[-1]), x.dtype)
    joined, taps = _joined(x, window), "ijk"[: len(window)]
    weights = filter[..., None, :].repeat(joined, -2).reshape(*filter.shape[:-1], -1)

    for images, rows, part in _tiles(x, window):
        view, target = _joined_patches(x[images], part, joined), result[images, rows]
        joined_target = target.reshape(*view.shape[: len(window) + 1], -1)
        np.einsum(f"...{taps}c,{taps}c->...c", view, weights, out=joined_target)
        finish(target)
    return result


def filter_gradient(x: Array, grad: Array, window: Window) -> Array:
    joined, taps, places = _joined(x, window), "ijk"[: len(window)], "nxyz"[: len(window) + 1]
    shape = [axis.taps for axis in window]
    total = np.zeros((*shape, joined * x.shape[-1]), x.dtype)
    for images, rows, part in _tiles(x, window):
        view = _joined_patches(x[images], part, joined)
        weights = grad[images, rows].reshape(*view.shape[: len(places)], -1)
        total += np.einsum(f"{places}{taps}c,{places}c->{taps}c", view, weights)
    summed: Array = total.reshape(*shape, joined, -1).sum(-2)
    return summed


def _joined(x: Array, window: Window) -> int:
    """How many places to join with the channels: a whole row of them, or one."""
    return 1 if window[-1].stride > 1 and x.shape[-1] >= _MANY_CHANNELS else window[-1].places


def _tiles(x: Array, window: Window) -> Iterator[Tile]:
    most = max(_TILE // x.shape[-1] // math.prod([axis.stride for axis in window[1:]]), 1)
    return tiles(len(x), window, most)


def _joined_patches(x: Array, window: Window, joined: int) -> Array:
    """The patches as `(batch, *places, *taps, joined * channels)`."""
    rank, across = len(window), window[-1]
    if joined > 1 and across.stride > 1:
        return _strided_patches(x, window)
    view = patches(x, window)
    if joined == 1:
        return view
    view = view.transpose(*range(rank), *range(rank + 1, 2 * rank + 1), rank, -1)
    return view.reshape(*view.shape[:rank], 1, *view.shape[rank:-2], -1)


def _strided_patches(x: Array, window: Window) -> Array:
    """Joined patches for a stride along the last axis, which copies each row once for each tap."""
    *others, across = window
    spans = [Axis(a.size, 1, 1, 1, a.start, a.stop - a.start) for a in others]
    rows = patches(x, (*spans, across)).swapaxes(-2, len(window))
    rows = dense(rows).reshape(*rows.shape[: len(window)], across.taps, -1)
    inside = tuple(a._replace(size=a.stop - a.start, start=0) for a in others)
    return np.expand_dims(patches(rows, inside), len(window))

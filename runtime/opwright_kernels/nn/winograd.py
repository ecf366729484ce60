"""Correlating with 3x3 filters in a quarter of the multiplications, by Winograd's method.

Each 6x6 block of the input and each filter is evaluated as a polynomial at 36 points. There, the
correlation is one product for each point, from which a 4x4 block of the output is interpolated.
All three steps are matrix products. Rounding errors are a few times those of the direct sum.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from opwright import Array

from opwright_kernels.common.products import product
from opwright_kernels.common.windows import (
    Axis,
    Finish,
    Tile,
    Window,
    dense,
    padded,
    patches,
    places_of,
    tiles,
)

_ROOTS = (0, 0.625, -0.625, 1.5, -1.5)
"""The points along one axis, with infinity as the sixth. These round less than 0, 1 and 2."""
_SIDE = 4
_SPAN = _SIDE + 2
_POINTS = _SPAN * _SPAN
_TILE = 256
"""The blocks in a tile."""
_EVEN = 1e-4
"""The least ratio between the squared lengths of two pixels of one image."""


def suits(x: Array, window: Window, outputs: int) -> bool:
    """Whether the method is both quicker than the direct sum and about as exact."""
    if x.dtype != np.float32 or [axis[1:4] for axis in window] != [(3, 1, 1)] * 2:
        return False
    direct = len(x) * math.prod(places_of(window)) * 9 * x.shape[-1] * (outputs + 5)
    if _cost(x, window, outputs) + 3e6 > 0.85 * direct:
        return False
    # Rounding spreads over a block. It would swamp faint pixels beside bright ones, put noise
    # where blank ones must give exact zeros, and carry NaN to outputs that never read it.
    energy = np.einsum("nyxc,nyxc->nyx", x, x).reshape(len(x), -1)
    return bool((energy.min(1) > _EVEN * energy.max(1)).all())


def _cost(x: Array, window: Window, outputs: int) -> int:
    """In multiplications, with measured allowances for moving data."""
    channels, blocks = x.shape[-1], _block_count(x, window)
    moves = 26 * channels + 20 * outputs + 300
    cost: int = _POINTS * (channels * outputs * (blocks + 22) + blocks * moves)
    return cost


def correlate(x: Array, filter: Array, window: Window, finish: Finish) -> Array:
    _, of_filter, of_output = _transforms()
    *_, channels, outputs = filter.shape
    # One small product for each channel, as BLAS would go over a large result twice.
    weights = np.empty((_POINTS, channels, outputs), x.dtype)
    product(of_filter, filter.reshape(9, channels, -1).swapaxes(0, 1), weights.swapaxes(0, 1))
    down, across = places_of(_blocks(window))
    result = np.empty((len(x), down * _SIDE, across * _SIDE, outputs), x.dtype)

    for tile in tiles(len(x), _blocks(window), _TILE):
        products = product(_evaluated_blocks(x, tile), weights).reshape(_SPAN, -1)
        target = _by_block(result, tile).transpose(0, 2, 3, 4, 1, 5)
        rows = product(of_output.T, products).reshape(_SIDE, _SPAN, *target.shape[1:4], outputs)
        product(of_output.T, rows.transpose(0, 2, 3, 4, 1, 5), target)
        finish(_blocked(result)[tile[:2]].reshape(-1, outputs))
    height, width = places_of(window)
    return np.ascontiguousarray(result[:, :height, :width])


def filter_gradient(x: Array, grad: Array, window: Window) -> Array:
    _, of_filter, of_output = _transforms()
    channels, outputs = x.shape[-1], grad.shape[-1]
    whole_blocks = zip(grad.shape[1:3], places_of(_blocks(window)), strict=True)
    grad = padded(grad, tuple(Axis(size, _SIDE, _SIDE, 1, 0, n) for size, n in whole_blocks))
    of_block = np.kron(of_output, of_output)
    total = np.zeros((_POINTS, channels, outputs), x.dtype)
    for tile in tiles(len(x), _blocks(window), _TILE):
        values, blocks = _evaluated_blocks(x, tile).swapaxes(1, 2), _by_block(grad, tile)
        shares = product(of_block, dense(blocks).reshape(_SIDE * _SIDE, -1))
        total += product(values, shares.reshape(_POINTS, -1, outputs))
    result: Array = product(of_filter.T, total.reshape(_POINTS, -1))
    return result.reshape(3, 3, channels, outputs)


@cache
def _transforms() -> tuple[Array, Array, Array]:
    """What takes to the points a line of an input block, a flat filter, and a line of output."""

    def powers(terms: int) -> Array:
        return np.vstack([np.vander(_ROOTS, terms, increasing=True), np.eye(terms)[-1]])

    matrices = np.linalg.inv(powers(_SPAN)).T, np.kron(powers(3), powers(3)), powers(_SIDE)
    of_input, of_filter, of_output = (matrix.astype(np.float32, order="C") for matrix in matrices)
    return of_input, of_filter, of_output


def _blocks(window: Window) -> Window:
    """The window that stops once for each block of the output."""
    return tuple(Axis(a.size, _SPAN, _SIDE, 1, a.start, -(-a.places // _SIDE)) for a in window)


def _block_count(x: Array, window: Window) -> int:
    return len(x) * math.prod(places_of(_blocks(window)))


def _blocked(images: Array) -> Array:
    batch, height, width, channels = images.shape
    return images.reshape(batch, height // _SIDE, _SIDE, width // _SIDE, _SIDE, channels)


def _by_block(images: Array, tile: Tile) -> Array:
    """A view of shape `(4, 4, images, down, across, channels)` on one tile's blocks."""
    return _blocked(images)[tile[:2]].transpose(2, 4, 0, 1, 3, 5)


def _evaluated_blocks(x: Array, tile: Tile) -> Array:
    """One tile's blocks as `(points, blocks, channels)`. BLAS reads them where they lie."""
    of_input, (images, _, window) = _transforms()[0], tile
    pixels = padded(x[images], window)
    down, across = (Axis(a.stop - a.start, _SPAN, _SIDE, 1, 0, a.places) for a in window)
    channels = x.shape[-1]
    lines = product(of_input, patches(pixels.reshape(len(pixels), down.size, -1), (down,)))
    spans = patches(lines.reshape(-1, across.size, channels), (across,))
    spans = spans.reshape(-1, _SPAN, *spans.shape[1:])
    values = np.empty((_SPAN, _SPAN, len(spans), across.places, channels), x.dtype)
    product(of_input, spans, values.transpose(2, 0, 3, 1, 4))
    return values.reshape(_POINTS, -1, channels)

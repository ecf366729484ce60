"""Greyscale dilation and its gradients."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Static, kernel, shape_rule
from opwright.shapes import Sizes

from opwright_kernels.common.precision import finite_range, widened
from opwright_kernels.common.sizes import require_shape, sizes_of
from opwright_kernels.common.windows import (
    Index,
    Slide,
    Window,
    image_slides,
    places_of,
    tap_reaches,
    window_over,
)
from opwright_kernels.nn.maxima import flat_positions, sum_at, winning_taps


class _Dilation:
    """One call's window, which has the channels as a third axis, and the sums under it."""

    def __init__(self, input: Array, filter: Array, **attrs: Any) -> None:
        moves, taps = (*image_slides(**attrs), Slide()), (*filter.shape[:2], 1)
        self.window: Window = window_over(moves, input.shape[1:], taps)
        self._input, self._filter = widened(input), widened(filter)
        self._floor = finite_range(input.dtype)[0]

    def _sums(self, tap: tuple[int, ...], read: Index) -> Any:
        values = self._input[read]
        # A whole row of the filter's tap keeps NumPy's inner loop long.
        return values + self._filter[tap[:2]][None].repeat(values.shape[2], 0)

    def maxima(self) -> Array:
        shape = (len(self._input), *places_of(self.window))
        result = np.full(shape, self._floor, self._input.dtype)
        for tap, places, read in tap_reaches(self.window):
            np.maximum(result[places], self._sums(tap, read), out=result[places])
        return result

    def winners(self) -> tuple[Array, Array]:
        return winning_taps(self.window, self.maxima(), self._sums)


@shape_rule("Dilation2D")
def dilation_shape(input: Static, filter: Static, **attrs: Any) -> Sizes:
    batch, *sizes, channels = sizes_of(input, 4, "input")
    taps = sizes_of(filter, 3, "filter")[:2]
    return (batch, *map(Slide.places, image_slides(**attrs), sizes, taps), channels)


@kernel("Dilation2D")
def dilation(input: Array, filter: Array, **attrs: Any) -> Array:
    return _Dilation(input, filter, **attrs).maxima().astype(input.dtype, copy=False)


@shape_rule("Dilation2DBackpropInput", "Dilation2DBackpropFilter")
def backprop_shape(input: Static, filter: Static, out_backprop: Static, **attrs: Any) -> None:
    require_shape(out_backprop, dilation_shape(input, filter, **attrs), "out_backprop")


@kernel("Dilation2DBackpropInput")
def backprop_input(input: Array, filter: Array, out_backprop: Array, **attrs: Any) -> Array:
    call = _Dilation(input, filter, **attrs)
    taps, rows = call.winners()
    has_winner = rows > 0
    positions = flat_positions(call.window, taps, rows) * has_winner
    return sum_at(positions, out_backprop * has_winner, input.shape)


@kernel("Dilation2DBackpropFilter")
def backprop_filter(input: Array, filter: Array, out_backprop: Array, **attrs: Any) -> Array:
    taps, rows = _Dilation(input, filter, **attrs).winners()
    _, columns, channels = filter.shape
    positions = ((taps[:, 0] * columns + taps[:, 1]) * channels).take(rows) + np.arange(channels)
    return sum_at(positions, out_backprop * (rows > 0), filter.shape)

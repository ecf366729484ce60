"""Colour spaces, and adjustments of hue, saturation and contrast."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.precision import in_float32, working_dtype
from opwright_kernels.common.reduction import reduce_axes
from opwright_kernels.common.selection import select, zero_unless

Planes = Sequence[Array]

_BLOCK = 1 << 14
"""Pixels in a block, whose planes and temporaries all stay in the processor's cache."""


def _by_planes(convert: Callable[[Planes], Planes], images: Array) -> Array:
    """Apply a function of three contiguous planes to pixels, a block at a time."""
    pixels = images.reshape(-1, 3)
    result = np.empty(pixels.shape, images.dtype)
    for start in range(0, len(pixels), _BLOCK):
        block = slice(start, start + _BLOCK)
        planes = pixels[block].T.astype(working_dtype(images.dtype), "C")
        for channel, plane in enumerate(convert(list(planes))):
            result[block, channel] = plane
    return result.reshape(images.shape)


def _value_and_chroma(rgb: Planes) -> tuple[Array, Array]:
    red, green, blue = rgb
    value = np.maximum(np.maximum(red, green), blue)
    return value, value - np.minimum(np.minimum(red, green), blue)


def _sixths(rgb: Planes, value: Array, chroma: Array) -> Array:
    """The hue, in sixths of a turn from red."""
    red, green, blue = rgb
    not_red = select(green == value, blue - red + 2 * chroma, red - green + 4 * chroma)
    sixths = zero_unless(chroma > 0, select(red == value, green - blue, not_red) / chroma)
    sixths += (sixths < 0) * sixths.dtype.type(6)
    return sixths


def _rgb(sixths: Array, value: Array, chroma: Array) -> Planes:
    """Each channel falls short of the value by up to the chroma, as the hue moves away from it."""
    shortfalls = 2 - abs(sixths - 3), abs(sixths - 2) - 1, abs(sixths - 4) - 1
    return [value - chroma * shortfall.clip(0, 1) for shortfall in shortfalls]


@kernel("RGBToHSV")
def rgb_to_hsv(images: Array) -> Array:
    def convert(rgb: Planes) -> Planes:
        value, chroma = _value_and_chroma(rgb)
        return _sixths(rgb, value, chroma) / 6, zero_unless(value > 0, chroma / value), value

    return _by_planes(convert, images)


@kernel("HSVToRGB")
def hsv_to_rgb(images: Array) -> Array:
    return _by_planes(lambda hsv: _rgb(hsv[0] * 6, hsv[2], hsv[1] * hsv[2]), images)


@kernel("AdjustHue")
def adjust_hue(images: Array, delta: Array) -> Array:
    def turn(rgb: Planes) -> Planes:
        value, chroma = _value_and_chroma(rgb)
        turns = _sixths(rgb, value, chroma) / 6 + delta
        return _rgb((turns - np.floor(turns)) * 6, value, chroma)

    return _by_planes(turn, images)


@kernel("AdjustSaturation")
def adjust_saturation(images: Array, scale: Array) -> Array:
    def saturate(rgb: Planes) -> Planes:
        # With hue and value fixed, each channel's distance from the value follows the chroma.
        value, chroma = _value_and_chroma(rgb)
        factor = zero_unless(chroma > 0, np.minimum(value / chroma, scale).clip(0, np.inf))
        return [value - (value - plane) * factor for plane in rgb]

    return _by_planes(saturate, images)


@kernel("AdjustContrastv2")
@in_float32
def adjust_contrast(images: Array, contrast_factor: Array) -> Any:
    *_, height, width, channels = images.shape
    if not images.size:
        return images
    means = reduce_axes(np.add, images, [-3, -2]).reshape(-1, channels) / (height * width)
    centres = np.tile(means, width)[:, None]
    rows = images.reshape(len(means), height, width * channels) - centres
    rows *= contrast_factor
    rows += centres
    return rows.reshape(images.shape)

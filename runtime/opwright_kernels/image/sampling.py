"""Which pixels along one axis each resized pixel is made of, and in what proportions.

Coordinates are worked out in float32, because its rounding decides which pixel is nearest.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from opwright import Array

from opwright_kernels.common.caching import cached_table

_CUBIC_STEPS = 1024
"""A cubic's weights are those of the nearest of so many steps between two pixels."""


class Taps(NamedTuple):
    """Two arrays of shape `(taps, new size)`. Callers share them, so they are never changed."""

    pixels: Array
    weights: Array


Sampler: TypeAlias = Callable[[int, int, bool, bool], Taps]
"""A function of the old size, the new size, `align_corners` and `half_pixel_centers`."""


def _scale(old: int, new: int, align_corners: bool) -> np.float32:
    ends = int(align_corners and new > 1)
    return np.float32(old - ends) / np.float32(new - ends)


def _centres(old: int, new: int, align_corners: bool, half_pixel_centers: bool) -> Array:
    """Where each new pixel is read, with old pixel `i` at `i`."""
    half = 0.5 * half_pixel_centers
    return (np.arange(new, dtype=np.float32) + half) * _scale(old, new, align_corners) - half


def round_half_up(coordinates: Array) -> Array:
    return np.floor(coordinates.astype(np.float64) + 0.5)


@cached_table
def nearest(old: int, new: int, align_corners: bool, half_pixel_centers: bool) -> Taps:
    steps = np.arange(new, dtype=np.float32) + 0.5 * half_pixel_centers
    coordinates = steps * _scale(old, new, align_corners)
    pixels = (round_half_up(coordinates) if align_corners else coordinates).astype(np.intp)
    return Taps(np.minimum(pixels, old - 1)[None], np.ones((1, new), np.float32))


@cached_table
def linear(old: int, new: int, align_corners: bool, half_pixel_centers: bool) -> Taps:
    centres = _centres(old, new, align_corners, half_pixel_centers)
    below = np.floor(centres)
    pixels = np.array([below, np.ceil(centres)], np.intp).clip(0, old - 1)
    return Taps(pixels, np.array([1 - (centres - below), centres - below]))


@cached_table
def cubic(old: int, new: int, align_corners: bool, half_pixel_centers: bool) -> Taps:
    centres = _centres(old, new, align_corners, half_pixel_centers)
    below, offsets = np.floor(centres), np.arange(-1, 3)[:, None]
    pixels = below.astype(np.intp) + offsets
    x = abs(np.rint((centres - below) * _CUBIC_STEPS) / _CUBIC_STEPS - offsets)
    a = -0.5 if half_pixel_centers else -0.75
    weights = np.where(x <= 1, ((a + 2) * x - a - 3) * x * x + 1, a * (((x - 5) * x + 8) * x - 4))
    if half_pixel_centers:  # pixels beyond the edge are left out, where otherwise the edge repeats
        weights *= (pixels >= 0) & (pixels < old)
        weights /= weights.sum(0)
    return Taps(pixels.clip(0, old - 1), weights.astype(np.float32))


@cached_table
def area(old: int, new: int, align_corners: bool, half_pixel_centers: bool) -> Taps:
    scale = _scale(old, new, align_corners)
    if not scale:  # the corners of a single pixel leave no area between them
        return nearest(old, new, align_corners, half_pixel_centers)
    edges = np.arange(new + 1, dtype=np.float32) * scale
    first, stop = np.floor(edges[:-1]).astype(np.intp), np.ceil(edges[1:]).astype(np.intp)
    pixels = first + np.arange((stop - first).max())[:, None]
    overlaps = (np.minimum(pixels + 1, edges[1:]) - np.maximum(pixels, edges[:-1])).clip(0)
    weights = overlaps / overlaps.sum(0)
    return Taps(np.minimum(pixels, np.minimum(stop, old) - 1), weights.astype(np.float32))

"""Resizing images one axis at a time, and the gradients of that."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from opwright import Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.precision import widened, working_dtype
from opwright_kernels.common.sizes import size_vector
from opwright_kernels.common.windows import Axis, dense, tiles
from opwright_kernels.image import sampling
from opwright_kernels.image.sampling import Sampler, Taps

_TILE = 1 << 16
"""The elements of the result that are made at once, so that temporaries stay in the cache."""
_LEAST_ROWS = 8
_MANY_CHANNELS = 4


@shape_rule(
    "ResizeArea",
    "ResizeBicubic",
    "ResizeBilinear",
    "ResizeNearestNeighbor",
    "ResizeNearestNeighborGrad",
)
def resize_shape(images: Static, size: Static) -> Shape:
    return (None, *size_vector(size, 2, "size", least=1), None)


def _taps(
    sampler: Sampler, old: Any, new: Any, *, align_corners: bool, half_pixel_centers: bool = False
) -> dict[int, Taps]:
    """By axis, the taps that change its size. Columns are slow, so they come where rows are few."""
    axes = (1, 2) if new[0] < old[0] else (2, 1)
    return {
        axis: sampler(int(old[axis - 1]), int(new[axis - 1]), align_corners, half_pixel_centers)
        for axis in axes
        if old[axis - 1] != new[axis - 1]
    }


@kernel("ResizeNearestNeighbor")
def resize_nearest(images: Array, size: Array, **attrs: bool) -> Array:
    for axis, taps in _taps(sampling.nearest, images.shape[1:], size, **attrs).items():
        images = images.take(taps.pixels[0], axis)
    return images


def _resize(sampler: Sampler, images: Array, size: Array, **attrs: bool) -> Array:
    (batch, _, _, channels), (height, width) = images.shape, size.tolist()
    result = np.empty((batch, height, width, channels), np.float32)
    if not result.size:
        return result
    mix = _interpolate if sampler is sampling.linear else _mix
    by_axis = _taps(sampler, images.shape[1:], size, **attrs)
    if 2 in by_axis:
        by_axis[2] = _across(by_axis[2], channels)
    each_row = (Axis(height, 1, 1, 1, 0, height),)
    for run, rows, _ in tiles(batch, each_row, max(_TILE // (width * channels), _LEAST_ROWS)):
        tile, own = images[run, rows], dict(by_axis)
        if 1 in by_axis:
            pixels, weights = (table[:, rows] for table in by_axis[1])
            first = pixels.min()
            tile = images[run, first : pixels.max() + 1]
            own[1] = Taps(pixels - first, weights[..., None, None])
        if channels < _MANY_CHANNELS:
            tile = tile.reshape(*tile.shape[:2], -1, 1)
        for axis, taps in own.items():
            tile = mix(tile, axis, taps)
        result[run, rows] = tile.reshape(*tile.shape[:2], width, channels)
    return result


def _across(taps: Taps, channels: int) -> Taps:
    """Taps spelt out for a row. If channels are few, it is read as single numbers, not pixels."""
    pixels, weights = taps.pixels[..., None], taps.weights[..., None].repeat(channels, -1)
    if channels >= _MANY_CHANNELS:
        return Taps(taps.pixels, weights)
    elements = (pixels * channels + np.arange(channels)).reshape(len(pixels), -1)
    return Taps(elements, weights.reshape(*elements.shape, 1))


def _read(images: Array, axis: int, pixels: Array) -> Array:
    # Nothing wraps, but this mode has the quickest loop.
    return images.take(pixels, axis, mode="wrap").astype(np.float32, copy=False)


def _interpolate(images: Array, axis: int, taps: Taps) -> Array:
    """Like `_mix` for two taps, in a form that keeps flat regions exactly flat."""
    low, result = (_read(images, axis, pixels) for pixels in taps.pixels)
    result -= low
    result *= taps.weights[1]
    result += low
    return result


def _mix(images: Array, axis: int, taps: Taps) -> Array:
    terms = (_read(images, axis, pixels) * weights for pixels, weights in zip(*taps, strict=True))
    result: Array = next(terms)
    for term in terms:
        result += term
    return result


def _unresize(sampler: Sampler, grads: Array, size: Any, **attrs: bool) -> Array:
    """The gradient of images of the given height and width, from that of the resized ones."""
    from scipy.sparse import csc_array

    by_axis = _taps(sampler, size, grads.shape[1:], **attrs)
    for axis, (pixels, weights) in reversed(by_axis.items()):
        old, (count, new) = int(size[axis - 1]), pixels.shape
        entries = weights.T.astype(grads.dtype).ravel(), pixels.T.ravel()
        matrix = csc_array((*entries, np.arange(new + 1) * count), (old, new))
        moved = _swapped(grads, axis)
        summed = matrix @ moved.reshape(new, moved.size // new)
        grads = _swapped(summed.reshape(old, *moved.shape[1:]), axis)
    return grads


def _swapped(images: Array, axis: int) -> Array:
    """The images with `axis` first and contiguous."""
    view = images.swapaxes(0, axis)
    return view if view.flags.c_contiguous else dense(view)


@kernel("ResizeNearestNeighborGrad")
def resize_nearest_grad(grads: Array, size: Array, **attrs: bool) -> Array:
    summed = _unresize(sampling.nearest, widened(grads), size, **attrs)
    return summed.astype(grads.dtype, copy=False)


def _resize_grad(sampler: Sampler, grads: Array, original_image: Array, **attrs: bool) -> Array:
    dtype = original_image.dtype
    grads = grads.astype(working_dtype(dtype), copy=False)
    return _unresize(sampler, grads, original_image.shape[1:], **attrs).astype(dtype, copy=False)


kernel("ResizeArea")(partial(_resize, sampling.area))
kernel("ResizeBicubic")(partial(_resize, sampling.cubic))
kernel("ResizeBilinear")(partial(_resize, sampling.linear))
kernel("ResizeBicubicGrad")(partial(_resize_grad, sampling.cubic))
kernel("ResizeBilinearGrad")(partial(_resize_grad, sampling.linear))

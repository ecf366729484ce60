"""Resizing images one axis at a time, and the gradients of that."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import Sizes

from opwright_kernels.common.precision import widened, working_dtype
from opwright_kernels.common.sizes import sizes_in, sizes_of
from opwright_kernels.common.windows import copy_runs
from opwright_kernels.image import sampling
from opwright_kernels.image.sampling import Sampler, Taps


def _check(images: Static, name: str, align_corners: bool, half_pixel_centers: bool) -> Sizes:
    if align_corners and half_pixel_centers:
        raise ArgumentError("align_corners and half_pixel_centers are both true; choose one.")
    shape = sizes_of(images, 4, name)
    if 0 in shape[1:3]:
        raise ShapeError(f"{name} has shape {shape}, but its height and width must be positive.")
    return shape


@shape_rule(
    "ResizeArea",
    "ResizeBicubic",
    "ResizeBilinear",
    "ResizeNearestNeighbor",
    "ResizeNearestNeighborGrad",
)
def resize_shape(
    images: Static, size: Static, *, align_corners: bool, half_pixel_centers: bool = False
) -> Shape:
    batch, _, _, channels = _check(images, "the input", align_corners, half_pixel_centers)
    return (batch, *sizes_in(size, 2, "size", least=1), channels)


@shape_rule("ResizeBicubicGrad", "ResizeBilinearGrad")
def resize_grad_shape(grads: Static, original_image: Static, **attrs: bool) -> None:
    _check(grads, "grads", **attrs)
    _check(original_image, "original_image", **attrs)


def _taps(
    sampler: Sampler, old: Any, new: Any, *, align_corners: bool, half_pixel_centers: bool = False
) -> dict[int, Taps]:
    """By axis, the taps that change its size. Widths come where the images are less high."""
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
    for axis, taps in _taps(sampler, images.shape[1:], size, **attrs).items():
        images = (_interpolate if sampler is sampling.linear else _mix)(images, axis, taps)
    return images.astype(np.float32, copy=False)


def _pixels(images: Array, axis: int, pixels: Array) -> Array:
    return images.take(pixels, axis).astype(np.float32, copy=False)


def _along(weights: Array, axis: int, images: Array) -> Array:
    """Weights that broadcast along an axis. Those of a row are spelt out, for a long inner loop."""
    return weights[:, None, None] if axis == 1 else weights[:, None].repeat(images.shape[3], 1)


def _interpolate(images: Array, axis: int, taps: Taps) -> Array:
    """Like `_mix` for two taps, in a form that keeps flat regions exactly flat."""
    low, result = (_pixels(images, axis, pixels) for pixels in taps.pixels)
    result -= low
    result *= _along(taps.weights[1], axis, images)
    result += low
    return result


def _mix(images: Array, axis: int, taps: Taps) -> Array:
    def term(pixels: Array, weights: Array) -> Array:
        values = _pixels(images, axis, pixels)
        values *= _along(weights, axis, images)
        return values

    terms = map(term, *taps)
    result = next(terms)
    for values in terms:
        result += values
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
    if view.flags.c_contiguous:
        return view
    result = np.empty(view.shape, view.dtype)
    copy_runs(result, view)
    return result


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

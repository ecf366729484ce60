"""Scaling images with a filter, as a sparse matrix of weights for each axis."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.caching import cached_table
from opwright_kernels.common.sizes import size_vector


def _lanczos(radius: int, x: Array) -> Any:
    return np.sinc(x) * np.sinc(x / radius) * (x < radius)


def _cubic(b: float, c: float, x: Array) -> Any:
    """The family of Mitchell and Netravali (1988)."""
    near = np.polyval([12 - 9 * b - 6 * c, 12 * b + 6 * c - 18, 0, 6 - 2 * b], x)
    far = np.polyval([-b - 6 * c, 6 * b + 30 * c, -12 * b - 48 * c, 8 * b + 24 * c], x)
    return np.where(x < 1, near, far * (x < 2)) / 6


# Each filter's radius, and its weight at a distance.
_FILTERS: dict[str, tuple[float, Callable[[Array], Any]]] = {
    "box": (1, lambda x: np.heaviside(0.5 - x, 0.5)),
    "triangle": (1, lambda x: np.maximum(1 - x, 0)),
    "gaussian": (1.5, lambda x: np.exp(-2 * x * x) * (x < 1.5)),
    "keyscubic": (2, partial(_cubic, 0, 1 / 2)),
    "mitchellcubic": (2, partial(_cubic, 1 / 3, 1 / 3)),
    **{f"lanczos{radius}": (radius, partial(_lanczos, radius)) for radius in (1, 3, 5)},
}


@cached_table
def _weights(
    old: int, new: int, scale: np.float32, shift: np.float32, kernel_type: str, antialias: bool
) -> Any:
    from scipy.sparse import csr_array

    step: Any = 1 / scale
    if not (0 < step < np.inf and np.isfinite(shift)):
        raise ArgumentError(f"scale holds {scale} and translation {shift}; scale must be positive.")
    (radius, weigh), width = _FILTERS[kernel_type.lower()], max(step, 1) if antialias else 1
    centres = ((np.arange(new, dtype=np.float32) + 0.5) * step - step * shift)[:, None]
    first = np.ceil(centres - radius * width - 0.5).clip(0, old)
    pixels = first + np.arange(min(2 * radius * width + 2, old), dtype=np.float32)
    weights = weigh(abs((pixels + 0.5 - centres) * np.float32(1 / width)))
    rows, taps = np.nonzero((weights != 0) & (pixels < old) & (centres >= 0) & (centres <= old))
    kept = weights[rows, taps]
    totals = np.bincount(rows, kept)[rows]
    shares = np.where(abs(totals) > 1e-35, kept / totals, 0).astype(np.float32)
    return csr_array((shares, (rows, pixels[rows, taps].astype(np.intp))), (new, old))


def _matrices(old: Any, new: Any, scale: Array, shift: Array, **attrs: Any) -> list[Any]:
    return [_weights(int(old[k]), int(new[k]), scale[k], shift[k], **attrs) for k in (0, 1)]


def _applied(matrices: list[Any], images: Array) -> Array:
    for axis, matrix in enumerate(matrices, 1):
        moved = images.swapaxes(0, axis)
        rows = moved.reshape(len(moved), int(np.prod(moved.shape[1:])))
        mixed = matrix @ rows.astype(np.float32, copy=False)
        images = mixed.reshape(len(mixed), *moved.shape[1:]).swapaxes(0, axis)
    return images


@shape_rule("ScaleAndTranslateGrad")
def check_filter(*inputs: Static, kernel_type: str) -> None:
    if kernel_type.lower() not in _FILTERS:
        raise ArgumentError(f'kernel_type is "{kernel_type}"; allowed are {", ".join(_FILTERS)}.')


@shape_rule("ScaleAndTranslate")
def scaled_shape(images: Static, size: Static, *_: Static, kernel_type: str) -> Shape:
    check_filter(kernel_type=kernel_type)
    return (images.size(0), *size_vector(size, 2, "size", least=0), images.size(3))


@kernel("ScaleAndTranslate")
def scale_images(images: Array, size: Array, *placement: Array, **attrs: Any) -> Array:
    return _applied(_matrices(images.shape[1:], size, *placement, **attrs), images)


@kernel("ScaleAndTranslateGrad")
def scale_grad(grads: Array, original_image: Array, *placement: Array, **attrs: Any) -> Array:
    matrices = _matrices(original_image.shape[1:], grads.shape[1:], *placement, **attrs)
    return _applied([matrix.T for matrix in matrices], grads)

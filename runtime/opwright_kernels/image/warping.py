"""Projective transforms of images."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.sizes import size_vector


@shape_rule("ImageProjectiveTransformV3")
def warped_shape(images: Static, transforms: Static, size: Static, _: Static) -> Shape:
    return (None, *size_vector(size, 2, "output_shape", least=0), None)


def _brought_in(at: Array, size: int, fill_mode: str) -> Any:
    """The coordinates to read, on an axis that is padded with one pixel of the fill value."""
    if fill_mode == "CONSTANT" or not size:
        return np.nan_to_num(at, nan=-1).clip(-1, size)
    if fill_mode == "REFLECT":
        at = at % (2 * size)
        at = np.where(at < size, at, 2 * size - 1 - at)
    elif fill_mode == "WRAP" and size > 1:
        # TensorFlow counts the turns by the last coordinate, but moves by the size.
        turns = np.trunc(at / (size - 1)) * ((at < 0) | (at > size - 1)) - (at < 0)
        at = at - size * turns
    return np.nan_to_num(at).clip(0, size - 1)


@kernel("ImageProjectiveTransformV3")
def warp(
    images: Array,
    transforms: Array,
    output_shape: Array,
    fill_value: Array,
    *,
    interpolation: str,
    fill_mode: str,
) -> Array:
    (batch, height, width, channels), t = images.shape, transforms.T[..., None, None]
    rows, columns = np.indices(output_shape.tolist(), np.float32, sparse=True)
    depth = t[6] * columns + t[7] * rows + 1
    x = _brought_in((t[0] * columns + t[1] * rows + t[2]) / depth, width, fill_mode)
    y = _brought_in((t[3] * columns + t[4] * rows + t[5]) / depth, height, fill_mode)
    x, y = np.where(depth == 0, -1, x), np.where(depth == 0, -1, y)
    padded = np.full((batch, height + 3, width + 3, channels), fill_value.astype(images.dtype))
    padded[:, 1:-2, 1:-2] = images
    each = np.arange(batch)[:, None, None]

    def read(y: Array, x: Array) -> Array:
        return np.asarray(padded[each, y.astype(np.intp) + 1, x.astype(np.intp) + 1])

    if interpolation == "NEAREST":
        return read(*(np.trunc(at + np.copysign(0.5, at, dtype=np.float64)) for at in (y, x)))
    top, left = np.floor(y), np.floor(x)
    down, right = (y - top)[..., None], (x - left)[..., None]
    upper, lower = ((1 - right) * read(y, left) + right * read(y, left + 1) for y in (top, top + 1))
    return np.asarray((1 - down) * upper + down * lower).astype(images.dtype, copy=False)

"""Copying the windows of images into channels."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Shape, Static, kernel, shape_rule
from opwright.shapes import element_count

from opwright_kernels.common.sizes import sizes_of
from opwright_kernels.common.windows import (
    Slide,
    copy_runs,
    image_slides,
    patches,
    places_of,
    require_steps,
    window_over,
)


@shape_rule("ExtractImagePatches")
def patches_shape(images: Static, *, ksizes: tuple[int, ...], **attrs: Any) -> Shape:
    require_steps("ksizes", ksizes, "NHWC")
    batch, *sizes, channels = sizes_of(images, 4, "images")
    places = map(Slide.places, image_slides(**attrs), sizes, ksizes[1:3])
    return (batch, *places, element_count((*ksizes, channels)))


@kernel("ExtractImagePatches")
def extract_image_patches(images: Array, *, ksizes: tuple[int, ...], **attrs: Any) -> Array:
    window = window_over(image_slides(**attrs), images.shape[1:3], ksizes[1:3])
    depth = ksizes[1] * ksizes[2] * images.shape[3]
    result = np.empty((len(images), *places_of(window), depth), images.dtype)
    if result.size:
        view = patches(images, window)
        copy_runs(result.reshape(view.shape), view)
    return result

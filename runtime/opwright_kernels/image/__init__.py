"""Kernels and shape rules of the image group."""

from opwright_kernels.image import (
    color,
    crops,
    detections,
    filters,
    patches,
    resizing,
    suppression,
    warping,
)

__all__ = [
    "color",
    "crops",
    "detections",
    "filters",
    "patches",
    "resizing",
    "suppression",
    "warping",
]

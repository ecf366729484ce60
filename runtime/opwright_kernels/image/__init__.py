"""Kernels and shape rules of the image group."""

from opwright_kernels.image import color, crops, patches, resizing, suppression

__all__ = ["color", "crops", "patches", "resizing", "suppression"]

"""Gradient rules of the image group."""

from opwright_kernels.gradients.image import color, crops, resizing, warping

__all__ = ["color", "crops", "resizing", "warping"]

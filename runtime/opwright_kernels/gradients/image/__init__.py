"""Gradient rules of the image group."""

from opwright_kernels.gradients.image import color, crops, resizing

__all__ = ["color", "crops", "resizing"]

"""Gradients of the signal group."""

from opwright_kernels.gradients.signal import fourier

__all__ = ["fourier"]

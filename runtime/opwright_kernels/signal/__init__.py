"""Fourier transforms."""

from opwright_kernels.signal import fourier

__all__ = ["fourier"]

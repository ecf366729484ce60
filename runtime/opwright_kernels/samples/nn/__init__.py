"""Samples of the neural network ops."""

from opwright_kernels.samples.nn import layers, sliding

__all__ = ["layers", "sliding"]

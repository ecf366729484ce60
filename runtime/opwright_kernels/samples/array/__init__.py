"""Samples of the array ops."""

from opwright_kernels.samples.array import arranging, indexing

__all__ = ["arranging", "indexing"]

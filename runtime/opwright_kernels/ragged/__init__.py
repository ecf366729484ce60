"""Tensors whose rows differ in length."""

from opwright_kernels.ragged import conversions, rows

__all__ = ["conversions", "rows"]

"""Gradients of the quantization group."""

from opwright_kernels.gradients.quantization import fake_quant

__all__ = ["fake_quant"]

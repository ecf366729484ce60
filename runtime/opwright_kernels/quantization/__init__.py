"""Simulated quantization."""

from opwright_kernels.quantization import fake_quant

__all__ = ["fake_quant"]

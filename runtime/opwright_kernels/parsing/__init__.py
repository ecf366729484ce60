"""Tensors from serialised messages."""

from opwright_kernels.parsing import examples as examples

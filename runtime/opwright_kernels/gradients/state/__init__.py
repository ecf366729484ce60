"""Gradients of reads. The gradient for a handle is a tensor like the variable's value."""

from opwright_kernels.gradients.state import variables as variables

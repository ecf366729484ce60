"""Immutable lists of tensors."""

from opwright_kernels.lists import kernels as kernels
from opwright_kernels.lists import shapes as shapes

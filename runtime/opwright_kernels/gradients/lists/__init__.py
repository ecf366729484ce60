"""Gradients of the list ops. A list's gradient is a list of the same length."""

from opwright_kernels.gradients.lists import items as items

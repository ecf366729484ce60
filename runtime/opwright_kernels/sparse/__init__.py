"""Kernels and rules of the ops on tensors that are given as coordinates, values and a shape."""

from opwright_kernels.sparse import arithmetic, layout  # noqa: F401

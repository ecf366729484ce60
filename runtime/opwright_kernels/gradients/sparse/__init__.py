"""Gradient rules of the sparse ops. A sparse tensor's gradient is that of its values."""

from opwright_kernels.gradients.sparse import arithmetic, layout  # noqa: F401

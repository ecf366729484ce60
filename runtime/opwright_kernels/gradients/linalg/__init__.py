"""Gradients of the linalg group. For complex inputs they are conjugated, as TensorFlow's are."""

from opwright_kernels.gradients.linalg import decompositions, diagonals, einsum, products, solvers

__all__ = ["decompositions", "diagonals", "einsum", "products", "solvers"]

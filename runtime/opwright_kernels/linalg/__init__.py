"""Matrix products, diagonals, solvers and decompositions."""

from opwright_kernels.linalg import decompositions, diagonals, einsum, products, solvers

__all__ = ["decompositions", "diagonals", "einsum", "products", "solvers"]

"""The hand-written half of the op set. Importing a module registers what it holds."""

from stablehlo_kernels import elementwise, layout, operators, products, regions, slicing

__all__ = ["elementwise", "layout", "operators", "products", "regions", "slicing"]

"""Random values."""

from opwright_kernels.random import generators, stateful, stateless

__all__ = ["generators", "stateful", "stateless"]

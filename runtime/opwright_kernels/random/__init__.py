"""Random values."""

from opwright_kernels.random import stateful, stateless

__all__ = ["stateful", "stateless"]

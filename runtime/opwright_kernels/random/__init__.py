"""Random values."""

from opwright_kernels.random import stateless

__all__ = ["stateless"]

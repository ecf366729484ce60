"""Small checks that shape rules share, for tensors whose rank the op decides."""

from __future__ import annotations

from opwright import ShapeError, Static
from opwright.shapes import Sizes, compatible

from opwright_kernels.common.parameters import sizes_in


def sizes_of(tensor: Static, rank: int, name: str) -> Sizes:
    """The shape of an input that must have this rank."""
    if tensor.rank not in (rank, None):
        raise ShapeError(f"{name} has shape {tensor.shape}, but its rank must be {rank}.")
    return tensor.shape or (None,) * rank


def size_vector(vector: Static, length: int, name: str, least: int = 0) -> Sizes:
    """The sizes that an input holds. Its contract has seen to it that there are `length`."""
    return sizes_in(vector, name, least) or (None,) * length


def require_shape(tensor: Static, shape: Sizes, name: str) -> None:
    if not compatible(tensor.shape, shape):
        raise ShapeError(f"{name} has shape {tensor.shape}, but must have shape {shape}.")

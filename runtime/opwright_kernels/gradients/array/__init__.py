"""Gradient rules of the array ops. Most are the op that moves the elements back."""

from opwright_kernels.gradients.array import (  # noqa: F401
    filling,
    gathering,
    identity,
    joining,
    reordering,
    slicing,
)

"""Kernels and rules of the ops that move, pick and search elements without computing on them."""

from opwright_kernels.array import (  # noqa: F401
    blocks,
    filling,
    gathering,
    identity,
    joining,
    padding,
    reordering,
    scattering,
    searching,
    shapes,
    slicing,
    subscripts,
)

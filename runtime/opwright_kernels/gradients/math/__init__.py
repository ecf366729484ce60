"""Gradient rules of the math ops."""

from opwright_kernels.gradients.math import (
    arithmetic,
    conversion,
    reduction,
    scan,
    segment,
    selection,
    sequence,
    special,
    unary,
)

__all__ = [
    "arithmetic",
    "conversion",
    "reduction",
    "scan",
    "segment",
    "selection",
    "sequence",
    "special",
    "unary",
]

"""Kernels, shape rules and value rules of the math ops."""

from opwright_kernels.math import (
    arithmetic,
    conversion,
    division,
    histogram,
    logic,
    reduction,
    scan,
    segment,
    sequence,
    special,
    unary,
)

__all__ = [
    "arithmetic",
    "conversion",
    "division",
    "histogram",
    "logic",
    "reduction",
    "scan",
    "segment",
    "sequence",
    "special",
    "unary",
]

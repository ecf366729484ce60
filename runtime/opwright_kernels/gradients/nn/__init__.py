"""Gradient rules of the nn group."""

from opwright_kernels.gradients.nn import (
    activations,
    bias,
    convolution,
    losses,
    morphology,
    normalization,
    pooling,
    ranking,
)

__all__ = [
    "activations",
    "bias",
    "convolution",
    "losses",
    "morphology",
    "normalization",
    "pooling",
    "ranking",
]

"""Kernels and shape rules of the nn group."""

from opwright_kernels.nn import (
    activations,
    average_pooling,
    batch_norm,
    bias,
    convolution,
    decoding,
    layouts,
    losses,
    max_pooling,
    morphology,
    ranking,
    response_norm,
)

__all__ = [
    "activations",
    "average_pooling",
    "batch_norm",
    "bias",
    "convolution",
    "decoding",
    "layouts",
    "losses",
    "max_pooling",
    "morphology",
    "ranking",
    "response_norm",
]

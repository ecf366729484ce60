"""Folds the constant scales and offsets of a batch norm into the linear layer before them.

It is the one rewrite that changes how floats are rounded, so it reads the constants first, and
leaves the graph as it is unless they show that the change is small.
"""

from __future__ import annotations

from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from opwright import Array, Operand, Operation, Scope, constant_value, is_constant
from opwright.extend import copy_operation
from opwright_ops import Ops

from opwright_kernels.rewrites.matching import (
    is_channels_last,
    is_per_channel,
    is_wide_float,
    producer,
)

BATCH_NORMS = ("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
_LINEAR = ("Conv2D", "Conv3D", "DepthwiseConv2dNative", "MatMul")
_STEPS = ("Add", "AddV2", "BiasAdd", "Mul", "Sub")
_MOST_STEPS = 6

_MODERATE = 4096
"""With no larger constant, sums overflow only for inputs that are themselves near overflow."""
_OFFSETS = 32
"""Offsets may cancel, leaving their rounding errors. Up to this sum, those stay below 1e-5."""


class _Step(NamedTuple):
    """`x * scale + offset`, with one float64 for all channels or one for each."""

    scale: Any = 1.0
    offset: Any = 0.0


def into_layer(scope: Scope, last: Operation) -> Operand[Any] | None:
    """The result of `last`, which adds an offset, as a layer with new weights and one bias.

    A scale is never folded before its offset is seen, as a large offset would magnify its rounding.
    """
    x: Operand[Any] = last.outputs[0]
    chain: list[Operation] = []
    op: Operation | None = last
    while op and len(chain) < _MOST_STEPS and (source := _stepped_input(op)) is not None:
        x, chain = source, [op, *chain]
        op = producer(x, *_STEPS)
    linear = producer(x, *_LINEAR)
    if not chain or not linear or not is_channels_last(linear) or not is_wide_float(x):
        return None
    has_scale = any(op.type in ("Mul", *BATCH_NORMS) for op in chain)
    if not has_scale and (len(chain) > 1 or last.type == "BiasAdd"):
        return None
    values = [[constant_value(c) for c in op.inputs if is_constant(c)] for op in chain]
    if any(value is None for own in values for value in own):
        return None
    steps = [step for op, own in zip(chain, values, strict=True) for step in _steps(op, own)]
    ops, channels = Ops.create(scope), (x.shape or ())[-1] or 0
    if has_scale:
        weights, whole = constant_value(linear.inputs[1]), _composed(steps)
        if weights is None or whole is None or not _can_scale(weights, whole.scale):
            return None
        scale = _along_outputs(linear, weights, np.full(channels, whole.scale, x.dtype))
        scaled = ops.math.mul(linear.inputs[1], scale)
        x = copy_operation(scope, linear, [linear.inputs[0], scaled]).outputs[0]
    else:
        (whole,) = steps
    return ops.nn.bias_add(x, np.full(channels, whole.offset, x.dtype))


def _stepped_input(op: Operation) -> Operand[Any] | None:
    """The input that `op` scales or shifts, if it does so by constants for each channel."""
    if not is_channels_last(op) or op.attrs.get("is_training"):
        return None
    orders = permutations(op.inputs) if op.type in ("Add", "AddV2", "Mul") else [op.inputs]
    for x, *others in orders:
        if not is_constant(x) and all(is_constant(c) and is_per_channel(x, c) for c in others):
            return x
    return None


def _steps(op: Operation, constants: list[Any]) -> list[_Step]:
    values = [value.astype(np.float64).ravel() for value in constants]
    if op.type in BATCH_NORMS:
        gamma, beta, mean, variance = values
        with np.errstate(all="ignore"):
            gain = gamma / np.sqrt(variance + op.attrs["epsilon"])
        return [_Step(offset=-mean), _Step(gain, beta)]
    (value,) = values
    return [_Step(value) if op.type == "Mul" else _Step(1.0, -value if op.type == "Sub" else value)]


def _composed(steps: list[_Step]) -> _Step | None:
    """All the steps as one, unless a constant is extreme or the offsets could cancel badly."""
    whole, offsets = _Step(), 0.0
    for scale, offset in steps:
        if not _are_moderate(scale, offset):
            return None
        whole = _Step(whole.scale * scale, whole.offset * scale + offset)
        offsets = offsets * np.abs(scale) + np.abs(offset)
    return whole if _are_moderate(whole.scale) and np.all(offsets <= _OFFSETS) else None


def _are_moderate(*constants: Any) -> bool:
    return all(np.all(np.abs(each) <= _MODERATE) for each in constants)


def _can_scale(weights: Array, scale: Array) -> bool:
    """Whether the weights stay moderate, and none loses digits to underflow."""
    sizes, factors = np.abs(weights), np.abs(scale)
    largest = float(sizes.max(initial=0))
    if not _are_moderate(largest, largest * float(factors.max(initial=0))):
        return False
    return _least_positive(sizes) * _least_positive(factors) >= float(np.finfo(weights.dtype).tiny)


def _least_positive(sizes: Array) -> float:
    """It is at most 1. The first pass is much the quicker, and mostly enough."""
    return float(sizes.min(initial=1) or sizes.min(initial=1, where=sizes > 0))


def _along_outputs(linear: Operation, weights: Array, vector: Array) -> Array:
    if linear.type == "DepthwiseConv2dNative":
        return vector.reshape(weights.shape[2:])
    return vector[:, None] if linear.attrs.get("transpose_b") else vector

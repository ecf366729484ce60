"""Softmax, and the losses."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.blocks import BLOCK, row_blocks
from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.precision import in_float32
from opwright_kernels.common.reduction import reduce_axes, sum_of_squares


def _shifted(logits: Array, out: Array | None = None) -> Any:
    """The logits less the largest in each row, so that no exponential overflows."""
    return np.subtract(logits, reduce_axes(np.maximum, logits, [-1], True, initial=-np.inf), out)


def _row_sums(x: Array) -> Array:
    return reduce_axes(np.add, x, [-1], True)


def _normalise(shifted: Array) -> Array:
    """Make shifted logits their softmax, in place."""
    np.exp(shifted, shifted)
    shifted /= _row_sums(shifted)
    return shifted


def _softmax_parts(shifted: Array) -> tuple[Array, tuple[Array, Array], Array]:
    """For a matrix of shifted logits: the exponentials, where each row's 1 was, and their sums.

    That 1 is left out of both, as it would swamp the other classes of a confident row.
    """
    others = np.exp(shifted)
    rows = np.arange(len(shifted) if shifted.size else 0)
    top = rows, shifted.argmax(1) if shifted.size else rows
    others[top] -= 1
    return others, top, _row_sums(others)


@kernel("Softmax")
@in_float32
def softmax(logits: Array, *, out: Array | None = None) -> Array:
    if logits.size <= BLOCK:
        return _normalise(_shifted(logits, out))
    result = np.empty(logits.shape, logits.dtype) if out is None else out
    source, target = (x.reshape(-1, x.shape[-1]) for x in (logits, result))
    for rows in row_blocks(source):
        _normalise(_shifted(source[rows], target[rows]))
    return result


@kernel("LogSoftmax")
@in_float32
def log_softmax(logits: Array, *, out: Array | None = None) -> Any:
    shifted = _shifted(logits, out)
    if shifted.size:
        rest = _softmax_parts(shifted.reshape(-1, logits.shape[-1]))[2]
        shifted -= np.log1p(rest).reshape(*logits.shape[:-1], 1)
    return shifted


@kernel("SoftmaxCrossEntropyWithLogits")
@in_float32
def cross_entropy(features: Array, labels: Array) -> tuple[Array, Array]:
    if features.shape != labels.shape:
        features, labels = np.broadcast_arrays(features, labels)
    shifted = _shifted(features)
    backprop, top, rest = _softmax_parts(shifted)
    backprop /= 1 + rest
    backprop -= labels
    # Beside a label near 1, a probability near 1 is taken as 1 less the others.
    wanted, spare = labels[top], rest[top[0], 0]
    backprop[top] = ((1 - wanted) - wanted * spare) / (1 + spare)
    surprise = np.subtract(np.log1p(rest), shifted, out=shifted)
    return np.einsum("ij,ij->i", labels, surprise), backprop


@kernel("SparseSoftmaxCrossEntropyWithLogits")
@in_float32
def sparse_cross_entropy(features: Array, labels: Array) -> tuple[Array, Array]:
    require_in_range(labels, features.shape[1], "labels")
    shifted = _shifted(features)
    true_class = np.arange(len(labels)), labels
    backprop, top, rest = _softmax_parts(shifted)
    backprop[top] = 1
    backprop[true_class] = 0
    backprop[true_class] = -_row_sums(backprop)[:, 0]
    backprop /= 1 + rest
    return np.log1p(rest[:, 0]) - shifted[true_class], backprop


@kernel("L2Loss")
@in_float32
def l2_loss(t: Array) -> Any:
    return sum_of_squares(t.reshape(-1), [0]) / 2

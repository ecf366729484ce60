"""Softmax, and the losses."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import broadcast

from opwright_kernels.common.blocks import BLOCK, row_blocks
from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.precision import in_float32
from opwright_kernels.common.reduction import reduce_axes


def _shifted(logits: Array, out: Array | None = None) -> Any:
    """The logits less the largest in each row, so that no exponential overflows."""
    return np.subtract(logits, reduce_axes(np.maximum, logits, [-1], True, initial=-np.inf), out)


def _row_sums(x: Array) -> Array:
    return reduce_axes(np.add, x, [-1], True)


def _exponentiate(shifted: Array, out: Array | None = None) -> tuple[Array, Array]:
    """The softmax of shifted logits, and what each row was divided by."""
    result = np.exp(shifted, out)
    totals = _row_sums(result)
    result /= totals
    return result, totals


@kernel("Softmax")
@in_float32
def softmax(logits: Array, *, out: Array | None = None) -> Array:
    if logits.size <= BLOCK:
        shifted = _shifted(logits, out)
        return _exponentiate(shifted, shifted)[0]
    result = np.empty(logits.shape, logits.dtype) if out is None else out
    source, target = (x.reshape(-1, x.shape[-1]) for x in (logits, result))
    for rows in row_blocks(source):
        shifted = _shifted(source[rows], target[rows])
        _exponentiate(shifted, shifted)
    return result


@kernel("LogSoftmax")
@in_float32
def log_softmax(logits: Array, *, out: Array | None = None) -> Any:
    shifted = _shifted(logits, out)
    shifted -= np.log(_row_sums(np.exp(shifted)))
    return shifted


@shape_rule("SoftmaxCrossEntropyWithLogits")
def cross_entropy_shape(features: Static, labels: Static) -> tuple[Shape, Shape] | None:
    shape = broadcast(features.shape, labels.shape)
    if shape is None:
        return None
    if len(shape) != 2:
        raise ShapeError(
            f"features has shape {features.shape} and labels has shape {labels.shape}, "
            "but they must broadcast to a matrix."
        )
    return shape[:1], shape


@kernel("SoftmaxCrossEntropyWithLogits")
@in_float32
def cross_entropy(features: Array, labels: Array) -> tuple[Array, Array]:
    if features.shape != labels.shape:
        features, labels = np.broadcast_arrays(features, labels)
    shifted = _shifted(features)
    backprop, totals = _exponentiate(shifted)
    backprop -= labels
    surprise = np.subtract(np.log(totals), shifted, out=shifted)
    return np.einsum("ij,ij->i", labels, surprise), backprop


@kernel("SparseSoftmaxCrossEntropyWithLogits")
@in_float32
def sparse_cross_entropy(features: Array, labels: Array) -> tuple[Array, Array]:
    require_in_range(labels, features.shape[1], "labels")
    shifted = _shifted(features)
    true_class = np.arange(len(labels)), labels
    true_logits = shifted[true_class]
    backprop, totals = _exponentiate(shifted, shifted)
    backprop[true_class] -= 1
    return np.log(totals[:, 0]) - true_logits, backprop


@kernel("L2Loss")
@in_float32
def l2_loss(t: Array) -> Any:
    return np.vdot(t, t) / 2

"""Non-maximum suppression."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.precision import widened

_BLOCK = 128
"""So many candidates are compared at once, with each other and with the boxes selected so far."""


def _corners(boxes: Array) -> Array:
    """Five rows: the boxes' least y and x, their greatest y and x, and their areas."""
    given = widened(boxes).T
    low, high = np.minimum(given[:2], given[2:]), np.maximum(given[:2], given[2:])
    return np.vstack([low, high, (high[0] - low[0]) * (high[1] - low[1])])


def _overlaps(a: Array, b: Array) -> Any:
    """The intersection over union of corners that broadcast; NaN between two boxes of no area."""
    height = np.minimum(a[2], b[2]) - np.maximum(a[0], b[0])
    width = np.minimum(a[3], b[3]) - np.maximum(a[1], b[1])
    shared = height.clip(0, np.inf) * width.clip(0, np.inf)
    return shared / (a[4] + b[4] - shared)


def _require_fraction(iou_threshold: Array | float) -> None:
    if not 0 <= iou_threshold <= 1:
        raise ArgumentError(f"iou_threshold is {iou_threshold}, but must be from 0 to 1.")


def _select_softly(
    boxes: Array, scores: Array, most: int, floor: Any, sigma: float
) -> tuple[Array, Array]:
    candidates = np.flatnonzero(scores > floor)
    corners, first_scores = _corners(boxes[candidates]), widened(scores)[candidates]
    current, selected, final_scores = first_scores.copy(), [], []
    for _ in range(min(most, len(candidates))):
        # A negative score rises as it decays, but does not move up the queue for that.
        best = np.minimum(first_scores, current).argmax()
        if not min(first_scores[best], current[best]) > floor:
            break
        selected.append(candidates[best])
        final_scores.append(current[best])
        first_scores[best] = -np.inf
        overlaps = np.fmax(_overlaps(corners[:, best], corners), 0)
        current *= np.exp(np.square(overlaps) * (-0.5 / sigma))
    return np.array(selected, np.int32), np.array(final_scores, scores.dtype)


def _padded(values: Array, length: int) -> Array:
    return np.pad(values, (0, max(length - len(values), 0)))


def _selection_shape(max_output_size: Static, is_padded: bool) -> Shape:
    most = max_output_size.value
    if most is not None and most < 0:
        raise ArgumentError(f"max_output_size is {most}, but must not be negative.")
    return (int(most) if is_padded and most is not None else None,)


@shape_rule("NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3")
def suppress_shape(boxes: Static, scores: Static, max_output_size: Static, *_: Static) -> Shape:
    return _selection_shape(max_output_size, False)


@kernel("NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3")
def suppress(
    boxes: Array,
    scores: Array,
    max_output_size: Array,
    iou_threshold: Array | float,
    score_threshold: Array | float = -np.inf,
) -> Array:
    _require_fraction(iou_threshold)
    most = int(max_output_size)
    candidates = np.flatnonzero(scores > score_threshold)
    candidates = candidates[np.argsort(-widened(scores)[candidates], kind="stable")]
    selected, kept = candidates[:0], np.empty((5, 0), np.float32)
    for start in range(0, len(candidates), _BLOCK):
        if len(selected) >= most:
            break
        block = candidates[start : start + _BLOCK]
        corners = _corners(boxes[block])
        alive = ~(_overlaps(kept[:, :, None], corners) > iou_threshold).any(0)
        block, corners = block[alive], corners[:, alive]
        clashes = np.triu(_overlaps(corners[:, :, None], corners) > iou_threshold, 1)
        dropped = np.zeros(len(block), np.bool_)
        for box in np.flatnonzero(clashes.any(1)).tolist():
            if not dropped[box]:
                dropped |= clashes[box]
        selected = np.concatenate([selected, block[~dropped]])
        kept = np.hstack([kept, corners[:, ~dropped]])
    return selected[:most].astype(np.int32)


@shape_rule("NonMaxSuppressionV4")
def suppress_v4_shapes(*inputs: Static, pad_to_max_output_size: bool) -> tuple[Shape, Shape]:
    return _selection_shape(inputs[2], pad_to_max_output_size), ()


@kernel("NonMaxSuppressionV4")
def suppress_v4(*inputs: Array, pad_to_max_output_size: bool) -> tuple[Array, np.int32]:
    selected, length = suppress(*inputs), int(inputs[2]) * pad_to_max_output_size
    return _padded(selected, length), np.int32(len(selected))


@shape_rule("NonMaxSuppressionV5")
def suppress_v5_shapes(*inputs: Static, pad_to_max_output_size: bool) -> tuple[Shape, ...]:
    shape = _selection_shape(inputs[2], pad_to_max_output_size)
    return shape, shape, ()


@kernel("NonMaxSuppressionV5")
def suppress_v5(
    boxes: Array,
    scores: Array,
    max_output_size: Array,
    iou_threshold: Array,
    score_threshold: Array,
    soft_nms_sigma: Array,
    *,
    pad_to_max_output_size: bool,
) -> tuple[Array, Array, np.int32]:
    most, sigma = int(max_output_size), float(soft_nms_sigma)
    _require_fraction(iou_threshold)
    if not sigma >= 0:
        raise ArgumentError(f"soft_nms_sigma is {sigma}, but must not be negative.")
    if sigma:
        selected, final_scores = _select_softly(boxes, scores, most, score_threshold, sigma)
    else:
        selected = suppress(boxes, scores, max_output_size, iou_threshold, score_threshold)
        final_scores = scores[selected]
    length = most * pad_to_max_output_size
    return _padded(selected, length), _padded(final_scores, length), np.int32(len(selected))

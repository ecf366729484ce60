"""Non-maximum suppression over batches and classes."""

from __future__ import annotations

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule

from opwright_kernels.image.suppression import suppress


@shape_rule("CombinedNonMaxSuppression")
def combined_shapes(
    boxes: Static, scores: Static, per_class: Static, total: Static, *_: Static, pad_per_class: bool
) -> tuple[Shape, ...]:
    batch, classes = boxes.size(0), scores.size(2)
    if any(limit.value is not None and limit.value < 1 for limit in (per_class, total)):
        raise ArgumentError("max_output_size_per_class and max_total_size must be positive.")
    kept = None if total.value is None else int(total.value)
    if pad_per_class and kept is not None:
        is_known = classes is not None and per_class.value is not None
        kept = min(kept, int(per_class.value or 0) * (classes or 0)) if is_known else None
    return (batch, kept, 4), (batch, kept), (batch, kept), (batch,)


@kernel("CombinedNonMaxSuppression")
def combined(
    boxes: Array,
    scores: Array,
    per_class: Array,
    total: Array,
    iou_threshold: Array,
    score_threshold: Array,
    *,
    pad_per_class: bool,
    clip_boxes: bool,
) -> tuple[Array, Array, Array, Array]:
    batch, _, classes = scores.shape
    most = min(int(total), int(per_class) * classes) if pad_per_class else int(total)
    boxes = np.broadcast_to(boxes, (*scores.shape, 4))
    rows, counts = np.zeros((batch, most, 6), np.float32), np.zeros(batch, np.int32)
    for image, (corners, chances) in enumerate(zip(boxes, scores, strict=True)):
        alive = np.zeros(chances.shape, np.bool_)
        for label in np.flatnonzero((chances > score_threshold).any(0)):
            limits = per_class, iou_threshold, score_threshold
            alive[suppress(corners[:, label], chances[:, label], *limits), label] = True
        labels, picks = np.nonzero(alive.T)
        best = np.argsort(-chances[picks, labels], kind="stable")[:most]
        place, counts[image] = (picks[best], labels[best]), len(best)
        rows[image, : len(best)] = np.column_stack([corners[place], chances[place], place[1]])
    found = rows[..., :4]
    return found.clip(0, 1) if clip_boxes else found, rows[..., 4], rows[..., 5], counts

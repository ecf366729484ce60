"""Softmax and losses."""

import numpy as np

from tests.conformance.recorder.kit import (
    FLOATS,
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import ALL_FLOATS, summable


def _logits(r: Rand, batch: list[int]) -> np.ndarray:
    """Some rows sit where exp overflows or underflows, and some classes are masked out."""
    dtype = r.cycle(ALL_FLOATS)
    x = r.array([0, 4] if r.index == 10 else [*batch, r.int(4, 6)], np.float64, -1, 1)
    if dtype in WIDE_FLOATS and r.index % 2:
        x += r.rng.choice([-1000, 0, 1000], (*x.shape[:-1], 1))
    elif r.index % 4 == 2:
        x[..., 0] = -1000
    return x.astype(dtype)


@recipe("Softmax LogSoftmax", group="nn", count=16)
def _softmax(r: Rand) -> Arguments:
    x = _logits(r, r.shape(0, 3, high=3))
    if r.index == 12:
        x[..., 1] = -np.inf
    return {"logits": x}


@refusal("Softmax LogSoftmax")
def _scalar_logits(r: Rand) -> Arguments:
    return {"logits": np.float64(1)}


@recipe("SoftmaxCrossEntropyWithLogits", group="nn", count=16)
def _cross_entropy(r: Rand) -> Arguments:
    x = _logits(r, [r.int(2, 4)])
    rows, classes = 1 if r.index in (3, 13) else len(x), x.shape[1]  # one row of labels broadcasts
    labels = r.rng.multinomial(r.pick([1, 8]), [1 / classes] * classes, rows)
    return {"features": x, "labels": (labels / labels.sum(1, keepdims=True)).astype(x.dtype)}


@refusal("SoftmaxCrossEntropyWithLogits")
def _class_counts_differ(r: Rand) -> Arguments:
    return {"features": floats(r, 2, 3), "labels": np.full([2, 4], 0.25, np.float32)}


@recipe("SparseSoftmaxCrossEntropyWithLogits", group="nn", count=16)
def _sparse_cross_entropy(r: Rand) -> Arguments:
    x = _logits(r, [r.int(2, 4)])
    return {"features": x, "labels": r.array([len(x)], r.pick(INDICES), 0, x.shape[1] - 1)}


for _labels in ([0, 3], [-1, 0], [1], [[0], [1]]):
    refusal("SparseSoftmaxCrossEntropyWithLogits")(
        lambda r, y=_labels: {"features": floats(r, 2, 3), "labels": np.int64(y)}
    )


@recipe("L2Loss", group="nn", count=8)
def _l2_loss(r: Rand) -> Arguments:
    return {"t": summable(r, [0, 2] if r.index == 5 else r.shape(0, 3, high=3), r.cycle(FLOATS))}

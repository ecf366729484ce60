"""From a network's scores at each step to sequences of labels."""

from __future__ import annotations

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.rows import sparse_layout


@kernel("CTCGreedyDecoder")
def greedy(
    inputs: Array, sequence_length: Array, *, merge_repeated: bool, blank_index: int
) -> tuple[Array, Array, Array, Array]:
    steps, _, classes = inputs.shape
    require_in_range(sequence_length, steps + 1, "sequence_length")
    best, counted = inputs.argmax(2).T, np.arange(steps) < sequence_length[:, None]
    kept = counted & (best != blank_index % classes)
    if merge_repeated:
        kept[:, 1:] &= best[:, 1:] != best[:, :-1]
    indices, shape = sparse_layout(kept.sum(1))
    total = inputs.max(2).T.sum(1, keepdims=True, where=counted)
    return indices, best[kept].astype(np.int64), shape, -total

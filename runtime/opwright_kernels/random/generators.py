"""The state of a generator that is kept in a variable."""

from __future__ import annotations

import numpy as np
from opwright import Array, ShapeError, kernel

from opwright_kernels.random.distributions import RESERVED_WORDS
from opwright_kernels.random.stateless import keyed_stream
from opwright_kernels.state.cell import LOCK, cell_of


@kernel("RngReadAndSkip")
def read_and_skip(resource: Array, alg: Array, delta: Array) -> Array:
    cell = cell_of(resource)
    with LOCK:
        state = cell.read(np.int64)
        if state.ndim != 1 or len(state) < 3:
            raise ShapeError(f"the state has shape {state.shape}, but Philox needs three values.")
        words = state.astype(np.uint64)
        counter = keyed_stream(words[2:], words, alg).skip(int(delta) * RESERVED_WORDS).counter
        words[1], words[0] = divmod(counter, 2**64)
        cell.write(words.view(np.int64))
    return state[:3]

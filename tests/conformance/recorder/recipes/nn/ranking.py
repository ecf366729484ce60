"""Ranking."""

import numpy as np

from tests.conformance.recorder.kit import (
    FLOATS,
    INDICES,
    INTS,
    Arguments,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import REALS, comparable, maybe


@recipe("TopKV2", group="nn", count=24)
def _top_k(r: Rand) -> Arguments:
    dtype, width = r.cycle((*REALS, np.int64, np.int8)), r.pick([1, 5, 24])
    x = comparable(r, [0, width] if r.index == 10 else [*r.shape(0, 2, high=3), width], dtype)
    if dtype in INTS:
        x.flat[0] = np.iinfo(dtype).min  # negating it to sort downwards goes wrong
    k = np.array(
        0 if r.index == 11 else r.pick([1, width, r.int(1, width)]),
        r.pick([np.int32, np.int32, np.int64]),
    )
    return {"input": x, "k": k} | maybe(r, sorted=[True], index_type=[np.int16, np.int32, np.int64])


@recipe("NthElement", group="nn", count=16)
def _nth_element(r: Rand) -> Arguments:
    x = comparable(r, r.shape(1, 3, high=5), r.cycle((*FLOATS, np.int32, np.uint8)))
    return {"input": x, "n": np.int32(r.int(0, x.shape[-1] - 1))} | maybe(
        r, reverse=[True, True, False]
    )


for _k, _n in ((-1, -1), (4, 3)):
    refusal("TopKV2")(lambda r, k=_k: {"input": floats(r, 2, 3), "k": np.int32(k)})
    refusal("NthElement")(lambda r, n=_n: {"input": floats(r, 2, 3), "n": np.int32(n)})


@recipe("InTopKV2", group="nn")
def _in_top_k(r: Rand) -> Arguments:
    """Classes tied across the boundary all count; a target whose prediction is not finite never
    does.
    """
    rows, dtype = 0 if r.index == 7 else 8, r.pick(INDICES)
    predictions, targets = (
        np.float32(r.array([rows, 5], np.int32, 0, 3)),
        r.array([rows], dtype, 0, 4),
    )
    if r.index % 4 == 0:
        predictions[[0, 1], targets[:2]] = np.nan, np.inf
    return {"predictions": predictions, "targets": targets, "k": dtype(r.cycle([1, 2, 3, 0, 2, 6]))}


@refusal("InTopKV2")
def _too_few_targets(r: Rand) -> Arguments:
    return {"predictions": floats(r, 3, 4), "targets": np.int32([1]), "k": np.int32(2)}

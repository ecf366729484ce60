"""Segment ops."""

from functools import partial

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.math.binary import NEAR
from tests.conformance.recorder.recipes.math.common import (
    FLOATING,
    NUMBERS,
    REAL,
    Draw,
    Dtypes,
    attr_options,
    between,
    i32,
    math,
    on_grid,
    wrapping,
)
from tests.conformance.recorder.recipes.math.reductions import sometimes_zero


def _sorted_ids(r: Rand) -> np.ndarray:
    """Some segments, the first among them, may be empty."""
    return np.sort(r.array([r.cycle([6, 7, 4, 8, 1, 5, 0])], r.pick(INDICES), 0, 4))


def _segment(r: Rand, dtypes: Dtypes, draw: Draw) -> Arguments:
    ids = _sorted_ids(r)
    return {
        "data": draw(r, [len(ids), *r.shape(0, 2, high=3)], r.cycle(dtypes)),
        "segment_ids": ids,
    }


def _unsorted_segment(r: Rand, dtypes: Dtypes, draw: Draw) -> Arguments:
    """Negative ids are dropped. An empty segment's extreme value loosens the tolerance, so most
    cases have none.
    """
    ids = r.array(r.cycle([[7], [2, 4], [6], [], [2, 2, 2], [8], [0]]), r.pick(INDICES), -1, 2)
    if ids.size > 3:
        ids.flat[r.rng.permutation(ids.size)[:3]] = 0, 1, 2
    data = draw(r, [*ids.shape, *r.shape(0, 2, high=3)], r.cycle(dtypes))
    return {
        "data": data,
        "segment_ids": ids,
        "num_segments": np.array(r.cycle([3, 3, 5]), r.pick(INDICES)),
    }


def _sparse_segment(r: Rand, dtypes: Dtypes) -> Arguments:
    ids, data = _sorted_ids(r), on_grid(r, [4, *r.shape(0, 2, high=3)], r.cycle(dtypes))
    arguments = {
        "data": data,
        "indices": r.array(ids.shape, r.pick(INDICES), 0, 3),
        "segment_ids": ids,
    }
    return arguments | attr_options(r, sparse_gradient=[None, True, False])


for _op, _dtypes, _draw in [
    ("SegmentSum", NUMBERS, wrapping),
    ("SegmentProd", NUMBERS, sometimes_zero),
    ("SegmentMax", REAL, NEAR),
    ("SegmentMin", REAL, NEAR),
]:
    math(_op, count=18)(partial(_segment, dtypes=_dtypes, draw=_draw))
    math(f"Unsorted{_op}", count=18)(partial(_unsorted_segment, dtypes=_dtypes, draw=_draw))
    refuse(f"Unsorted{_op}", data=ones(3), segment_ids=i32([0, 2, 1]), num_segments=i32(2))
    refuse(f"Unsorted{_op}", data=ones(3, 2), segment_ids=i32([0, 1]), num_segments=i32(2))

math("SegmentMean", count=18)(partial(_segment, dtypes=NUMBERS, draw=between(-9, 9)))
math("SparseSegmentSum", count=14)(partial(_sparse_segment, dtypes=REAL))
math("SparseSegmentMean SparseSegmentSqrtN")(partial(_sparse_segment, dtypes=FLOATING))

for _ids in ([1, 0, 1], [-1, 0, 0], [0, 1]):  # unsorted, negative, too few
    refuse(
        "SegmentSum SegmentMean SegmentMax SegmentMin SegmentProd",
        data=ones(3, 2),
        segment_ids=i32(_ids),
    )
for _indices, _ids in [([0, 3], [0, 1]), ([0, -1], [0, 1]), ([0, 1, 2], [1, 0, 1]), ([0, 1], [0])]:
    refuse(
        "SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN",
        data=ones(3, 2),
        indices=i32(_indices),
        segment_ids=i32(_ids),
    )

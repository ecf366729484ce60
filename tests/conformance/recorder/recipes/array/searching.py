"""Searching."""

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.array.common import (
    ANY,
    REAL,
    Dtypes,
    array,
    f32,
    i32,
    index,
    option,
    some_shape,
    whole,
    with_size,
)

SORTABLE: Dtypes = tuple(dtype for dtype in ANY if dtype not in COMPLEX)


@array("Unique UniqueWithCounts")
def _unique(r: Rand) -> Arguments:
    """Values keep the order of their first appearance; no NaN equals another."""
    x = whole(r, [r.cycle([12, 9, 15, 1, 7, 10, 0])], SORTABLE, 3)
    if r.index == 12:
        x = f32([2, np.nan, 0.0, np.inf, -0.0, np.nan, 2])
    return {"x": x} | option(r, "out_idx", *INDICES)


@array("UniqueV2")
def _unique_v2(r: Rand) -> Arguments:
    shape = r.shape(1, 3, high=3) if r.index % 4 else [4]
    axis = r.int(-len(shape), len(shape) - 1)
    slices = whole(r, with_size(shape, axis, 4), SORTABLE, 3)
    x = np.take(slices, r.array([7], np.int64, 0, 3), axis)
    return {"x": x, "axis": index(r, [axis] if r.index % 4 else [])} | option(
        r, "out_idx", *INDICES
    )


@array("ListDiff")
def _list_diff(r: Rand) -> Arguments:
    sizes, dtypes = r.cycle([(10, 3), (8, 5), (12, 2), (5, 0), (0, 3)]), (object, *REAL)
    return {"x": whole(r, sizes[:1], dtypes, 3), "y": whole(r, sizes[1:], dtypes, 3)} | option(
        r, "out_idx", *INDICES
    )


@array("LowerBound UpperBound")
def _bound(r: Rand) -> Arguments:
    rows, length, count = r.cycle([(2, 7, 5), (1, 9, 8), (3, 1, 4), (3, 6, 3), (2, 4, 0)])
    edges = whole(r, [rows, length], REAL, 3)
    arguments = {"sorted_inputs": np.sort(edges), "values": whole(r, [rows, count], REAL, 4)}
    return arguments | option(r, "out_type", *INDICES)


@array("Where")
def _where(r: Rand) -> Arguments:
    if r.index == 12:
        return {"input": f32([np.nan, 0.0, -0.0, np.inf, 0.25])}
    dtypes = (*[np.bool_] * 4, np.int32, np.complex64, np.uint8, np.float64, np.int64)
    return {"input": whole(r, some_shape(r, 1), dtypes, 1)}


refuse("Unique UniqueWithCounts", x=ones(2, 3))
for _axes in ([], [2], [0, 1]):
    refuse("UniqueV2", x=ones(2, 3), axis=i32(_axes))
refuse("ListDiff", x=ones(2, 3), y=ones(3))
refuse("ListDiff", x=ones(3), y=ones(3, dtype=np.int32))
refuse("LowerBound UpperBound", sorted_inputs=ones(2, 3), values=ones(1, 3))
refuse("LowerBound UpperBound", sorted_inputs=ones(3), values=ones(3))

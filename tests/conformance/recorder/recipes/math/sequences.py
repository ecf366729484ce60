"""Sequences and histograms."""

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.math.common import (
    WIDE,
    attr_options,
    f32,
    i32,
    math,
    nonzero,
    on_grid,
)


@math("Range", count=16)
def _range(r: Rand) -> Arguments:
    dtype = r.cycle((*WIDE, np.float16, bfloat16))
    start, delta = on_grid(r, [], dtype), nonzero(r, [], dtype)
    steps = r.cycle([5, 3.5, 6.5, 0, 0.5])
    return {
        "start": start,
        "limit": np.array(float(start) + steps * float(delta)).astype(dtype),
        "delta": delta,
    }


refuse("Range", start=i32(0), limit=i32(5), delta=i32(0))
refuse("Range", start=i32(5), limit=i32(0), delta=i32(1))
refuse("Range", start=f32(0), limit=f32(5), delta=f32(-1))
refuse("Range", start=i32(0), limit=i32(5), delta=f32(0.5))


@math("LinSpace", count=10)
def _lin_space(r: Rand) -> Arguments:
    dtype, num = r.cycle(WIDE_FLOATS), np.array(r.cycle([5, 1, 2, 12, 7]), r.pick(INDICES))
    return {"start": r.array([], dtype), "stop": r.array([], dtype), "num": num}


refuse("LinSpace", start=f32(0), stop=f32(1), num=i32(0))
refuse("LinSpace", start=ones(2), stop=ones(2), num=i32(3))


@math("Bucketize", count=10)
def _bucketize(r: Rand) -> Arguments:
    boundaries = np.sort(on_grid(r, [r.cycle([4, 1, 7])], np.float32) * 2).round() / 2
    shape = r.cycle([[12], [3, 4], [2, 2, 5], [], [0]])
    return {"input": on_grid(r, shape, r.cycle(WIDE), -4, 4), "boundaries": boundaries.tolist()}


refuse("Bucketize", input=ones(3), boundaries=[2.0, 1.0])


@math("HistogramFixedWidth")
def _histogram(r: Rand) -> Arguments:
    """Bin edges are exact, and values outside the range count in the outer bins."""
    dtype, nbins, low = r.cycle(WIDE), r.int(1, 5), r.int(-4, 0)
    return {
        "values": on_grid(r, r.cycle([[20], [4, 5], [2, 3, 4], [], [0]]), dtype, -6, 6),
        "value_range": np.array([low, low + nbins * r.int(1, 2)], dtype),
        "nbins": i32(nbins),
    } | attr_options(r, dtype=[None, np.int64, np.int32])


refuse("HistogramFixedWidth", values=ones(3), value_range=f32([1, 1]), nbins=i32(2))
refuse("HistogramFixedWidth", values=ones(3), value_range=f32([0, 2]), nbins=i32(0))


@math("Bincount")
def _bincount(r: Rand) -> Arguments:
    """Empty weights mean ones; values of `size` or more are ignored."""
    arr = r.array([r.cycle([12, 7, 20, 1, 0])], np.int32, 0, 6)
    weights = on_grid(r, r.cycle([[0], arr.shape, arr.shape]), r.cycle(WIDE))
    return {"arr": arr, "size": i32(r.cycle([4, 9, 7, 1, 5, 3, 0])), "weights": weights}


@math("DenseBincount", count=16)
def _dense_bincount(r: Rand) -> Arguments:
    attrs, index = attr_options(r, binary_output=[None, True, False]), r.pick(INDICES)
    values = r.array(r.cycle([[12], [3, 6], [2, 9], [7], [1, 5], [4, 4], [0]]), index, 0, 6)
    weighted = not attrs.get("binary_output") and r.flag(0.7)
    weights = on_grid(r, values.shape if weighted else [0], r.cycle(WIDE))
    return {"input": values, "size": index(r.int(1, 9)), "weights": weights} | attrs


refuse("Bincount", arr=i32([1, -1]), size=i32(3), weights=ones(0))
refuse("Bincount", arr=i32([1, 2]), size=i32(-1), weights=ones(0))
refuse("Bincount", arr=i32([1, 2]), size=i32(3), weights=ones(3))
refuse("DenseBincount", input=i32([1, -1]), size=i32(3), weights=ones(0))
refuse("DenseBincount", input=i32([1, 2]), size=i32(3), weights=ones(3))

"""Reductions and scans."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.math.binary import NEAR
from tests.conformance.recorder.recipes.math.common import (
    FLOATING,
    INEXACT,
    NUMBERS,
    REAL,
    SPECIALS,
    Draw,
    Dtypes,
    attr_options,
    i32,
    math,
    nonzero,
    on_grid,
    small_factors,
    some_axis,
    some_holed,
    wrapping,
)


def _reduction(
    ops: str, dtypes: Dtypes, draw: Draw, empty: Dtypes, specials: Sequence[float] = ()
) -> None:
    """A case per dtype, then corners. `empty` lists the dtypes to reduce over zero elements."""
    corners = [
        ([], []),
        ([2, 3], []),
        ([2, 3], -1),
        ([2, 3, 2], [2, 0, -2]),
        ([0, 3], [1]),
        ([2, 3, 2], [-1, 0]),
    ]
    plan = [(dtype, None) for dtype in dtypes] + [
        (dtypes[i % 2], corner) for i, corner in enumerate(corners)
    ]
    plan += [(dtype, ([2, 0], [1])) for dtype in empty]

    def make(r: Rand) -> Arguments:
        if r.index < len(plan):
            dtype, corner = plan[r.index]
            rank = r.int(1, 3)
            some = [axis - rank * r.flag() for axis in r.rng.permutation(rank)[: r.int(1, 2)]]
            shape, axes = corner or (r.shape(rank, rank, low=2, high=3), some)
            values = draw(r, shape, dtype)
        else:
            values, axes = np.array([[value, 1, -2] for value in specials], np.float16), [1]
        indices = np.array(axes, r.pick(INDICES))
        return {"input": values, "reduction_indices": indices} | attr_options(
            r, keep_dims=[None, True, False]
        )

    math(ops, count=len(plan) + bool(specials))(make)
    for axes in ([2], [-3], [0, 0], [1, -1]):
        refuse(ops, input=ones(2, 3, dtype=dtypes[0]), reduction_indices=i32(axes))
    refuse(
        ops,
        input=ones(2, 3, dtype=np.int32 if dtypes[0] is np.bool_ else np.bool_),
        reduction_indices=i32([0]),
    )


def sometimes_zero(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    return (some_holed(small_factors) if r.flag(0.3) else small_factors)(r, shape, dtype)


_reduction("Sum", NUMBERS, wrapping, (np.float32, np.int8), SPECIALS)
_reduction("Mean", NUMBERS, wrapping, WIDE_FLOATS, SPECIALS)
_reduction("Prod", NUMBERS, sometimes_zero, (np.float32, np.int8), SPECIALS)
_reduction("Max Min", REAL, NEAR, (np.float32, np.float16, np.int32, np.uint8), SPECIALS)
_reduction("EuclideanNorm", (*INEXACT, *INDICES), nonzero, (np.float32,))
_reduction("All Any", (np.bool_,) * 5, on_grid, (np.bool_,))


def _arg_extreme(r: Rand, output_types: Dtypes) -> Arguments:
    """The first of equal values wins."""
    shape = r.shape(1, 3, low=2)
    dimension = some_axis(r, len(shape))
    if r.index == 13:
        shape, dimension = [0, 3], i32(1)
    values = on_grid(r, shape, r.cycle((*REAL, np.bool_)), -1, 1)
    return {"input": values, "dimension": dimension} | attr_options(r, output_type=output_types)


math("ArgMax", count=16)(partial(_arg_extreme, output_types=(None, *INDICES, np.int16, np.uint16)))
math("ArgMin", count=16)(partial(_arg_extreme, output_types=(None, *INDICES)))
refuse("ArgMax ArgMin", input=ones(2, 3), dimension=i32(2))
refuse("ArgMax ArgMin", input=ones(2, 0), dimension=i32(1))
refuse("ArgMax ArgMin", input=ones(), dimension=i32(0))


def _scan(r: Rand, dtypes: Dtypes, draw: Draw) -> Arguments:
    """The dtypes, then the two differentiable ones under each combination of attrs."""
    shape = [2, 0] if r.index == len(dtypes) - 1 else r.shape(1, 3, low=2)
    x = draw(r, shape, dtypes[r.index] if r.index < len(dtypes) else r.pick(WIDE_FLOATS))
    attrs = {"exclusive": bool(r.index & 1), "reverse": bool(r.index & 2)}
    return {"x": x, "axis": some_axis(r, x.ndim)} | {
        k: v for k, v in attrs.items() if v or r.flag()
    }


def _logits(r: Rand, shape: Sequence[int], dtype: Any) -> np.ndarray:
    return on_grid(
        r, shape, dtype, *((995, 1000) if dtype == np.float64 and r.index < 4 else (0.5, 4))
    )


math("Cumsum", count=19)(partial(_scan, dtypes=(*NUMBERS, np.float32), draw=wrapping))
math("Cumprod", count=19)(
    partial(
        _scan, dtypes=(*NUMBERS, np.float32), draw=some_holed(small_factors, differentiable=False)
    )
)
math("CumulativeLogsumexp", count=13)(partial(_scan, dtypes=(*FLOATING, np.float32), draw=_logits))
refuse("Cumsum Cumprod CumulativeLogsumexp", x=ones(2, 3), axis=i32(2))
refuse("Cumsum Cumprod CumulativeLogsumexp", x=ones(), axis=i32(0))

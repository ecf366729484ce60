"""Ops of three or more operands."""

import numpy as np

from tests.conformance.recorder.kit import (
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.math.binary import dividend
from tests.conformance.recorder.recipes.math.common import (
    FLOATING,
    NUMBERS,
    SIGNED,
    i32,
    math,
    on_grid,
    wrapping,
)


@math("AddN", count=16)
def _add_n(r: Rand) -> Arguments:
    shape, dtype = r.cycle([[2, 3], [5], [], [2, 1, 3], [0, 2]]), r.cycle(NUMBERS)
    return {"inputs": [wrapping(r, shape, dtype) for _ in range(r.cycle([3, 2, 1, 10]))]}


refuse("AddN", inputs=[ones(2, 3), ones(3)])
refuse("AddN", inputs=[ones(3), ones(3, dtype=np.float64)])


@math("Betainc", count=10)
def _betainc(r: Rand) -> Arguments:
    shape, dtype = r.cycle([[2, 4], [6], [7], [], [0]]), r.cycle(WIDE_FLOATS)
    x, ends = r.array(shape, dtype, 0.05, 0.95), shape == [7]
    a, b = (
        on_grid(r, [] if r.flag(0.3) else shape, dtype, 1.5 if ends else 0.5, 5) for _ in range(2)
    )
    if ends:
        x[:2] = 0, 1
    return {"a": a, "b": b, "x": x}


refuse("Betainc", a=ones(2), b=ones(3), x=ones(3))


@math("ClipByValue", count=14)
def _clip_by_value(r: Rand) -> Arguments:
    shape, dtype = (
        r.cycle([[2, 5], [9], [3, 3], [], [0, 2]]),
        r.cycle((*FLOATING, *SIGNED, np.uint8, np.uint16)),
    )
    t = dividend(r, shape, dtype) if dtype in WIDE_FLOATS else on_grid(r, shape, dtype, -9, 9)
    low, high = ([] if r.index >> bit & 1 else shape for bit in (0, 1))
    return {
        "t": t,
        "clip_value_min": on_grid(r, low, dtype, -4, 2),
        "clip_value_max": on_grid(r, high, dtype, 2, 5),
    }


refuse("ClipByValue", t=ones(2, 3), clip_value_min=ones(3), clip_value_max=ones(3))
refuse("ClipByValue", t=ones(3), clip_value_min=i32(0), clip_value_max=i32(1))

SELECTABLE = (
    *WIDE_FLOATS,
    object,
    np.float32,
    np.bool_,
    np.int32,
    np.float16,
    np.complex64,
    np.uint8,
    bfloat16,
)


@math("Select", count=16)
def _select(r: Rand) -> Arguments:
    """A vector condition picks rows, not columns."""
    corners = [
        ([3], [3, 3]),
        ([2, 3], [2, 3]),
        ([], [2, 3]),
        ([4], [4, 2, 4]),
        ([5], [5]),
        ([], []),
        ([0], [0, 2]),
    ]
    (mask, shape), dtype = r.cycle(corners), r.cycle(SELECTABLE)
    return {
        "condition": r.array(mask, np.bool_),
        "t": on_grid(r, shape, dtype),
        "e": on_grid(r, shape, dtype),
    }


@math("SelectV2", count=16)
def _select_v2(r: Rand) -> Arguments:
    full, dtype = (
        r.cycle([[3, 3], [2, 3, 4], [6], [4, 4], [], [2, 0], [2, 2, 2, 2]]),
        r.cycle(SELECTABLE),
    )
    mask, t, e = (
        [1 if r.flag(0.25) else n for n in full[r.int(0, 2) * r.flag() :]] for _ in range(3)
    )
    return {
        "condition": r.array(mask, np.bool_),
        "t": on_grid(r, t, dtype),
        "e": on_grid(r, e, dtype),
    }


refuse("Select", condition=ones(3, dtype=np.bool_), t=ones(2, 3), e=ones(2, 3))
refuse("Select", condition=ones(3, dtype=np.bool_), t=ones(3), e=ones())
refuse("SelectV2", condition=ones(2, dtype=np.bool_), t=ones(2, 3), e=ones(2, 3))
refuse("Select SelectV2", condition=i32([0, 1]), t=ones(2), e=ones(2))
refuse("Select SelectV2", condition=ones(2, dtype=np.bool_), t=ones(2), e=ones(2, dtype=np.int32))

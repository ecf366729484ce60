"""Comparisons, Boolean algebra and selection."""

from __future__ import annotations

from itertools import zip_longest
from typing import Any

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule, value_rule
from opwright.shapes import broadcast

from opwright_kernels.common.precision import widened
from opwright_kernels.common.selection import select
from opwright_kernels.math.elementwise import join_known, split_known, transparent_kernel

transparent_kernel("Less")(np.less)
transparent_kernel("LessEqual")(np.less_equal)
transparent_kernel("Greater")(np.greater)
transparent_kernel("GreaterEqual")(np.greater_equal)
transparent_kernel("LogicalAnd")(np.logical_and)
transparent_kernel("LogicalOr")(np.logical_or)
transparent_kernel("LogicalNot")(np.logical_not)
kernel("IsFinite")(np.isfinite)
kernel("IsInf")(np.isinf)
kernel("IsNan")(np.isnan)
kernel("SelectV2")(select)


@shape_rule("Equal", "NotEqual")
def equality_shape(x: Static, y: Static, *, incompatible_shape_error: bool) -> Shape:
    if incompatible_shape_error:
        return broadcast(x.shape, y.shape)
    if x.shape is None or y.shape is None:
        return None
    if not _may_broadcast(x.shape, y.shape):
        return ()
    pairs = zip_longest(reversed(x.shape), reversed(y.shape), fillvalue=1)
    may_clash = any(None in pair and 1 not in pair for pair in pairs)
    return None if may_clash else broadcast(x.shape, y.shape)


@transparent_kernel("Equal")
def equal(x: Array, y: Array, *, incompatible_shape_error: bool = True) -> Any:
    if incompatible_shape_error or _may_broadcast(x.shape, y.shape):
        return np.equal(x, y)
    return np.False_


@transparent_kernel("NotEqual")
def not_equal(x: Array, y: Array, *, incompatible_shape_error: bool = True) -> Any:
    if incompatible_shape_error or _may_broadcast(x.shape, y.shape):
        return np.not_equal(x, y)
    return np.True_


def _may_broadcast(a: Shape, b: Shape) -> bool:
    try:
        broadcast(a, b)
    except ShapeError:
        return False
    return True


@kernel("ApproximateEqual")
def approximate_equal(x: Array, y: Array, *, tolerance: float) -> Any:
    if x.dtype.kind in "iu":
        distance = np.maximum(x, y) - np.minimum(x, y)
        return distance.view(f"u{x.itemsize}") < tolerance
    return np.abs(widened(x) - widened(y)) < tolerance


@shape_rule("Select")
def select_shape(condition: Static, t: Static, e: Static) -> Shape:
    return None if condition.rank in (0, 1) else condition.shape


@kernel("Select")
def select_rows(condition: Array, t: Array, e: Array) -> Array:
    if condition.ndim == 0:
        return t if condition else e
    return select(_leading(condition, t.ndim), t, e)


def _leading(condition: Array, rank: int) -> Array:
    return condition.reshape(condition.shape + (1,) * (rank - condition.ndim))


@value_rule("SelectV2")
def select_values(condition: Static, t: Static, e: Static) -> Array | None:
    return _selected_values(condition, t, e, rank=0)


@value_rule("Select")
def select_rows_values(condition: Static, t: Static, e: Static) -> Array | None:
    return _selected_values(condition, t, e, rank=t.rank or 0)


def _selected_values(condition: Static, t: Static, e: Static, rank: int) -> Array | None:
    mask, chosen, other = split_known(condition), t.partial, e.partial
    if mask is None or chosen is None or other is None:
        return None
    truth, known = (_leading(part, rank) for part in mask)
    return join_known(np.where(truth, chosen, other), known)

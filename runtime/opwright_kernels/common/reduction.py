"""The one reducer. NumPy's own is slow whenever its innermost loop is short; this avoids that."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from opwright import Array

from opwright_kernels.common.blocks import BLOCK
from opwright_kernels.common.precision import widened

_FEW = 1024
"""Below this many elements, choosing a strategy costs more than it saves."""
_SHORT = 48
"""An inner loop of fewer elements spends most of its time starting up."""
_LONG = 4096
"""Longer sums are done in stages, which keeps their rounding error low."""


def reduce_axes(
    combine: np.ufunc, x: Array, axes: Sequence[int], keep_dims: bool = False, **initial: Any
) -> Array:
    """`combine.reduce` over distinct axes, in the dtype of `x`.

    A ufunc without an identity needs `initial=` if an axis may be empty.
    """
    wide = widened(x)
    if x.size < _FEW:
        result = combine.reduce(wide, tuple(axes), wide.dtype, keepdims=keep_dims, **initial)
    elif not wide.flags.c_contiguous:
        # NumPy may add these one by one, and a long sum in single precision then stalls.
        is_long = math.prod([x.shape[axis] for axis in axes]) > _LONG
        may_stall = combine is np.add and is_long and wide.dtype.kind in "fc"
        dtype = np.result_type(wide, np.float64) if may_stall else wide.dtype
        result = combine.reduce(wide, tuple(axes), dtype, keepdims=keep_dims, **initial)
    else:
        runs, shape = _runs(x.shape, tuple(axes), keep_dims)
        result = wide if runs else wide.copy()
        for run in runs:
            result = _reduce_middle(combine, result.reshape(run))
        result = result.reshape(shape)
    return np.asarray(result, x.dtype)


def sum_of_squares(x: Array, axes: Sequence[int], keep_dims: bool = False) -> Array:
    """The sum of the squared magnitudes, which is real."""
    if not x.ndim or x.shape[-1] < _SHORT or {-1, x.ndim - 1}.isdisjoint(axes):
        return reduce_axes(np.add, np.asarray((x * x.conj()).real), axes, keep_dims)
    whole = x.shape[-1] - x.shape[-1] % _LONG
    squares = np.vecdot(x[..., whole:], x[..., whole:]).real[..., None]
    if whole:
        pieces = x[..., :whole].reshape(*x.shape[:-1], whole // _LONG, _LONG)
        squares = squares + np.vecdot(pieces, pieces).real.sum(-1, keepdims=True)
    return reduce_axes(np.add, squares, axes, keep_dims)


@lru_cache(maxsize=1024)
def _runs(
    shape: tuple[int, ...], axes: tuple[int, ...], keep_dims: bool
) -> tuple[list[tuple[int, int, int]], list[int]]:
    """Shapes that make each run of reduced axes in turn the middle one, and the result's shape."""
    reduced, runs, outer = {axis % len(shape) for axis in axes}, [], 1
    long_axes = (axis for axis, size in enumerate(shape) if size > 1)
    for is_reduced, run in groupby(long_axes, reduced.__contains__):
        size = math.prod([shape[axis] for axis in run])
        if is_reduced:
            runs.append((outer, size, -1))
        else:
            outer *= size
    sizes = [(axis in reduced, size) for axis, size in enumerate(shape)]
    return runs, [1 if gone else size for gone, size in sizes if keep_dims or not gone]


@cache
def _ones(dtype: np.dtype[Any]) -> Array:
    return np.ones(_LONG, dtype)


def _reduce_middle(combine: np.ufunc, x: Array) -> Any:
    outer, size, inner = x.shape
    if combine is np.add and x.dtype.kind == "f" and size <= _LONG:
        ones = _ones(x.dtype)[:size]
        if inner == 1:
            return x[:, :, 0].dot(ones)[:, None]
        if size * inner >= _SHORT:
            return np.matmul(ones[None], x)[:, 0]
    if inner > 1 and size > (_LONG if inner >= _SHORT else 4 * _SHORT):
        return _reduce_folded(combine, x, math.isqrt(size))
    if inner == 1 and combine is np.multiply and size >= 8 * _SHORT:
        return _reduce_folded(combine, x, size // 8)  # NumPy does not vectorise a product
    if (size if inner == 1 else inner) >= _SHORT or outer < _SHORT:
        return combine.reduce(x, 1, x.dtype)
    # Only the outer axis is long, so it is moved innermost, a block at a time.
    result = np.empty((outer, inner), x.dtype)
    step = max(BLOCK // (size * inner), _SHORT)
    for start in range(0, outer, step):
        block = x[start : start + step].transpose(1, 2, 0).copy()
        result[start : start + step] = combine.reduce(block, 0, x.dtype).T
    return result


def _reduce_folded(combine: np.ufunc, x: Array, fold: int) -> Any:
    """Lay `fold` rows side by side to make long ones, reduce those, and then their pieces."""
    outer, size, inner = x.shape
    whole = size - size % fold
    pieces = _reduce_middle(combine, x[:, :whole].reshape(outer, -1, fold * inner))
    pieces = pieces.reshape(outer, fold, inner)
    rest = pieces[:, : size - whole]
    combine(rest, x[:, whole:], out=rest)
    return _reduce_middle(combine, pieces)

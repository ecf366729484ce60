"""Segment reductions: rows combined by an id that is sorted, unsorted, or paired with an index."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule

from opwright_kernels.common.blocks import BLOCK
from opwright_kernels.common.indices import all_in_range, require_in_range
from opwright_kernels.common.precision import finite_range, in_float32, widened, working_dtype
from opwright_kernels.common.segments import reduce_runs, reduce_segments, scatter
from opwright_kernels.math.division import divide
from opwright_kernels.math.sequence import checked_count


def _sorted_count(ids: Array) -> int:
    """The number of segments, given ids that must be sorted."""
    if not ids.size:
        return 0
    if (drops := ids[1:] < ids[:-1]).any():
        place = int(drops.argmax()) + 1
        raise ArgumentError(
            f"segment_ids[{place}] is {ids[place]} after {ids[place - 1]}, but they must be sorted."
        )
    if ids[0] < 0:
        raise ArgumentError(f"segment_ids[0] is {ids[0]}, but must not be negative.")
    return int(ids[-1]) + 1


def _run_sizes(ids: Array) -> Array:
    return np.bincount(ids, minlength=_sorted_count(ids))


def _divisors(ids: Array, rank: int) -> Array:
    """Each segment's number of rows, or 1 for an empty one, shaped to divide a result."""
    sizes: Array = np.maximum(np.bincount(ids), 1)
    return sizes.reshape(sizes.shape + (1,) * (rank - 1))


@kernel("SegmentSum")
def segment_sum(data: Array, ids: Array) -> Array:
    return reduce_runs(np.add, data, _run_sizes(ids), 0)


@kernel("SegmentProd")
def segment_prod(data: Array, ids: Array) -> Array:
    return reduce_runs(np.multiply, data, _run_sizes(ids), 1)


@kernel("SegmentMean")
@in_float32
def segment_mean(data: Array, ids: Array) -> Any:
    wide = data.astype(f"{data.dtype.kind}8") if data.dtype.kind in "iu" else data
    total = segment_sum(wide, ids)
    return divide(total, _divisors(ids, data.ndim).astype(total.dtype)).astype(
        data.dtype, copy=False
    )


@kernel("SegmentMax")
def segment_max(data: Array, ids: Array) -> Array:
    return reduce_runs(np.maximum, data, _run_sizes(ids), 0)


@kernel("SegmentMin")
def segment_min(data: Array, ids: Array) -> Array:
    return reduce_runs(np.minimum, data, _run_sizes(ids), 0)


@shape_rule("UnsortedSegmentSum", "UnsortedSegmentProd", "UnsortedSegmentMax", "UnsortedSegmentMin")
def unsorted_shape(data: Static, ids: Static, num_segments: Static) -> Shape:
    count = checked_count(num_segments, "num_segments", minimum=0)
    if data.shape is None or ids.shape is None:
        return None
    return (count, *data.shape[ids.rank :])


@kernel("UnsortedSegmentSum")
def unsorted_segment_sum(data: Array, ids: Array, count: Array) -> Array:
    return _unsorted(np.add, data, ids, int(count), 0)


@kernel("UnsortedSegmentProd")
def unsorted_segment_prod(data: Array, ids: Array, count: Array) -> Array:
    return _unsorted(np.multiply, data, ids, int(count), 1)


@kernel("UnsortedSegmentMax")
def unsorted_segment_max(data: Array, ids: Array, count: Array) -> Array:
    return _unsorted(np.maximum, data, ids, int(count), finite_range(data.dtype)[0])


@kernel("UnsortedSegmentMin")
def unsorted_segment_min(data: Array, ids: Array, count: Array) -> Array:
    return _unsorted(np.minimum, data, ids, int(count), finite_range(data.dtype)[1])


def _unsorted(combine: np.ufunc, data: Array, ids: Array, count: int, initial: Any) -> Array:
    if all_in_range(ids, count):
        return reduce_segments(combine, data, ids, count, initial)
    if ids.max() >= count:
        require_in_range(np.maximum(ids, 0), count, "segment_ids")
    # The rows to drop go to one more segment, which spares a copy of all the others.
    return reduce_segments(
        combine, data, np.where(ids < 0, np.intp(count), ids), count + 1, initial
    )[:count]


@kernel("SparseSegmentSum")
def sparse_segment_sum(data: Array, indices: Array, ids: Array) -> Array:
    return _pooled(data, indices, ids).astype(data.dtype, copy=False)


@kernel("SparseSegmentMean")
def sparse_segment_mean(data: Array, indices: Array, ids: Array) -> Array:
    total = _pooled(data, indices, ids)
    total /= _divisors(ids, data.ndim).astype(total.dtype)
    return total.astype(data.dtype, copy=False)


@kernel("SparseSegmentSqrtN")
def sparse_segment_sqrt_n(data: Array, indices: Array, ids: Array) -> Array:
    total = _pooled(data, indices, ids)
    total /= np.sqrt(_divisors(ids, data.ndim).astype(total.dtype))
    return total.astype(data.dtype, copy=False)


def _pooled(data: Array, indices: Array, ids: Array) -> Array:
    """The sums in the working dtype, with only a block of rows picked at any time."""
    require_in_range(indices, len(data))
    shape, width = (_sorted_count(ids), *data.shape[1:]), math.prod(data.shape[1:])
    if data.dtype.char in "fd" and len(ids) * width > 4 * BLOCK and data.flags.c_contiguous:
        from scipy.sparse import csr_array

        starts = np.searchsorted(ids, np.arange(shape[0] + 1))
        picks = csr_array((np.ones(len(ids), data.dtype), indices, starts), (shape[0], len(data)))
        sums: Array = picks @ data.reshape(-1, width)
        return sums.reshape(shape)
    total = np.zeros(shape, working_dtype(data.dtype))
    step = 2 * BLOCK // max(width, 1) + 1
    data = np.ascontiguousarray(data)  # or `take` would copy it for each block
    for start in range(0, len(ids), step):
        picked = data.take(indices[start : start + step], 0)
        scatter(np.add, total, ids[start : start + step], widened(picked))
    return total

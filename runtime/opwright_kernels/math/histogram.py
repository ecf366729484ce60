"""Counting values into bins."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, Static, kernel, shape_rule
from opwright.shapes import Sizes

from opwright_kernels.common.blocks import BLOCK
from opwright_kernels.common.indices import all_in_range
from opwright_kernels.common.segments import reduce_segments
from opwright_kernels.math.sequence import checked_count

_FEW_BOUNDARIES = 127
"""Up to here, comparing with every boundary beats a binary search for each value."""


@shape_rule("Bincount")
def bincount_shape(values: Static, size: Static, weights: Static) -> Sizes:
    return (checked_count(size, "size", minimum=0),)


@shape_rule("DenseBincount")
def dense_bincount_shape(values: Static, size: Static, weights: Static) -> Shape:
    bins = bincount_shape(values, size, weights)
    return None if values.shape is None else (*values.shape[:-1], *bins)


@kernel("Bincount")
def bincount(values: Array, size: Array, weights: Array) -> Any:
    return _count_rows(values.reshape(1, -1), int(size), weights, "arr")[0]


@kernel("DenseBincount")
def dense_bincount(values: Array, size: Array, weights: Array, *, binary_output: bool) -> Array:
    if binary_output:
        weights = np.empty(0, weights.dtype)
    totals = _count_rows(np.atleast_2d(values), int(size), weights, "input")
    if binary_output:
        np.minimum(totals, 1, out=totals)
    return totals if values.ndim == 2 else totals[0]


def _count_rows(values: Array, size: int, weights: Array, name: str) -> Array:
    rows, width = len(values), size
    if not all_in_range(values, size):
        if values.min() < 0:
            raise ArgumentError(f"{name} holds {values.min()}, but no value may be negative.")
        values, width = np.minimum(values, size), size + 1  # a last bin for those to ignore
    places = (values if rows == 1 else values + width * np.arange(rows)[:, None]).reshape(-1)
    if weights.size:
        totals = reduce_segments(np.add, weights.reshape(-1), places, rows * width, 0)
    else:
        totals = np.bincount(places, minlength=rows * width).astype(weights.dtype)
    return totals.reshape(rows, width)[:, :size]


@shape_rule("HistogramFixedWidth")
def histogram_shape(values: Static, value_range: Static, nbins: Static) -> Shape:
    return (checked_count(nbins, "nbins", minimum=1),)


@kernel("HistogramFixedWidth")
def histogram_fixed_width(
    values: Array, value_range: Array, nbins: Array, *, dtype: DType
) -> Array:
    (low, high), count = value_range.astype(np.float64), int(nbins)
    if not 0 < high - low < np.inf:
        raise ArgumentError(f"value_range is {value_range.tolist()}, but must be finite and rise.")
    if np.isnan(values.max(initial=0)):
        raise ArgumentError("values holds NaN, which belongs in no bin.")
    flat, step, totals = values.reshape(-1), max(BLOCK, count), np.zeros(count, dtype)
    for start in range(0, len(flat), step):
        places = flat[start : start + step].astype(np.float64)
        places -= low
        places /= (high - low) / count
        places.clip(0, count - 1, out=places)
        totals += np.bincount(places.astype(np.intp), minlength=count)
    return totals


@shape_rule("Bucketize")
def bucketize_shape(values: Static, *, boundaries: Sequence[float]) -> None:
    # Not a constraint: a long list would pass the limit on an expression's steps.
    for before, after in pairwise(boundaries):
        if not before <= after:
            raise ArgumentError(f"boundaries has {after} after {before}, but must be sorted.")


@kernel("Bucketize")
def bucketize(values: Array, *, boundaries: Sequence[float]) -> Array:
    edges = np.array(boundaries, np.float32)  # the precision of a float attr in a saved graph
    if len(edges) > _FEW_BOUNDARIES or values.size < 256 * len(edges):
        return np.asarray(edges.searchsorted(values, "right"), np.int32)
    buckets = np.full(values.shape, len(edges), np.int8)
    for edge in edges:
        buckets -= (values < edge).view(np.int8)
    return buckets.astype(np.int32)

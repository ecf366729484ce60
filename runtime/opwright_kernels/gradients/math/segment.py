"""Gradients of segment reductions: each row gets a share of its segment's gradient."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import array, math

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import (
    conjugate,
    converted,
    for_counting,
    is_complex,
    shape_of,
    shared,
)

Segments: TypeAlias = math.SegmentSum.Inputs[T] | math.UnsortedSegmentSum.Inputs[T]
Picks: TypeAlias = math.SparseSegmentSum.Inputs[T]


def _is_sorted(inputs: Segments[T]) -> bool:
    return not hasattr(inputs, "num_segments")


def _spread(scope: Scope, inputs: Segments[T], per_segment: Operand[T]) -> Operand[T]:
    """For each row, its segment's row of `per_segment`; zeros for a row that was dropped."""
    if _is_sorted(inputs):
        return array.GatherV2.create(scope, per_segment, inputs.segment_ids, 0)
    zeros = math.Sum.create(scope, per_segment[:0], 0, keep_dims=True)
    padded = array.ConcatV2.create(scope, [zeros, per_segment], 0)
    ids = math.Cast.create(scope, inputs.segment_ids, np.int64)
    return array.GatherV2.create(scope, padded, math.Maximum.create(scope, ids + 1, 0), 0)


def _total(scope: Scope, inputs: Segments[T], per_row: Operand[T]) -> Operand[T]:
    """For each segment, the sum of its rows of `per_row`."""
    op = math.SegmentSum if _is_sorted(inputs) else math.UnsortedSegmentSum
    return op.create(scope, per_row, *inputs.op.inputs[1:])


@gradient(math.SegmentSum, math.UnsortedSegmentSum)
def segment_sum_gradient(scope: Scope, inputs: Segments[T], grad: Operand[T]) -> Gradients:
    return {"data": _spread(scope, inputs, grad)}


@gradient(math.SegmentMean)
def segment_mean_gradient(scope: Scope, inputs: Segments[T], grad: Operand[T]) -> Gradients:
    ones = for_counting(scope, array.OnesLike.create(scope, inputs.data), grad)
    return {"data": _spread(scope, inputs, shared(scope, grad, _total(scope, inputs, ones)))}


@gradient(math.SegmentMax, math.SegmentMin, math.UnsortedSegmentMax, math.UnsortedSegmentMin)
def segment_extreme_gradient(scope: Scope, inputs: Segments[T], grad: Operand[T]) -> Gradients:
    wins = math.Equal.create(scope, inputs.data, _spread(scope, inputs, inputs.outputs[0]))
    ties = _total(scope, inputs, for_counting(scope, wins, grad))
    shares = _spread(scope, inputs, shared(scope, grad, ties))
    return {"data": math.SelectV2.create(scope, wins, shares, 0)}


@gradient(math.SegmentProd, math.UnsortedSegmentProd)
def segment_prod_gradient(scope: Scope, inputs: Segments[T], grad: Operand[T]) -> Gradients:
    def among_rows(per_row: Operand[T]) -> Operand[T]:
        return _spread(scope, inputs, _total(scope, inputs, per_row))

    # A product may underflow although it is in range once a factor is divided out again.
    data = converted(scope, inputs.data, np.complex128 if is_complex(grad) else np.float64)
    is_zero = math.Equal.create(scope, data, 0)
    nonzero = math.SelectV2.create(scope, is_zero, 1, data)
    op = math.SegmentProd if _is_sorted(inputs) else math.UnsortedSegmentProd
    rest = _spread(scope, inputs, op.create(scope, nonzero, *inputs.op.inputs[1:]))
    # A zero cannot be divided out. Its slope is the product of the nonzero factors and the other
    # zeros; a single other zero stays in as a factor, for the sake of the second derivative.
    count = among_rows(math.Cast.create(scope, is_zero, data.dtype))
    other_zero = among_rows(math.SelectV2.create(scope, is_zero, data, 0)) - data
    other_zeros = math.SelectV2.create(
        scope,
        math.Equal.create(scope, count, 1),
        1,
        math.SelectV2.create(scope, math.Equal.create(scope, count, 2), other_zero, 0),
    )
    divided = _spread(scope, inputs, op.create(scope, data, *inputs.op.inputs[1:])) / nonzero
    slope = math.SelectV2.create(scope, is_zero, rest * other_zeros, divided)
    return {
        "data": _spread(scope, inputs, grad) * conjugate(scope, converted(scope, slope, grad.dtype))
    }


@gradient(math.SparseSegmentSum)
def sparse_segment_sum_gradient(scope: Scope, inputs: Picks[T], grad: Operand[T]) -> Gradients:
    picks = array.GatherV2.create(scope, grad, inputs.segment_ids, 0)
    rows = shape_of(scope, inputs.data)[0]
    return {"data": math.UnsortedSegmentSum.create(scope, picks, inputs.indices, rows)}


@gradient(math.SparseSegmentMean)
def sparse_segment_mean_gradient(scope: Scope, inputs: Picks[T], grad: Operand[T]) -> Gradients:
    shares = shared(scope, grad, _sizes(scope, inputs, grad))
    return sparse_segment_sum_gradient(scope, inputs, shares)


@gradient(math.SparseSegmentSqrtN)
def sparse_segment_sqrt_n_gradient(scope: Scope, inputs: Picks[T], grad: Operand[T]) -> Gradients:
    shares = shared(scope, grad, math.Sqrt.create(scope, _sizes(scope, inputs, grad)))
    return sparse_segment_sum_gradient(scope, inputs, shares)


def _sizes(scope: Scope, inputs: Picks[T], grad: Operand[T]) -> Operand[T]:
    """Each segment's number of picks, in the shape of the output."""
    ids, ones = inputs.segment_ids, for_counting(scope, array.OnesLike.create(scope, grad), grad)
    return math.SparseSegmentSum.create(scope, ones, ids, ids)

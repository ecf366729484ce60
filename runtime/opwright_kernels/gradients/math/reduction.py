"""Gradients of reductions along axes."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright.shapes import element_count
from opwright_ops import array, math

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.operands import (
    conjugate,
    constant_value,
    converted,
    for_counting,
    is_complex,
    shape_of,
    shared,
)

Reduction: TypeAlias = (
    math.Sum.Inputs[T]
    | math.Mean.Inputs[T]
    | math.Prod.Inputs[T]
    | math.Max.Inputs[T]
    | math.EuclideanNorm.Inputs[T]
)


@gradient(math.Sum)
def sum_gradient(scope: Scope, inputs: Reduction[T], grad: Operand[T]) -> Gradients:
    shape = shape_of(scope, inputs.input)
    return {"input": array.BroadcastTo.create(scope, _aligned(scope, inputs, grad), shape)}


@gradient(math.Mean)
def mean_gradient(scope: Scope, inputs: math.Mean.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    x, axes = inputs.input, _static_axes(inputs)
    count = None
    if axes is not None and x.shape is not None:
        count = element_count(x.shape[axis] for axis in axes)
    if count is not None:
        share = for_counting(scope, grad, grad) * (1 / max(count, 1))
        return sum_gradient(scope, inputs, converted(scope, share, grad.dtype))
    few, many = (array.Size.create(scope, each, out_type=np.int64) for each in (grad, x))
    counts = math.FloorDiv.create(scope, many, math.Maximum.create(scope, few, 1))
    return sum_gradient(scope, inputs, shared(scope, grad, counts))


@gradient(math.Max, math.Min)
def extreme_gradient(
    scope: Scope, inputs: math.Max.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    extreme = _aligned(scope, inputs, inputs.wrapper)
    winners = for_counting(scope, math.Equal.create(scope, inputs.input, extreme), grad)
    ties = math.Sum.create(scope, winners, inputs.reduction_indices, keep_dims=True)
    share = for_counting(scope, _aligned(scope, inputs, grad), grad) / ties
    return {"input": converted(scope, winners * share, grad.dtype)}


@gradient(math.EuclideanNorm)
def euclidean_norm_gradient(
    scope: Scope, inputs: math.EuclideanNorm.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    if is_complex(grad):
        grad = (grad + conjugate(scope, grad)) / 2  # the result has no imaginary part
    scale = math.DivNoNan.create(scope, grad, inputs.wrapper)
    return {"input": inputs.input * _aligned(scope, inputs, scale)}


@gradient(math.Prod)
def prod_gradient(scope: Scope, inputs: math.Prod.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    # Dividing the product by each factor fails at zeros, so the other factors are multiplied anew.
    x = inputs.input
    reduced = _reduced_mask(scope, inputs)
    positions = math.Range.create(scope, 0, array.Rank.create(scope, x), 1)
    sides = math.Cast.create(scope, reduced, np.int32)
    order = array.ConcatV2.create(scope, list(_partition(scope, positions, sides)), 0)
    rows = array.Transpose.create(scope, x, order)
    sizes = [
        math.Prod.create(scope, part, 0) for part in _partition(scope, shape_of(scope, x), sides)
    ]
    matrix = array.Reshape.create(scope, rows, array.Pack.create(scope, sizes))
    before = math.Cumprod.create(scope, matrix, 1, exclusive=True)
    after = math.Cumprod.create(scope, matrix, 1, exclusive=True, reverse=True)
    others = array.Reshape.create(scope, before * after, shape_of(scope, rows))
    restored = array.Transpose.create(scope, others, array.InvertPermutation.create(scope, order))
    slope = array.Reshape.create(scope, conjugate(scope, restored), shape_of(scope, x))
    return {"input": _aligned(scope, inputs, grad) * slope}


def _partition(
    scope: Scope, values: Operand[Any], sides: Operand[np.int32]
) -> array.DynamicPartition:
    return array.DynamicPartition.create(scope, values, sides, 2)


def _static_axes(inputs: Reduction[T]) -> list[int] | None:
    """The reduced axes in ascending order, if they and the rank are known."""
    axes, shape = constant_value(inputs.reduction_indices), inputs.input.shape
    if axes is None or shape is None:
        return None
    return sorted(axis % len(shape) for axis in axes.ravel().tolist())


def _aligned(scope: Scope, inputs: Reduction[T], result: Operand[T]) -> Operand[T]:
    """Something of the output's shape, made to broadcast against the input."""
    if inputs.keep_dims or result.shape == ():
        return result
    axes = _static_axes(inputs)
    if axes is None:
        reduced, shape = _reduced_mask(scope, inputs), shape_of(scope, inputs.input)
        return array.Reshape.create(scope, result, math.SelectV2.create(scope, reduced, 1, shape))
    leading = sum(axis == place for place, axis in enumerate(axes))  # broadcasting adds these
    for axis in axes[leading:]:
        result = array.ExpandDims.create(scope, result, axis - leading)
    return result


def _reduced_mask(scope: Scope, inputs: Reduction[T]) -> Operand[np.bool_]:
    """For each axis of the input, whether it is reduced."""
    axes, shape = _static_axes(inputs), inputs.input.shape
    if axes is not None and shape is not None:
        return scope.constant(np.isin(range(len(shape)), axes))
    rank = array.Rank.create(scope, inputs.input)
    given = math.Cast.create(scope, inputs.reduction_indices, np.int32) % rank
    column = array.Reshape.create(scope, given, [-1, 1])
    matches = math.Equal.create(scope, column, math.Range.create(scope, 0, rank, 1))
    return math.Any.create(scope, matches, 0)

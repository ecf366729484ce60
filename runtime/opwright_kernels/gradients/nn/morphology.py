"""Gradients of greyscale dilation, and of its gradient ops."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.nn import Dilation2D, Dilation2DBackpropFilter, Dilation2DBackpropInput

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.indexing import numbered
from opwright_kernels.gradients.common.operands import converted, shape_of

Backprop: TypeAlias = "Dilation2DBackpropInput.Inputs[T] | Dilation2DBackpropFilter.Inputs[T]"


@gradient(Dilation2D)
def dilation_gradient(scope: Scope, inputs: Dilation2D.Inputs[T], grad: Operand[T]) -> Gradients:
    operands, attrs = (inputs.input, inputs.filter, grad), given_attrs(inputs)
    return {
        "input": Dilation2DBackpropInput.create(scope, *operands, **attrs),
        "filter": Dilation2DBackpropFilter.create(scope, *operands, **attrs),
    }


@gradient(Dilation2DBackpropInput, Dilation2DBackpropFilter)
def backprop_gradient(scope: Scope, inputs: Backprop[T], grad: Operand[T]) -> Gradients:
    """Both ops add at each window's winning tap, so their gradient reads `grad` there."""
    ops, shape = Ops.create(scope), shape_of(scope, inputs.input)
    pixels, filter_shape = _pixels_read(scope, inputs), shape_of(scope, inputs.filter)
    taps = filter_shape[0] * filter_shape[1]

    def by_tap(filter: Operand[T]) -> Operand[T]:
        return ops.array.reshape(filter, ops.array.pack([taps, shape[3]]))

    def patches(images: Operand[T], fill: float) -> Operand[T]:
        rows = ops.array.reshape(images, ops.array.pack([shape[0], shape[1] * shape[2], shape[3]]))
        return ops.array.gather_v2(
            ops.array.pad_v2(rows, [[0, 0], [1, 0], [0, 0]], fill), pixels, 1
        )

    winners = ops.math.arg_max(patches(inputs.input, -np.inf) + by_tap(inputs.filter), 3)
    won = converted(scope, ops.array.one_hot(winners, taps, 1.0, 0.0, axis=3), grad.dtype)
    offered = (
        patches(grad, 0) if isinstance(inputs, Dilation2DBackpropInput.Inputs) else by_tap(grad)
    )
    return {
        "input": ops.array.zeros_like(inputs.input),
        "filter": ops.array.zeros_like(inputs.filter),
        "out_backprop": ops.math.sum(won * offered, 3),
    }


def _pixels_read(scope: Scope, inputs: Backprop[T]) -> Operand[np.int32]:
    """By output row, column and tap: the pixel that is read, counted from 1, or 0 for padding."""
    ops = Ops.create(scope)
    _, height, width, _ = ops.array.unpack(shape_of(scope, inputs.input), 4)
    rows, columns, _ = ops.array.unpack(shape_of(scope, inputs.filter), 3)
    image = numbered(scope, ops.array.pack([1, height, width, 1])) + 1
    # A convolution, unlike ExtractImagePatches, need not know the window's size beforehand.
    taps = rows * columns
    identity = ops.array.one_hot(ops.math.range(0, taps, 1), taps, 1, 0)
    filter = ops.array.reshape(identity, ops.array.pack([rows, columns, 1, taps]))
    return ops.nn.conv2d(image, filter, inputs.strides, inputs.padding, dilations=inputs.rates)[0]

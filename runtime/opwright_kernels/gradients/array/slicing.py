"""Gradients of the ops that read or write a regular part of a tensor."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    Slice,
    StridedSlice,
    StridedSliceGrad,
    TensorStridedSliceUpdate,
)

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.broadcasting import unbroadcast
from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import as_index
from opwright_kernels.gradients.common.operands import converted, shape_of

SliceInputs = (
    StridedSlice.Inputs[T] | StridedSliceGrad.Inputs[T] | TensorStridedSliceUpdate.Inputs[T]
)


@gradient(Slice)
def slice_gradient(scope: Scope, inputs: Slice.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    ops = Ops.create(scope)
    before = converted(scope, inputs.begin, np.int32)
    left_out = ops.math.sub(shape_of(scope, inputs.input), shape_of(scope, inputs.wrapper))
    margins = ops.array.pack([before, ops.math.sub(left_out, before)], axis=1)
    return {"input": ops.array.pad(grad, margins)}


def _read(scope: Scope, inputs: SliceInputs[T], x: Operand[T]) -> Operand[T]:
    return StridedSlice.create(
        scope, x, inputs.begin, inputs.end, inputs.strides, **given_attrs(inputs)
    )


@gradient(StridedSlice)
def strided_slice_gradient(
    scope: Scope, inputs: StridedSlice.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    begin, end, strides = (as_index(scope, x) for x in (inputs.begin, inputs.end, inputs.strides))
    shape = converted(scope, shape_of(scope, inputs.input), begin.dtype)
    return {
        "input": StridedSliceGrad.create(
            scope, shape, begin, end, strides, grad, **given_attrs(inputs)
        )
    }


@gradient(StridedSliceGrad)
def strided_slice_grad_gradient(
    scope: Scope, inputs: StridedSliceGrad.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"dy": _read(scope, inputs, grad)}


@gradient(TensorStridedSliceUpdate)
def strided_slice_update_gradient(
    scope: Scope, inputs: TensorStridedSliceUpdate.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    bounds, value = (inputs.begin, inputs.end, inputs.strides), inputs.value
    written = _read(scope, inputs, grad)
    if value.shape is None or written.shape is None or len(value.shape) > len(written.shape):
        ops = Ops.create(scope)  # the value may have leading axes of size 1 that the slice lacks
        shapes = shape_of(scope, written), shape_of(scope, value)
        written = ops.array.reshape(written, ops.array.broadcast_args(*shapes))
    return {
        "input": TensorStridedSliceUpdate.create(scope, grad, *bounds, 0, **given_attrs(inputs)),
        "value": unbroadcast(scope, written, value),
    }

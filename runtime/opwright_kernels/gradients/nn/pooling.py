"""Gradients of the pools, and of their gradient ops."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import nn
from opwright_ops.array import Pack, Pad, PadV2, Unpack, ZerosLike
from opwright_ops.nn import AvgPool, AvgPool3D, AvgPool3DGrad, AvgPoolGrad

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.operands import converted, shape_of


@gradient(AvgPool)
def avg_pool_gradient(scope: Scope, inputs: AvgPool.Inputs[T], grad: Operand[T]) -> Gradients:
    shape = shape_of(scope, inputs.value)
    window = inputs.ksize, inputs.strides, inputs.padding
    return {
        "value": AvgPoolGrad.create(scope, shape, grad, *window, data_format=inputs.data_format)
    }


@gradient(AvgPoolGrad)
def avg_pool_grad_gradient(
    scope: Scope, inputs: AvgPoolGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    window = inputs.ksize, inputs.strides, inputs.padding
    return {"grad": AvgPool.create(scope, grad, *window, data_format=inputs.data_format)}


@gradient(AvgPool3D)
def avg_pool_3d_gradient(scope: Scope, inputs: AvgPool3D.Inputs[T], grad: Operand[T]) -> Gradients:
    shape = shape_of(scope, inputs.input)
    return {"input": AvgPool3DGrad.create(scope, shape, grad, **given_attrs(inputs))}


@gradient(AvgPool3DGrad)
def avg_pool_3d_grad_gradient(
    scope: Scope, inputs: AvgPool3DGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {"grad": AvgPool3D.create(scope, grad, **given_attrs(inputs))}


def _with_flat_choice(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
    """The pooled tensors only choose a position, which a small change to them does not move."""
    return {
        "orig_input": ZerosLike.create(scope, inputs.orig_input),
        "orig_output": ZerosLike.create(scope, inputs.orig_output),
        "grad": converted(scope, grad, inputs.grad.dtype),
    }


def _register_max_pool(forward: Any, spread: Any, pick: Any) -> None:
    """`spread` and `pick` are each other's gradients. A window given as inputs comes last."""

    @gradient(forward)
    def max_pool_gradient(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
        x, *window = inputs.op.inputs
        attrs, tensors = given_attrs(inputs), (x, inputs.outputs[0], grad)
        if inputs.data_format != "NCHW_VECT_C":
            return {"input": spread.create(scope, *tensors, *window, **attrs)}
        # `spread` does not take this format, so each lane of the last axis is done on its own.
        attrs["data_format"] = "NCHW"
        lanes = zip(*(Unpack.create(scope, each, 4, axis=-1) for each in tensors), strict=True)
        grads = [spread.create(scope, *lane, *window, **attrs) for lane in lanes]
        return {"input": Pack.create(scope, grads, axis=-1)}

    @gradient(spread)
    def spread_gradient(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
        x, y, _, *window = inputs.op.inputs
        attrs = given_attrs(inputs, "explicit_paddings")
        if x.dtype is not grad.dtype:
            x, y, grad = (converted(scope, each, np.float32) for each in (x, y, grad))
        if inputs.padding == "EXPLICIT":  # which `pick` does not take
            pads = np.reshape(inputs.explicit_paddings, (4, 2))
            x, grad = PadV2.create(scope, x, pads, -np.inf), Pad.create(scope, grad, pads)
            attrs["padding"] = "VALID"
        return _with_flat_choice(scope, inputs, pick.create(scope, x, y, grad, *window, **attrs))

    @gradient(pick)
    def pick_gradient(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
        x, y, _, *window = inputs.op.inputs
        if spread is nn.MaxPool3DGrad and x.dtype is np.float64:  # which it does not take
            x, y, grad = (converted(scope, each, np.float32) for each in (x, y, grad))
        spread_grad = spread.create(scope, x, y, grad, *window, **given_attrs(inputs))
        return _with_flat_choice(scope, inputs, spread_grad)


_register_max_pool(nn.MaxPool, nn.MaxPoolGrad, nn.MaxPoolGradGrad)
_register_max_pool(nn.MaxPoolV2, nn.MaxPoolGradV2, nn.MaxPoolGradGradV2)
_register_max_pool(nn.MaxPool3D, nn.MaxPool3DGrad, nn.MaxPool3DGradGrad)


@gradient(nn.MaxPoolWithArgmax)
def with_argmax_gradient(
    scope: Scope, inputs: nn.MaxPoolWithArgmax.Inputs[T, Index], grad: Operand[T], _: None
) -> Gradients:
    argmax, attrs = inputs.outputs[1], given_attrs(inputs, "Targmax")
    return {"input": nn.MaxPoolGradWithArgmax.create(scope, inputs.input, grad, argmax, **attrs)}


@gradient(nn.MaxPoolGradWithArgmax, nn.MaxPoolGradGradWithArgmax)
def grad_with_argmax_gradient(
    scope: Scope,
    inputs: nn.MaxPoolGradWithArgmax.Inputs[T, Index]
    | nn.MaxPoolGradGradWithArgmax.Inputs[T, Index],
    grad: Operand[T],
) -> Gradients:
    spreads = isinstance(inputs, nn.MaxPoolGradWithArgmax.Inputs)
    opposite = nn.MaxPoolGradGradWithArgmax if spreads else nn.MaxPoolGradWithArgmax
    return {
        "input": ZerosLike.create(scope, inputs.input),
        "grad": opposite.create(scope, inputs.input, grad, inputs.argmax, **given_attrs(inputs)),
    }

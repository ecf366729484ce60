"""A convolution and its two backprops are bilinear, so each has the other two as gradients."""

from __future__ import annotations

from typing import Any

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import nn

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import shape_of


def _register(forward: Any, for_input: Any, for_filter: Any) -> None:
    def output(scope: Scope, inputs: Any, x: Operand[T], filter: Operand[T]) -> Any:
        return forward.create(scope, x, filter, **given_attrs(inputs))

    def input_grad(scope: Scope, inputs: Any, filter: Operand[T], grad: Operand[T]) -> Any:
        sizes = shape_of(scope, inputs.input)
        return for_input.create(scope, sizes, filter, grad, **given_attrs(inputs))

    def filter_grad(scope: Scope, inputs: Any, x: Operand[T], grad: Operand[T]) -> Any:
        sizes = shape_of(scope, inputs.filter)
        return for_filter.create(scope, x, sizes, grad, **given_attrs(inputs))

    @gradient(forward)
    def convolution_gradient(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
        return {
            "input": input_grad(scope, inputs, inputs.filter, grad),
            "filter": filter_grad(scope, inputs, inputs.input, grad),
        }

    @gradient(for_input)
    def backprop_input_gradient(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
        return {
            "filter": filter_grad(scope, inputs, grad, inputs.out_backprop),
            "out_backprop": output(scope, inputs, grad, inputs.filter),
        }

    @gradient(for_filter)
    def backprop_filter_gradient(scope: Scope, inputs: Any, grad: Operand[T]) -> Gradients:
        return {
            "input": input_grad(scope, inputs, grad, inputs.out_backprop),
            "out_backprop": output(scope, inputs, inputs.input, grad),
        }


_register(nn.Conv2D, nn.Conv2DBackpropInput, nn.Conv2DBackpropFilter)
_register(nn.Conv3D, nn.Conv3DBackpropInputV2, nn.Conv3DBackpropFilterV2)
_register(
    nn.DepthwiseConv2dNative,
    nn.DepthwiseConv2dNativeBackpropInput,
    nn.DepthwiseConv2dNativeBackpropFilter,
)

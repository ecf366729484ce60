"""Folds constant scales and offsets into the linear layer before them, as after a batch norm."""

from __future__ import annotations

from typing import Any, NamedTuple

from opwright import Operand, Operation, Scope, is_constant
from opwright.building.tracing import copy_operation
from opwright.shapes import is_known
from opwright_ops import Ops

from opwright_kernels.rewrites.matching import is_wide_float, producer

_LINEAR = ("Conv2D", "Conv3D", "DepthwiseConv2dNative", "MatMul")


class Layer(NamedTuple):
    """A convolution or product with constant weights, and the constant bias after it if any."""

    linear: Operation
    bias: Operand[Any] | None

    def scaled(self, scope: Scope, scale: Operand[Any]) -> Operand[Any]:
        ops, (x, weights) = Ops.create(scope), self.linear.inputs
        assert weights.shape is not None
        shape: Any = [-1]
        if self.linear.type == "DepthwiseConv2dNative" and scale.shape != (1,):
            shape = weights.shape[2:]
        elif self.linear.attrs.get("transpose_b"):
            shape = [-1, 1]
        weights_scaled = ops.math.mul(weights, ops.array.reshape(scale, shape))
        linear = copy_operation(scope, self.linear, [x, weights_scaled])
        return _biased(ops, linear, None if self.bias is None else ops.math.mul(self.bias, scale))

    def shifted(self, scope: Scope, offset: Operand[Any]) -> Operand[Any]:
        ops, channels = Ops.create(scope), _channels(self.linear.outputs[0])
        offset = ops.array.broadcast_to(offset, [channels])
        bias = offset if self.bias is None else ops.math.add_v2(self.bias, offset)
        return _biased(ops, self.linear, bias)


def _biased(ops: Ops, linear: Operation, bias: Operand[Any] | None) -> Operand[Any]:
    return linear.outputs[0] if bias is None else ops.nn.bias_add(linear.outputs[0], bias)


def _channels(x: Operand[Any]) -> Any:
    return x.shape[-1] if x.shape else None


def is_channels_last(op: Operation) -> bool:
    return bool(op.attrs.get("data_format", "C").endswith("C"))


def layer_behind(x: Operand[Any]) -> Layer | None:
    """The layer that gives `x`, if its floats are wide enough to take another rounding."""
    bias = None
    if (op := producer(x, "BiasAdd")) and is_channels_last(op) and is_constant(op.inputs[1]):
        x, bias = op.inputs
    op = producer(x, *_LINEAR)
    if not op or not is_wide_float(x) or not is_channels_last(op):
        return None
    weights = op.inputs[1]
    return Layer(op, bias) if is_constant(weights) and is_known(weights.shape) else None


def is_per_channel(x: Operand[Any], factor: Operand[Any]) -> bool:
    """Whether `factor` has one element, or one for each channel, and leaves the shape of `x`."""
    if not x.shape or not is_known(factor.shape) or len(factor.shape) > len(x.shape):
        return False
    *others, last = factor.shape or (1,)
    return _channels(x) is not None and last in (1, _channels(x)) and set(others) <= {1}

"""Ops that only the optimiser makes. Each does several steps on data that is still in the cache."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np
from opwright import (
    Array,
    Operand,
    Operation,
    OpSet,
    Scope,
    Shape,
    Static,
    create_operation,
    kernel,
    rewrite,
    same_tensor,
    shape_rule,
    sole_producer,
)
from opwright.extend import BaseInputs, copy_operation
from opwright.shapes import element_count
from opwright.spec import ArgDef, AttrDef, ListType, OpDef
from opwright_ops import Ops

from opwright_kernels.common.blocks import blockwise, row_blocks
from opwright_kernels.common.channels import per_channel
from opwright_kernels.nn.activations import relu, relu6
from opwright_kernels.nn.convolution import as_grouped, convolution_shape, convolve
from opwright_kernels.rewrites.matching import (
    is_channels_last,
    is_per_channel,
    is_wide_float,
    producer,
)

FUSIONS = OpSet("opwright_kernels", {})
_T = AttrDef("T", "type")
_WINDOW = (
    AttrDef("strides", ListType("int")),
    AttrDef("padding", "string"),
    AttrDef("explicit_paddings", ListType("int")),
    AttrDef("data_format", "string"),
    AttrDef("dilations", ListType("int")),
)

_X, _Y = ArgDef("x", "T", shape="*s"), ArgDef("y", "T", shape="*s")
_ACTIVATION = AttrDef("activation", "string")

_SWISH = FUSIONS.define(OpDef("Swish", (_X,), (_Y,), (_T,)))
_SCALE_AND_SHIFT = FUSIONS.define(
    OpDef(
        "ScaleAndShift", (_X, ArgDef("scale", "T"), ArgDef("offset", "T")), (_Y,), (_T, _ACTIVATION)
    )
)
_ACTIVATED_CONVOLUTION = FUSIONS.define(
    OpDef(
        "ActivatedConv2D",
        (ArgDef("input", "T"), ArgDef("filter", "T"), ArgDef("bias", "T")),
        (ArgDef("output", "T"),),
        (_T, _ACTIVATION, AttrDef("depthwise", "bool"), *_WINDOW),
    )
)


@kernel(_SWISH)
@blockwise
def _swish(x: Array, *, out: Array | None) -> Any:
    divisor = np.negative(x)
    np.exp(divisor, out=divisor)
    divisor += 1
    return np.divide(x, divisor, out=out)


_ACTIVATIONS: dict[str, Callable[..., Array]] = {"Relu": relu, "Relu6": relu6, "Swish": _swish}


@kernel(_SCALE_AND_SHIFT)
def _scale_and_shift(
    x: Array, scale: Array, offset: Array, *, activation: str, out: Array | None = None
) -> Array:
    # The offset is read only after the product has been written.
    result = np.empty(x.shape, x.dtype) if out is None or out is offset else out
    source, target = x.reshape(-1, scale.size), result.reshape(-1, scale.size)
    for rows in row_blocks(source):
        tile = per_channel(np.multiply, source[rows], scale.ravel(), -1, target[rows])
        per_channel(np.add, tile, offset.ravel(), -1, tile)
        if activation:
            _ACTIVATIONS[activation](tile, out=tile)
    return result


@shape_rule(_ACTIVATED_CONVOLUTION)
def _activated_shape(
    input: Static, filter: Static, bias: Static, *, activation: str, **attrs: Any
) -> Shape:
    return convolution_shape(input, filter, **attrs)


@kernel(_ACTIVATED_CONVOLUTION)
def _activated_convolution(
    input: Array, filter: Array, bias: Array, *, activation: str, depthwise: bool, **attrs: Any
) -> Array:
    def finish(tile: Array) -> None:
        _ACTIVATIONS[activation](per_channel(np.add, tile, bias, -1, tile), out=tile)

    return convolve(input, as_grouped(filter) if depthwise else filter, attrs, finish)


def swish(scope: Scope, x: Operand[Any], gate: Operand[Any]) -> Operand[Any] | None:
    """`x * gate` as one op, if the gate is the sigmoid of `x`."""
    sigmoid = producer(gate, "Sigmoid")
    if sigmoid and same_tensor(sigmoid.inputs[0], x) and is_wide_float(x):
        return create_operation(scope, _SWISH, [x]).outputs[0]
    return None


def scale_and_shift(
    scope: Scope, scaled: Operand[Any], offset: Operand[Any]
) -> Operand[Any] | None:
    """`scaled + offset` as one op, if both that and the step before have a number per channel."""
    product = producer(scaled, "Mul")
    if not product or not is_wide_float(scaled) or len(scaled.shape or ()) < 3:
        return None
    for x, scale in permutations(product.inputs):
        if all(
            is_per_channel(x, v) and element_count(v.shape) not in (0, 1) for v in (scale, offset)
        ):
            inputs = [x, scale, offset]
            return create_operation(scope, _SCALE_AND_SHIFT, inputs, {"activation": ""}).outputs[0]
    return None


@rewrite(_SWISH)
def into_producer(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    """Leave an activation to the op that makes its input."""
    x, activation = inputs.op.inputs[0], {"activation": inputs.op.type}
    step = sole_producer(x)
    if step and step.op_type is _SCALE_AND_SHIFT and not step.attrs["activation"]:
        return create_operation(scope, _SCALE_AND_SHIFT, step.inputs, activation).outputs[0]
    biased = producer(x, "BiasAdd")
    linear = biased and producer(biased.inputs[0], "Conv2D", "DepthwiseConv2dNative")
    if not (biased and linear and is_channels_last(biased) and is_channels_last(linear)):
        return None
    bias, shape = biased.inputs[1], linear.outputs[0].shape
    is_checked = shape and shape[-1] is not None and bias.shape == shape[-1:]
    if not is_checked or not is_wide_float(x):
        return None
    attrs = {attr.name: linear.attrs[attr.name] for attr in _WINDOW}
    attrs |= activation | {"depthwise": linear.type != "Conv2D"}
    return create_operation(scope, _ACTIVATED_CONVOLUTION, [*linear.inputs, bias], attrs).outputs[0]


def pool_before_activation(scope: Scope, pool: Operation) -> Operand[Any] | None:
    """Take a `Relu` or `Relu6` out of the fused op that a max pool reads, to follow the pool."""
    op, nn = sole_producer(pool.inputs[0]), Ops.create(scope).nn
    if not op or op.op_type.op_set is not FUSIONS:
        return None
    activation: Any = {"Relu": nn.relu, "Relu6": nn.relu6}.get(op.attrs.get("activation", ""))
    if activation is None:
        return None
    if op.op_type is _SCALE_AND_SHIFT:
        x = create_operation(scope, _SCALE_AND_SHIFT, op.inputs, {"activation": ""}).outputs[0]
    else:
        linear: Any = nn.depthwise_conv2d_native if op.attrs["depthwise"] else nn.conv2d
        attrs = {attr.name: op.attrs[attr.name] for attr in _WINDOW}
        x = nn.bias_add(linear(*op.inputs[:2], **attrs), op.inputs[2]).as_output()
    result: Operand[Any] = activation(copy_operation(scope, pool, [x]).outputs[0])
    return result

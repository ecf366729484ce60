"""Makes the layers of a network cheaper to run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from opwright import Operand, Scope, is_constant, rewrite
from opwright.building.tracing import copy_operation
from opwright.wrappers import BaseInputs
from opwright_ops import Ops
from opwright_ops.nn import BiasAdd, MaxPool

from opwright_kernels.rewrites.fusions import into_producer
from opwright_kernels.rewrites.layers import layer_behind
from opwright_kernels.rewrites.matching import is_wide_float, producer, small_value

rewrite("Relu", "Relu6")(into_producer)


@rewrite("BiasAdd")
def second_bias(scope: Scope, inputs: BiasAdd.Inputs) -> Operand[Any] | None:
    layer = layer_behind(inputs.value)
    if (
        layer
        and layer.bias is not None
        and inputs.data_format == "NHWC"
        and is_constant(inputs.bias)
    ):
        return layer.shifted(scope, inputs.bias)
    return None


@rewrite("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
def fixed_batch_norm(scope: Scope, inputs: BaseInputs) -> Sequence[Operand[Any]] | None:
    attrs, (x, *statistics) = inputs.op.attrs, inputs.op.inputs
    layer = layer_behind(x)
    if not layer or attrs["is_training"] or not attrs["data_format"].endswith("C"):
        return None
    if x.dtype is not np.float32 or not all(map(is_constant, statistics)):
        return None
    math, (gamma, beta, mean, variance) = Ops.create(scope).math, statistics
    scale = math.mul(gamma, math.rsqrt(math.add_v2(variance, attrs["epsilon"])))
    y = math.add_v2(layer.scaled(scope, scale), math.sub(beta, math.mul(mean, scale)))
    return [y, *inputs.outputs[1:]]


@rewrite("Conv2D", "DepthwiseConv2dNative")
def own_padding(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    """A convolution pads tile by tile, which spares a copy of the whole input."""
    op, (x, weights) = inputs.op, inputs.op.inputs
    pad = producer(x, "Pad")
    widths = small_value(pad.inputs[1]) if pad else None
    if (
        not pad
        or widths is None
        or (op.attrs["padding"], op.attrs["data_format"]) != ("VALID", "NHWC")
    ):
        return None
    if widths.shape != (4, 2) or widths[[0, 3]].any():
        return None
    assert op.op_type.wrapper is not None
    keywords = {name: op.attrs[name] for name in ("strides", "dilations")}
    padded: Operand[Any] = op.op_type.wrapper.create(
        scope,
        pad.inputs[0],
        weights,
        padding="EXPLICIT",
        explicit_paddings=widths.ravel(),
        **keywords,
    )
    return padded


@rewrite("MaxPool")
def pool_first(scope: Scope, inputs: MaxPool.Inputs) -> Operand[Any] | None:
    """A step that keeps each channel's order can come after the pooling, on fewer elements."""
    step = producer(inputs.input, "Relu", "Relu6", "BiasAdd")
    shrinks = max(inputs.strides) > 1 and inputs.ksize[-1] == 1 and inputs.padding != "EXPLICIT"
    if not step or not shrinks or not is_wide_float(inputs.input):
        return None
    if {inputs.data_format, step.attrs.get("data_format", "NHWC")} != {"NHWC"}:
        return None
    pooled = copy_operation(scope, inputs.op, step.inputs[:1])
    return copy_operation(scope, step, [*pooled.outputs, *step.inputs[1:]]).outputs[0]

"""Makes the layers of a network cheaper to run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from opwright import Operand, Scope, constant_value, rewrite
from opwright.extend import BaseInputs, copy_operation
from opwright_ops.nn import MaxPool

from opwright_kernels.rewrites.fusions import into_producer, pool_before_activation
from opwright_kernels.rewrites.layers import BATCH_NORMS, into_layer
from opwright_kernels.rewrites.matching import (
    is_channels_last,
    is_wide_float,
    producer,
    small_value,
)

rewrite("Relu", "Relu6")(into_producer)


@rewrite("BiasAdd")
def bias_add(scope: Scope, inputs: BaseInputs) -> Operand[Any] | None:
    return into_layer(scope, inputs.op)


@rewrite(*BATCH_NORMS)
def fixed_batch_norm(scope: Scope, inputs: BaseInputs) -> Sequence[Operand[Any]] | None:
    y = into_layer(scope, inputs.op)
    return None if y is None else [y, *inputs.outputs[1:]]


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
    if not shrinks or inputs.data_format != "NHWC" or not is_wide_float(inputs.input):
        return None
    if not step:
        return pool_before_activation(scope, inputs.op)
    if not is_channels_last(step):
        return None
    # An infinite bias makes NaN of the opposite infinity, which the pool would drop.
    biases = map(constant_value, step.inputs[1:])
    if not all(bias is not None and np.isfinite(bias).all() for bias in biases):
        return None
    pooled = copy_operation(scope, inputs.op, step.inputs[:1])
    return copy_operation(scope, step, [*pooled.outputs, *step.inputs[1:]]).outputs[0]

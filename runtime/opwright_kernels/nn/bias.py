"""Adding a bias to each channel, and its gradient."""

from __future__ import annotations

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule

from opwright_kernels.common.channels import SMALL, channel_axis, channel_sums, per_channel


@shape_rule("BiasAdd")
def bias_add_shape(value: Static, bias: Static, *, data_format: str) -> Shape:
    channels, length = value.size(channel_axis(data_format)), bias.size(0)
    if value.shape is None or length is None:
        return value.shape
    if channels not in (length, None):
        raise ShapeError(
            f"bias has shape {bias.shape}, but must have shape ({channels},): one element for each "
            f"channel of value, which has shape {value.shape} in {data_format}."
        )
    sizes = list(value.shape)
    sizes[channel_axis(data_format)] = length
    return tuple(sizes)


@kernel("BiasAdd", "BiasAddV1")
def bias_add(
    value: Array, bias: Array, *, data_format: str = "NHWC", out: Array | None = None
) -> Array:
    if value.size < SMALL and data_format == "NHWC":  # two calls less, where calls are the cost
        result: Array = np.add(value, bias, out)
        return result
    return per_channel(np.add, value, bias, channel_axis(data_format), out)


@kernel("BiasAddGrad")
def bias_add_grad(out_backprop: Array, *, data_format: str) -> Array:
    return channel_sums(out_backprop, channel_axis(data_format))

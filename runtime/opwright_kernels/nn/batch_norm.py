"""Batch normalisation and its gradient."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import Sizes, merge

from opwright_kernels.common.channels import channel_axis, channel_sums, per_channel
from opwright_kernels.common.precision import widened
from opwright_kernels.common.sizes import require_shape, sizes_of

Arrays = tuple[Array, ...]


def _checked_shape(x: Static, scale: Static, data_format: str) -> tuple[Sizes, Sizes]:
    """The shape of `x`, and that of a vector with an element for each of its channels."""
    sizes, axis = list(sizes_of(x, len(data_format), "x")), channel_axis(data_format)
    if sizes[axis] is None:
        sizes[axis] = scale.size(0)
    elif scale.size(0) not in (sizes[axis], None):
        raise ShapeError(
            f"scale has shape {scale.shape}, but must have shape ({sizes[axis]},): one element "
            f"for each channel of x, which has shape {x.shape} in {data_format}."
        )
    return tuple(sizes), (sizes[axis],)


@shape_rule("FusedBatchNorm", "FusedBatchNormV2")
def batch_norm_shapes(
    x: Static,
    scale: Static,
    offset: Static,
    mean: Static,
    variance: Static,
    *,
    exponential_avg_factor: float,
    data_format: str,
    is_training: bool,
    **_: Any,
) -> tuple[Shape, ...]:
    shape, vector = _checked_shape(x, scale, data_format)
    if not is_training or exponential_avg_factor != 1:
        require_shape(mean, vector, "mean")
        require_shape(variance, vector, "variance")
    return shape, vector, vector, vector, vector


@shape_rule("FusedBatchNormV3")
def batch_norm_v3_shapes(*inputs: Static, **attrs: Any) -> tuple[Shape, ...]:
    return *batch_norm_shapes(*inputs, **attrs), None


@kernel("FusedBatchNorm", "FusedBatchNormV2")
def batch_norm(
    x: Array,
    scale: Array,
    offset: Array,
    mean: Array,
    variance: Array,
    *,
    epsilon: float,
    exponential_avg_factor: float,
    data_format: str,
    is_training: bool,
) -> Arrays:
    axis, values = channel_axis(data_format), widened(x)
    running = used = widened(mean), widened(variance)
    count = x.size // max(x.shape[axis], 1)
    centre = channel_sums(values, axis) / count if is_training else used[0]
    # The mean goes first: scaled on its own, a large one would leave only its rounding error.
    y = per_channel(np.subtract, values, centre, axis)
    if is_training:
        used = centre, channel_sums(np.square(y), axis) / count
        measured = centre, used[1] * (count / max(count - 1, 1))
        running = _blended(running, measured, exponential_avg_factor)
    per_channel(np.multiply, y, widened(scale) / np.sqrt(used[1] + epsilon), axis, y)
    per_channel(np.add, y, widened(offset), axis, y)
    moments = [moment.astype(scale.dtype, copy=False) for moment in (*running, *used)]
    return y.astype(x.dtype, copy=False), *moments


def _blended(old: Arrays, new: tuple[Array, Array], weight: float) -> tuple[Array, Array]:
    if weight == 1:  # the old moments may be empty
        return new
    return (1 - weight) * old[0] + weight * new[0], (1 - weight) * old[1] + weight * new[1]


@kernel("FusedBatchNormV3")
def batch_norm_v3(*inputs: Array, **attrs: Any) -> Arrays:
    outputs = batch_norm(*inputs, **attrs)
    return *outputs, np.zeros((), outputs[-1].dtype)


@shape_rule("FusedBatchNormGrad", "FusedBatchNormGradV2", "FusedBatchNormGradV3")
def batch_norm_grad_shapes(
    y_backprop: Static, x: Static, scale: Static, *reserved: Static, data_format: str
) -> tuple[Shape, ...]:
    shape, vector = _checked_shape(x, scale, data_format)
    require_shape(y_backprop, shape, "y_backprop")
    return merge(shape, y_backprop.shape), vector, vector, None, None


@kernel("FusedBatchNormGrad", "FusedBatchNormGradV2", "FusedBatchNormGradV3")
def batch_norm_grad(
    y_backprop: Array,
    x: Array,
    scale: Array,
    mean: Array,
    variance: Array,
    *unused: Array,
    epsilon: float,
    data_format: str,
    is_training: bool,
) -> Arrays:
    axis, grad = channel_axis(data_format), widened(y_backprop)
    precision = 1 / np.sqrt(variance + epsilon)
    centred = per_channel(np.subtract, widened(x), mean, axis)
    offset_grad = channel_sums(grad, axis)
    scale_grad = channel_sums(grad * centred, axis)
    if x.size:  # the variance of an empty batch is NaN
        scale_grad *= precision
    if is_training:
        # What only shifts or stretches a whole channel is undone by the normalisation.
        count = x.size // max(x.shape[axis], 1)
        stretch = per_channel(np.multiply, centred, scale_grad * precision / count, axis, centred)
        grad = np.subtract(grad, stretch, out=centred)
        per_channel(np.subtract, grad, offset_grad / count, axis, grad)
    x_grad = per_channel(np.multiply, grad, scale * precision, axis, centred)
    empty = np.empty(0, np.float32)
    return x_grad.astype(x.dtype, copy=False), scale_grad, offset_grad, empty, empty

"""Gradients of batch and response normalisation.

Their gradient ops are restated as composites. The kernels still run; only second derivatives come
from the composites.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, composite, gradient, is_zero
from opwright.extend import wanted_inputs
from opwright_ops import nn
from opwright_ops.array import Reshape, Size
from opwright_ops.math import Maximum, Rsqrt, Sum

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import converted, shape_of


class _Channels:
    """Moves between a batch and vectors with an element for each of its channels."""

    def __init__(self, scope: Scope, data_format: str) -> None:
        self._scope, self._format = scope, data_format

    def spread(self, vector: Operand[T]) -> Operand[T]:
        if self._format.endswith("C"):
            return vector
        return Reshape.create(self._scope, vector, [-1] + [1] * (len(self._format) - 2))

    def sums(self, x: Operand[T]) -> Operand[T]:
        axes = [axis for axis, letter in enumerate(self._format) if letter != "C"]
        return Sum.create(self._scope, x, axes)

    def count(self, x: Operand[T], vector: Operand[T]) -> Operand[T]:
        """How many elements of `x` each channel has."""
        channels = Maximum.create(self._scope, Size.create(self._scope, vector), 1)
        return converted(self._scope, Size.create(self._scope, x) // channels, np.float32)


def _batch_norm_gradient(grad_op: Any, scope: Scope, inputs: Any, *grads: Operand) -> Gradients:
    def single(x: Operand[T]) -> Operand[T]:
        return converted(scope, x, np.float32)

    y_grad, *moment_grads = grads[:5]
    scale, reserved = single(inputs.scale), list(map(single, inputs.outputs[3:]))
    attrs = given_attrs(inputs, "exponential_avg_factor")
    x_grad, scale_grad, offset_grad, *_ = grad_op.create(
        scope, y_grad, inputs.x, scale, *reserved, **attrs
    )
    found = {"x": x_grad, "scale": scale_grad, "offset": offset_grad}
    mean, variance = reserved[:2]
    mean_grad, variance_grad, used_mean_grad, used_variance_grad = map(single, moment_grads)
    if not inputs.is_training and any(wanted_inputs()[3:]):
        precision = Rsqrt.create(scope, variance + inputs.epsilon)
        gain = scale * precision
        found["mean"] = mean_grad + used_mean_grad - offset_grad * gain
        found["variance"] = variance_grad + used_variance_grad - scale_grad * gain * precision / 2
    elif inputs.is_training and not all(map(is_zero, moment_grads)):
        channels, weight = _Channels(scope, inputs.data_format), inputs.exponential_avg_factor
        count = channels.count(inputs.x, scale)
        shift = (mean_grad * weight + used_mean_grad) / count
        unbiased = variance_grad * weight / Maximum.create(scope, count - 1, 1)
        stretch = (unbiased + used_variance_grad / count) * 2
        centred = single(inputs.x) - channels.spread(mean)
        found["x"] = single(x_grad) + channels.spread(shift) + channels.spread(stretch) * centred
        if weight != 1:
            found |= {"mean": mean_grad * (1 - weight), "variance": variance_grad * (1 - weight)}
    return {
        name: converted(scope, grad, getattr(inputs, name).dtype) for name, grad in found.items()
    }


gradient(nn.FusedBatchNorm)(partial(_batch_norm_gradient, nn.FusedBatchNormGrad))
gradient(nn.FusedBatchNormV2)(partial(_batch_norm_gradient, nn.FusedBatchNormGradV2))
gradient(nn.FusedBatchNormV3)(partial(_batch_norm_gradient, nn.FusedBatchNormGradV3))


@composite(nn.FusedBatchNormGrad, nn.FusedBatchNormGradV2, nn.FusedBatchNormGradV3)
def batch_norm_grad(
    scope: Scope,
    y_backprop: Operand[T],
    x: Operand[T],
    scale: Operand[T],
    mean: Operand[T],
    variance: Operand[T],
    *unused: Operand,
    epsilon: float,
    data_format: str,
    is_training: bool,
) -> tuple[Operand[Any], ...]:
    channels, grad = _Channels(scope, data_format), converted(scope, y_backprop, np.float32)
    precision = Rsqrt.create(scope, variance + epsilon)
    normalised = (converted(scope, x, np.float32) - channels.spread(mean)) * channels.spread(
        precision
    )
    scale_grad, offset_grad = channels.sums(grad * normalised), channels.sums(grad)
    if is_training:
        undone = channels.spread(offset_grad) + channels.spread(scale_grad) * normalised
        grad -= undone / channels.count(x, scale)
    x_grad = converted(scope, grad * channels.spread(scale * precision), x.dtype)
    empty = scope.constant(np.empty(0, np.float32))
    return x_grad, scale_grad, offset_grad, empty, empty


@gradient(nn.LRN)
def lrn_gradient(scope: Scope, inputs: nn.LRN.Inputs, grad: Operand) -> Gradients:
    attrs = given_attrs(inputs)
    return {"input": nn.LRNGrad.create(scope, grad, inputs.input, inputs.wrapper, **attrs)}


@composite(nn.LRNGrad)
def lrn_grad(
    scope: Scope,
    grad: Operand[T],
    x: Operand[T],
    y: Operand[T],
    *,
    depth_radius: int,
    bias: float,
    alpha: float,
    beta: float,
) -> Operand[T]:
    dtype = x.dtype
    grad, x, y = (converted(scope, each, np.float32) for each in (grad, x, y))  # as in the kernel
    shape, ones = shape_of(scope, x), np.ones((1, 1, 2 * depth_radius + 1, 1, 1), x.dtype)

    def neighbour_sums(values: Operand[T]) -> Operand[T]:
        sums = nn.Conv3D.create(scope, values[..., None], ones, [1] * 5, "SAME")
        return Reshape.create(scope, sums, shape)

    energy = neighbour_sums(x * x) * alpha + bias
    damping = neighbour_sums(grad * y / energy) * (2 * alpha * beta)
    return converted(scope, grad * energy**-beta - x * damping, dtype)

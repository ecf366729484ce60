"""Local response normalisation and its gradient."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.precision import in_float32
from opwright_kernels.common.windows import Axis
from opwright_kernels.nn.pooling import reduce_along


def _neighbour_sums(x: Array, radius: int) -> Array:
    channels = x.shape[-1]
    radius = min(radius, channels)
    # With zeros between pixels, the window can slide over all of them as one long row.
    spaced = np.zeros((*x.shape[:-1], channels + radius), x.dtype)
    spaced[..., :channels] = x
    axis = Axis(spaced.size, 2 * radius + 1, 1, 1, -radius, spaced.size)
    return reduce_along(np.add, spaced.ravel(), 0, axis, 0).reshape(spaced.shape)[..., :channels]


def _energy(x: Array, depth_radius: int, bias: float, alpha: float) -> Array:
    energy = _neighbour_sums(np.square(x), depth_radius) * alpha
    energy += bias
    return energy


@kernel("LRN")
@in_float32
def lrn(input: Array, *, depth_radius: int, bias: float, alpha: float, beta: float) -> Any:
    divisor = _energy(input, depth_radius, bias, alpha)
    divisor **= beta
    return np.divide(input, divisor, out=divisor)


@kernel("LRNGrad")
@in_float32
def lrn_grad(
    input_grads: Array,
    input_image: Array,
    output_image: Array,
    *,
    depth_radius: int,
    bias: float,
    alpha: float,
    beta: float,
) -> Any:
    energy = _energy(input_image, depth_radius, bias, alpha)
    damping = _neighbour_sums(input_grads * output_image / energy, depth_radius)
    return input_grads / energy**beta - input_image * damping * (2 * alpha * beta)

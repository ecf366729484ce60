"""Activation functions and their gradient ops."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.blocks import blockwise
from opwright_kernels.common.selection import select

SELU_SCALE = 1.0507009873554805
SELU_FLOOR = -1.7580993408473768
"""What Selu tends to for very negative inputs."""

_FEW, _ROW = 4096, 8192


@kernel("Relu")
def relu(features: Array, *, out: Array | None = None) -> Any:
    zeros = _zeros(features.dtype)
    if features.size <= _FEW or not (
        features.flags.c_contiguous and (out is None or out.flags.c_contiguous)
    ):
        return np.maximum(features, zeros[0, ...], out=out)
    # Against a scalar, `maximum` is not vectorised. `clip` is, but it would leave -0.0 as it is.
    result = np.empty(features.shape, features.dtype) if out is None else out
    source, target, rest = features.reshape(-1), result.reshape(-1), features.size % _ROW
    np.maximum(source[:rest], zeros[:rest], out=target[:rest])
    np.maximum(source[rest:].reshape(-1, _ROW), zeros, out=target[rest:].reshape(-1, _ROW))
    return result


@cache
def _zeros(dtype: np.dtype[Any]) -> Array:
    return np.zeros(_ROW, dtype)


@kernel("Relu6")
def relu6(features: Array, *, out: Array | None = None) -> Any:
    if features.dtype.kind == "V":  # `clip` would turn bfloat16 into float32
        return np.minimum(relu(features), features.dtype.type(6), out=out)
    return features.clip(0, 6, out=out)


@kernel("ReluGrad")
@blockwise
def relu_grad(gradients: Array, features: Array, *, out: Array | None) -> Any:
    return np.multiply(gradients, features > 0, out=out)


@kernel("Relu6Grad")
@blockwise
def relu6_grad(gradients: Array, features: Array, *, out: Array | None) -> Any:
    return np.multiply(gradients, (features > 0) & (features < 6), out=out)


@kernel("LeakyRelu")
@blockwise
def leaky_relu(features: Array, *, alpha: float, out: Array | None) -> Any:
    scaled = features * alpha
    if 0 < alpha <= 1:  # for other slopes, the larger of the two is not always the right one
        return np.maximum(features, scaled, out=out)
    return select(features > 0, features, scaled)


@kernel("LeakyReluGrad")
@blockwise
def leaky_relu_grad(gradients: Array, features: Array, *, alpha: float, out: Array | None) -> Any:
    if 0 <= alpha <= 1:
        return np.multiply(gradients, (features > 0).astype(features.dtype).clip(alpha, 1), out=out)
    return select(features > 0, gradients, gradients * alpha)


def _negative_part(x: Array) -> Array:
    return x.clip(-np.inf, 0)


@kernel("Elu")
@blockwise
def elu(features: Array, *, out: Array | None) -> Any:
    return np.add(np.expm1(_negative_part(features)), relu(features), out=out)


@kernel("EluGrad")
@blockwise
def elu_grad(gradients: Array, outputs: Array, *, out: Array | None) -> Any:
    return np.multiply(gradients, _negative_part(outputs) + 1, out=out)


@kernel("Selu")
@blockwise
def selu(features: Array, *, out: Array | None) -> Any:
    curve = np.expm1(_negative_part(features)) * -SELU_FLOOR
    return np.add(curve, relu(features) * SELU_SCALE, out=out)


@kernel("SeluGrad")
@blockwise
def selu_grad(gradients: Array, outputs: Array, *, out: Array | None) -> Any:
    slope = select(outputs >= 0, np.array(SELU_SCALE, outputs.dtype), outputs - SELU_FLOOR)
    return np.multiply(gradients, slope, out=out)


@kernel("Softplus")
@blockwise
def softplus(features: Array, *, out: Array | None) -> Any:
    return np.add(np.log1p(np.exp(-np.abs(features))), relu(features), out=out)


@kernel("SoftplusGrad")
@blockwise
def softplus_grad(gradients: Array, features: Array, *, out: Array | None) -> Any:
    return np.divide(gradients, np.exp(-features) + 1, out=out)


@kernel("Softsign")
@blockwise
def softsign(features: Array, *, out: Array | None) -> Any:
    return np.divide(features, np.abs(features) + 1, out=out)


@kernel("SoftsignGrad")
@blockwise
def softsign_grad(gradients: Array, features: Array, *, out: Array | None) -> Any:
    root = np.abs(features) + 1  # its square may overflow
    return np.divide(gradients / root, root, out=out)

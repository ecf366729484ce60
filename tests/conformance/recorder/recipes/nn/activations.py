"""Activations."""

from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    WIDE_FLOATS,
    Arguments,
    Rand,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import ALL_FLOATS, REALS


def _features(r: Rand, dtypes: tuple[Any, ...]) -> np.ndarray:
    """Ordinary, large, tiny and empty inputs. Only dtypes without a gradient land on the kinks."""
    dtype = r.cycle(dtypes)
    if dtype not in WIDE_FLOATS and r.flag():
        return np.array([-7, -1, 0, 1, 5, 6, 7][2 * (dtype is np.uint8) :]).astype(dtype)
    reach = {0: 200, 2: 1000, 7: 1e-3}.get(r.index) if dtype in WIDE_FLOATS else None
    if r.index == 5:
        return r.array([], dtype)
    x = r.array([0, 3] if r.index == 8 else [*r.shape(0, 2), 8], dtype, -(reach or 8), reach or 8)
    if reach:
        x.flat[0] = reach
    return x


@recipe("Relu Relu6", group="nn", count=16)
def _relu(r: Rand) -> Arguments:
    return {"features": _features(r, (*REALS, np.int64))}


@recipe("Elu Selu Softplus Softsign", group="nn")
def _smooth(r: Rand) -> Arguments:
    return {"features": _features(r, ALL_FLOATS)}


def _slope(r: Rand) -> Arguments:
    """The default, 0.2, is not exact in float32, so float64 cases always name a slope."""
    choices = [{"alpha": 0.125}, {"alpha": 0.0}, {"alpha": 2.0}, {"alpha": -0.5}]
    return r.pick(choices) if r.cycle(ALL_FLOATS) is np.float64 or r.index % 2 else {}


@recipe("LeakyRelu", group="nn", count=16)
def _leaky_relu(r: Rand) -> Arguments:
    return _smooth(r) | _slope(r)


@recipe("ReluGrad Relu6Grad SoftplusGrad SoftsignGrad", group="nn")
def _activation_grad(r: Rand) -> Arguments:
    x = _features(r, ALL_FLOATS)
    return {"gradients": r.array(x.shape, x.dtype), "features": x}


@recipe("LeakyReluGrad", group="nn", count=16)
def _leaky_relu_grad(r: Rand) -> Arguments:
    return _activation_grad(r) | _slope(r)


@recipe("EluGrad SeluGrad", group="nn")
def _exponential_grad(r: Rand) -> Arguments:
    shape, dtype = r.shape(1, 3, low=2), r.cycle(ALL_FLOATS)
    return {"gradients": r.array(shape, dtype), "outputs": r.array(shape, dtype, -0.9, 1)}


@refusal("ReluGrad Relu6Grad SoftplusGrad SoftsignGrad LeakyReluGrad")
def _gradients_would_broadcast(r: Rand) -> Arguments:
    return {"gradients": r.array([3], np.float64), "features": r.array([2, 3], np.float64)}


@refusal("EluGrad SeluGrad")
def _outputs_would_broadcast(r: Rand) -> Arguments:
    return {"gradients": r.array([3], np.float64), "outputs": r.array([2, 3], np.float64)}


@refusal("Elu Selu Softplus Softsign")
def _integer_features(r: Rand) -> Arguments:
    return {"features": r.array([3], np.int32)}

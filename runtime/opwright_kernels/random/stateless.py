"""Random ops whose result follows from their inputs."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, Static, kernel, shape_rule

from opwright_kernels.random import distributions
from opwright_kernels.random.distributions import Distribution
from opwright_kernels.random.philox import Philox

PHILOX, AUTO_SELECT = 1, 3

_DISTRIBUTIONS: dict[str, Distribution] = {
    "StatelessRandomUniform": distributions.uniform,
    "StatelessRandomNormal": distributions.normal,
    "StatelessTruncatedNormal": distributions.truncated_normal,
}


def sample(distribution: Distribution, stream: Philox, shape: Array, dtype: DType) -> Array:
    sizes = shape.tolist()
    return distribution(stream, math.prod(sizes), np.dtype(dtype)).reshape(sizes)


@shape_rule(*_DISTRIBUTIONS, "StatelessRandomUniformInt")
@shape_rule(*(f"{name}V2" for name in _DISTRIBUTIONS))
@shape_rule("StatelessRandomUniformIntV2", "StatelessRandomUniformFullIntV2")
def requested_shape(shape: Static, *others: Static) -> Shape:
    return shape.as_shape()


def _seeded(distribution: Distribution, shape: Array, seed: Array, *, dtype: DType) -> Array:
    return sample(distribution, Philox.from_seed(*seed.tolist()), shape, dtype)


def keyed_stream(key: Array, counter: Array, alg: Array) -> Philox:
    if int(alg) not in (PHILOX, AUTO_SELECT):
        raise ArgumentError(f"alg is {alg}; allowed are {PHILOX} (Philox) and {AUTO_SELECT} (any).")
    return Philox(int(key[0]), int(counter[0]) | int(counter[1]) << 64)


def _keyed(
    distribution: Distribution,
    shape: Array,
    key: Array,
    counter: Array,
    alg: Array,
    *,
    dtype: DType,
) -> Array:
    return sample(distribution, keyed_stream(key, counter, alg), shape, dtype)


for _name, _distribution in _DISTRIBUTIONS.items():
    kernel(_name)(partial(_seeded, _distribution))
    kernel(f"{_name}V2")(partial(_keyed, _distribution))


@kernel("StatelessRandomUniformInt")
def uniform_int(shape: Array, seed: Array, minval: Array, maxval: Array) -> Array:
    stream, sizes = Philox.from_seed(*seed.tolist()), shape.tolist()
    return distributions.uniform_integers(stream, math.prod(sizes), minval, maxval).reshape(sizes)


@kernel("StatelessRandomUniformIntV2")
def keyed_int(shape: Array, key: Array, counter: Array, alg: Array, *bounds: Array) -> Array:
    stream, sizes = keyed_stream(key, counter, alg), shape.tolist()
    return distributions.uniform_integers(stream, math.prod(sizes), *bounds).reshape(sizes)


@kernel("StatelessRandomUniformFullIntV2")
def keyed_bits(shape: Array, key: Array, counter: Array, alg: Array, *, dtype: DType) -> Array:
    return _keyed(distributions.random_bits, shape, key, counter, alg, dtype=dtype).view(dtype)


@kernel("StatelessMultinomial")
def multinomial(logits: Array, num_samples: Array, seed: Array, *, output_dtype: DType) -> Array:
    drawn = distributions.classes(Philox.from_seed(*seed.tolist()), logits, int(num_samples))
    return drawn.astype(output_dtype, copy=False)


@kernel("StatelessRandomGetKeyCounter")
def key_and_counter(seed: Array) -> tuple[Array, Array]:
    key, counter = Philox.from_seed(*seed.tolist())
    return np.array([key], np.uint64), np.array([counter % 2**64, counter >> 64], np.uint64)

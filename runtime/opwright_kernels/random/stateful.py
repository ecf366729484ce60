"""Random ops that give new values on each run. With seeds, their streams are TensorFlow's."""

from __future__ import annotations

import math
import os
from collections import OrderedDict
from functools import partial

import numpy as np
from opwright import Array, Context, DType, Shape, Static, kernel, shape_rule

from opwright_kernels.random import distributions
from opwright_kernels.random.distributions import RESERVED_WORDS, Distribution
from opwright_kernels.random.philox import WORDS_PER_BLOCK, Philox
from opwright_kernels.random.stateless import requested_shape, sample
from opwright_kernels.state.cell import LOCK

_DISTRIBUTIONS: dict[str, Distribution] = {
    "RandomUniform": distributions.uniform,
    "RandomStandardNormal": distributions.normal,
    "TruncatedNormal": distributions.truncated_normal,
}
_EAGER_STREAMS = 1024
"""Eager calls can bring new seeds without end, so only those used last keep their place."""


def _stream(context: Context, kind: object, seed: int, seed2: int, blocks: int) -> Philox:
    """The start of `blocks` unused blocks. Eager ops have no names, so `kind` tells them apart."""
    places: OrderedDict[object, Philox] = context.resource((Philox, context.op_name), OrderedDict)
    key = kind, seed, seed2
    with LOCK:
        start = places.get(key) or _seeded(seed, seed2)
        places[key] = start.skip(blocks)
        places.move_to_end(key)
        while len(places) > _EAGER_STREAMS:
            places.popitem(last=False)
    return start


def _seeded(seed: int, seed2: int) -> Philox:
    if not (seed or seed2):
        seed, seed2 = divmod(int.from_bytes(os.urandom(16)), 2**64)
    return Philox(seed % 2**64, seed2 % 2**64 << 64)


def _draw(
    distribution: Distribution,
    shape: Array,
    *,
    seed: int,
    seed2: int,
    dtype: DType,
    context: Context,
) -> Array:
    blocks = math.prod(shape.tolist()) * RESERVED_WORDS
    stream = _stream(context, (distribution, dtype), seed, seed2, blocks)
    return sample(distribution, stream, shape, dtype)


shape_rule(*_DISTRIBUTIONS, "RandomUniformInt")(requested_shape)
for _name, _distribution in _DISTRIBUTIONS.items():
    kernel(_name)(partial(_draw, _distribution))


@kernel("RandomUniformInt")
def uniform_int(
    shape: Array, minval: Array, maxval: Array, *, seed: int, seed2: int, context: Context
) -> Array:
    sizes = shape.tolist()
    count = math.prod(sizes)
    if not count:
        return np.empty(sizes, minval.dtype)
    stream = _stream(context, (uniform_int, minval.dtype), seed, seed2, count * RESERVED_WORDS)
    return distributions.uniform_integers(stream, count, minval, maxval).reshape(sizes)


@kernel("RandomShuffle")
def shuffle(value: Array, *, seed: int, seed2: int, context: Context) -> Array:
    if value.size < 2 or len(value) < 2:
        return value
    count = len(value)
    blocks = -(-(count - 1) // WORDS_PER_BLOCK)
    words = _stream(context, (shuffle, value.dtype), seed, seed2, blocks).words(count)
    partners = np.arange(count) + words % np.arange(count, 0, -1, dtype=np.uint32)
    return value.take(_swapped(partners), axis=0)


def _swapped(partners: Array) -> Array:
    """`range(n)` after swapping each place `i` in turn with `partners[i]`, without that loop."""
    count = len(partners)
    bits = count.bit_length()
    pairs = np.sort(partners << bits | np.arange(count))
    places, steps = pairs >> bits, pairs & (1 << bits) - 1
    is_repeat = places[1:] == places[:-1]
    # A step moves away what the last step that chose its place had moved there, and so on back.
    moved = np.arange(count)
    moved[places] = steps
    chained = np.flatnonzero(moved[moved] != moved)
    while len(chained):
        origins = moved[chained] = moved[moved[chained]]
        chained = chained[moved[origins] != origins]
    places[1:] = np.where(is_repeat, moved[steps[:-1]], places[1:])
    order = np.empty_like(places)
    order[steps] = places
    return order


@shape_rule("Multinomial", "StatelessMultinomial")
def _multinomial_shape(logits: Static, num_samples: Static, *_: Static) -> Shape:
    return logits.size(0), None if num_samples.value is None else int(num_samples.value)


@kernel("Multinomial")
def multinomial(
    logits: Array,
    num_samples: Array,
    *,
    seed: int,
    seed2: int,
    output_dtype: DType,
    context: Context,
) -> Array:
    batch, count = len(logits), int(num_samples)
    reserved = -(-count // WORDS_PER_BLOCK) * WORDS_PER_BLOCK * 2  # a target takes two words
    stream = _stream(
        context, (multinomial, logits.dtype), seed, seed2, batch * reserved * RESERVED_WORDS
    )
    return distributions.classes(stream, logits, count).astype(output_dtype, copy=False)

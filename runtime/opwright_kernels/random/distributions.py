"""Turns a stream's words into samples. Each function gives a vector of `count` values."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from opwright import ArgumentError, Array

from opwright_kernels.common.precision import is_narrow, working_dtype
from opwright_kernels.random.philox import WORDS_PER_BLOCK, Philox

Distribution: TypeAlias = Callable[[Philox, int, np.dtype[Any]], Array]

RESERVED_WORDS = 256
"""How much of the stream is set aside for each sample that may have to be drawn again."""
TRUNCATION = 2


def _words_each(dtype: np.dtype[Any]) -> int:
    return max(dtype.itemsize // 4, 1)


def _fractions(words: Array, dtype: np.dtype[Any]) -> Array:
    """Values in [0, 1), whose bits after the point are the words' low ones. It reuses `words`."""
    if dtype == np.float64:
        bits = words[0::2].astype(np.uint64) << 32
        bits |= words[1::2]
        bits &= 2**52 - 1
        return np.asarray(bits.view(np.int64) * 2.0**-52)
    digits = (10 if dtype == np.float16 else 7) if is_narrow(dtype) else 23
    words &= 2**digits - 1
    values = words.view(np.int32).astype(np.float32)
    values *= 2.0**-digits
    return values.astype(dtype, copy=False)


def _box_muller(fractions: Array) -> Array:
    """Replace each pair of uniform values with two normal ones."""
    radius = np.maximum(fractions[0::2], 1e-7)
    np.log(radius, out=radius)
    radius *= -2
    np.sqrt(radius, out=radius)
    angle = fractions[1::2] * (2 * math.pi)
    np.multiply(np.sin(angle), radius, out=fractions[0::2])
    np.multiply(np.cos(angle, out=angle), radius, out=fractions[1::2])
    return fractions


def uniform(stream: Philox, count: int, dtype: np.dtype[Any]) -> Array:
    return _fractions(stream.words(count * _words_each(dtype)), dtype)


def normal(stream: Philox, count: int, dtype: np.dtype[Any]) -> Array:
    values = _box_muller(uniform(stream, count + count % 2, working_dtype(dtype)))
    return values[:count].astype(dtype, copy=False)


def truncated_normal(stream: Philox, count: int, dtype: np.dtype[Any]) -> Array:
    """Samples come in groups of one block's worth, each from its own stretch of the stream."""
    wide, width = working_dtype(dtype), WORDS_PER_BLOCK // _words_each(dtype)
    stretch = width * RESERVED_WORDS // WORDS_PER_BLOCK

    def draw(groups: Array, attempt: int) -> Array:
        words = stream.blocks((groups * stretch + attempt).astype(np.uint64))
        return _box_muller(_fractions(words.reshape(-1), wide)).reshape(-1, width)

    groups = np.arange(-(-count // width))
    result = candidates = draw(groups, 0)
    while True:
        inside = abs(candidates) < TRUNCATION
        ranks = inside.cumsum(axis=1, dtype=np.int8)
        full = ranks[:, -1] >= width
        if candidates is not result:
            chosen = inside & (ranks <= width) & full[:, None]
            result[groups[full]] = candidates[chosen].reshape(-1, width)
        groups, candidates = groups[~full], candidates[~full]
        if not len(groups):
            return result.reshape(-1)[:count].astype(dtype, copy=False)
        candidates = np.hstack([candidates, draw(groups, candidates.shape[1] // width)])


def random_bits(stream: Philox, count: int, dtype: np.dtype[Any]) -> Array:
    """Unsigned integers as wide as `dtype`."""
    words = stream.words(count * _words_each(dtype))
    return words if dtype.itemsize == 4 else words[0::2] | words[1::2].astype(np.uint64) << 32


def uniform_integers(stream: Philox, count: int, low: Array, high: Array) -> Array:
    """Integers of the dtype of `low`, from it up to but not including `high`."""
    if not count:
        return np.empty(0, low.dtype)  # the range may be empty too
    if low >= high:
        raise ArgumentError(f"minval is {low}, but must be less than maxval, which is {high}.")
    bits = random_bits(stream, count, low.dtype)
    span = int(high) - int(low)
    bits -= bits // span * span  # NumPy divides by a constant far faster than it takes remainders
    return np.asarray(bits.view(low.dtype) + low)


def classes(stream: Philox, logits: Array, count: int) -> Array:
    """`count` classes for each row of log-probabilities."""
    batch, width = logits.shape
    sums = logits.astype(np.float64, order="C")
    sums[~np.isfinite(sums)] = -np.inf
    largest = sums.max(axis=1, keepdims=True)
    if np.isinf(largest).any():
        raise ArgumentError(f"row {largest.argmin()} of logits has no finite value to draw from.")
    sums -= largest
    np.cumsum(np.exp(sums, out=sums), axis=1, out=sums)
    targets = uniform(stream, batch * count, sums.dtype).reshape(batch, count)
    targets *= sums[:, -1:]
    # One binary search over all rows, for how many of a row's sums are at most the target.
    starts = np.arange(batch)[:, None] * width
    found = np.broadcast_to(starts, targets.shape).copy()
    while width > 1:
        half = width // 2
        found += half * (sums.take(found + (half - 1)) <= targets)
        width -= half
    return np.asarray(found - starts)

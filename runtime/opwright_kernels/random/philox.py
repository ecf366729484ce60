"""The Philox 4x32-10 generator of Salmon, Moraes, Dror and Shaw (2011), on whole arrays.

It maps a key and a counter to a block of four random 32-bit words, so any part of a stream can be
computed without the parts before it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from opwright import Array

WORDS_PER_BLOCK = 4

_LOW = 2**32 - 1
_CHUNK = 1 << 13
"""How many blocks go through the rounds together, which keeps them in the processor's cache."""
_FEW_BLOCKS = 8
"""Up to this many blocks, Python's integers are faster than arrays."""


def _scramble(key: int, low: Any, high: Any) -> tuple[Any, Any, Any, Any]:
    """The block for the two halves of a counter, which are integers or uint64 arrays.

    Each word is the low 32 bits of its value. In the second and fourth, the rest is left over.
    """
    a, b, c, d = low & _LOW, low >> 32, high & _LOW, high >> 32
    first_key, second_key = key, key >> 32
    for _ in range(10):
        a *= 0xD2511F53
        c *= 0xCD9E8D57
        b ^= c >> 32
        d ^= a >> 32
        b ^= first_key & _LOW
        d ^= second_key & _LOW
        b &= _LOW
        d &= _LOW
        a, b, c, d = b, c, d, a
        first_key += 0x9E3779B9
        second_key += 0xBB67AE85
    return a, b, c, d


class Philox(NamedTuple):
    """A place in a stream of random words: a 64-bit key and a 128-bit counter."""

    key: int
    counter: int

    @classmethod
    def from_seed(cls, first: int, second: int) -> Philox:
        """The stream of the stateless ops. Scrambling makes close seeds unrelated."""
        words = _scramble(0x02461E29_3EC8F720, first % 2**64, second % 2**64)
        a, b, c, d = (word & _LOW for word in words)
        return cls(a | b << 32, (c | d << 32) << 64)

    def skip(self, blocks: int) -> Philox:
        return Philox(self.key, (self.counter + blocks) % 2**128)

    def words(self, count: int) -> Array:
        """The next `count` words, as a new uint32 vector."""
        blocks = -(-count // WORDS_PER_BLOCK)
        return self.blocks(np.arange(blocks, dtype=np.uint64)).reshape(-1)[:count]

    def blocks(self, offsets: Array) -> Array:
        """A row of four words for each block, given its uint64 distance from here."""
        if len(offsets) <= _FEW_BLOCKS:
            halves = (divmod(self.skip(offset).counter, 2**64) for offset in offsets.tolist())
            words = [word & _LOW for high, low in halves for word in _scramble(self.key, low, high)]
            return np.array(words, np.uint32).reshape(-1, WORDS_PER_BLOCK)
        high, low = map(np.uint64, divmod(self.counter, 2**64))
        result = np.empty((len(offsets), WORDS_PER_BLOCK), np.uint32)
        for start in range(0, len(offsets), _CHUNK):
            lows = offsets[start : start + _CHUNK] + low
            for word, values in enumerate(_scramble(self.key, lows, high + (lows < low))):
                result[start : start + _CHUNK, word] = values
        return result

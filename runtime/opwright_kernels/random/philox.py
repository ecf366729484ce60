"""The Philox 4x32-10 generator of Salmon, Moraes, Dror and Shaw (2011), on whole arrays.

It maps a key and a counter to a block of four random 32-bit words, so any part of a stream can be
computed without the parts before it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from opwright import Array

WORDS_PER_BLOCK = 4

_MULTIPLIERS = np.array([[0xD2511F53], [0xCD9E8D57]], np.uint64)
_KEY_STEPS = np.arange(10, dtype=np.uint64)[:, None] * np.array([0x9E3779B9, 0xBB67AE85], np.uint64)
_LOW, _HALF = np.uint64(2**32 - 1), np.uint64(32)
_CHUNK = 1 << 13
"""How many blocks go through the rounds together, which keeps them in the processor's cache."""


class Philox(NamedTuple):
    """A place in a stream of random words: a 64-bit key and a 128-bit counter."""

    key: int
    counter: int

    @classmethod
    def from_seed(cls, first: int, second: int) -> Philox:
        """The stream of the stateless ops. Scrambling makes close seeds unrelated."""
        mixer = cls(0x02461E29_3EC8F720, first % 2**64 | second % 2**64 << 64)
        a, b, c, d = mixer.words(WORDS_PER_BLOCK).tolist()
        return cls(a | b << 32, (c | d << 32) << 64)

    def skip(self, blocks: int) -> Philox:
        return Philox(self.key, (self.counter + blocks) % 2**128)

    def words(self, count: int) -> Array:
        """The next `count` words, as a new uint32 vector."""
        blocks = -(-count // WORDS_PER_BLOCK)
        return self.blocks(np.arange(blocks, dtype=np.uint64)).reshape(-1)[:count]

    def blocks(self, offsets: Array) -> Array:
        """A row of four words for each block, given its uint64 distance from here."""
        key = np.array([self.key % 2**32, self.key >> 32], np.uint64)
        round_keys = (key + _KEY_STEPS)[:, :, None]
        high, low = map(np.uint64, divmod(self.counter, 2**64))
        result = np.empty((len(offsets), WORDS_PER_BLOCK), np.uint32)
        for start in range(0, len(offsets), _CHUNK):
            counters = offsets[start : start + _CHUNK] + low
            counters = np.stack([counters, high + (counters < low)])
            # Words 0 and 2, and words 1 and 3. Above their 32 bits, the latter hold leftovers.
            even, odd = counters & _LOW, counters >> _HALF
            for round_key in round_keys:
                even *= _MULTIPLIERS
                product = even[::-1]
                odd ^= round_key
                odd ^= product >> _HALF
                odd &= _LOW
                even, odd = odd, product
            for word, values in enumerate([even[0], odd[0], even[1], odd[1]]):
                result[start : start + _CHUNK, word] = values
        return result

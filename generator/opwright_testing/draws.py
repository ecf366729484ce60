"""Small random numbers, shapes and arrays, which know nothing of any op."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from opwright import Array, DType, OpwrightError
from opwright.dtypes import dtype_kind, dtype_name
from opwright_gen.axes import Sizes

V = TypeVar("V")
ShapeKind: TypeAlias = Literal["ordinary", "scalar", "empty", "large"]

_WORDS = (b"a", b"", b"12", b"Two words", b"a,b", "\N{GREEK SMALL LETTER PI}".encode())
_SHRINKABLE = 64
"""The elements of a bigger array come from one draw, which is much faster."""


class CannotSample(OpwrightError):
    """The definition does not say enough to make up a call."""


class Draws:
    """Everything comes from `integer`, and is simplest at its low end, so that it can shrink."""

    def __init__(self, random: Random, shapes: ShapeKind) -> None:
        self._random, self._shapes = random, shapes

    def integer(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self._random.randint(0, max(0, high - low))

    def choice(self, options: Sequence[V]) -> V:
        """One of the options. List the simplest first."""
        return options[self.integer(0, len(options) - 1)]

    def permutation(self, count: int) -> list[int]:
        """The integers below `count`, in any order."""
        rest = list(range(count))
        return [rest.pop(self.integer(0, len(rest) - 1)) for _ in range(count)]

    def size(self, low: int = 0) -> int:
        """A small size of at least `low`. It is 0 only in the cases that try empty tensors."""
        if low == 0 and self._shapes == "empty" and self.integer(0, 1):
            return 0
        least = max(low, 4 if self._shapes == "large" else 1)
        return self.integer(least, least + (4 if self._shapes == "large" else 2))

    def shape(self, min_rank: int = 0, max_rank: int = 4, min_size: int = 0) -> Sizes:
        """A small shape."""
        rank = min_rank + (self._shapes != "scalar") * self.choice([1, 2, 1, 0, 2, 3])
        return tuple(self.size(min_size) for _ in range(min(rank, max(min_rank, max_rank))))

    def values(
        self,
        dtype: DType,
        shape: Sequence[int],
        low: float | None = None,
        high: float | None = None,
    ) -> Array:
        """An array of any dtype and shape. Its numbers are from `low` to `high`, both included."""
        kind, count = dtype_kind(dtype), math.prod(shape)
        items: list[Any]
        if kind == "opaque":
            raise CannotSample(f"a {dtype_name(dtype)} cannot be made up.")
        if kind == "string":
            items = [_WORDS[index] for index in self._many(count, 0, len(_WORDS) - 1)]
        elif kind == "bool":
            items = self._many(count, 0, 1)
        elif kind == "int":
            items = self._integers(count, low, high, "uint" in dtype_name(dtype))
        else:
            items = self._floats(count, low, high)
            if kind == "complex":
                items = list(map(complex, items, self._floats(count, low, high)))
        return np.array(items, dtype).reshape(shape)

    def _many(self, count: int, low: int, high: int) -> list[int]:
        if count <= _SHRINKABLE:
            return [self.integer(low, high) for _ in range(count)]
        return Random(self.integer(0, 1 << 16)).choices(range(low, high + 1), k=count)

    def _integers(
        self, count: int, low: float | None, high: float | None, unsigned: bool
    ) -> list[int]:
        usual = self.choice([(1, 1), (0, 2), (1, 3), (0, 0), (-1, 1), (0, 1), (-3, 3)])
        first = math.ceil(usual[0] if low is None else low)
        first = max(first, 0) if unsigned else first
        last = math.floor(max(first, usual[1]) if high is None else high)
        last = max(last, 0) if unsigned else last
        return self._many(count, min(first, last), last)

    def _floats(self, count: int, low: float | None, high: float | None) -> list[float]:
        # Whole tensors keep to one range, so that some fall inside the domain of any function.
        usual = self.choice([(1.0, 3.0), (-3.0, 3.0), (0.05, 0.95), (-3.0, 3.0)])
        if low is None:
            low = usual[0] if high is None else high - 3
        if high is None:
            high = usual[1] if low == usual[0] else low + 3
        # Rounded, so that a printed call is short.
        places = 4 - math.floor(math.log10(high - low)) if high > low else 17
        steps = self._many(count, 0, 200)
        return [round(low + (high - low) * step / 200, places) for step in steps]

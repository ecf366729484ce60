"""Random numbers, shapes and arrays, which know nothing of any op."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from opwright import Array, DType, OpwrightError
from opwright.dtypes import dtype_kind, dtype_name
from opwright_gen.axes import Sizes

from opwright_testing.numbers import is_inexact, widened
from opwright_testing.values import SPECIAL_COUNT, ValueKind, hard_values

V = TypeVar("V")
ShapeKind: TypeAlias = Literal["ordinary", "scalar", "empty", "large", "flat", "deep"]

_WORDS = (b"a", b"", b"12", b"Two words", b"a,b", "\N{GREEK SMALL LETTER PI}".encode())
_SHRINKABLE = 64
"""The elements of a bigger array come from one draw, which is much faster."""
_MOST_ELEMENTS = 150_000


class Style(NamedTuple):
    """What the tensors of a call are like."""

    shapes: ShapeKind = "ordinary"
    values: ValueKind = "ordinary"
    turn: int | None = None
    """Which values of that kind. With `None`, that is drawn too."""
    long: Mapping[int, int] = {}
    """Sizes that take the place of small ones, by the order in which sizes are drawn."""

    @property
    def is_hard(self) -> bool:
        return self.values != "ordinary" or self.shapes == "deep" or bool(self.long)


class Unsuitable(Exception):
    """These draws make no call that could be run, though others may."""


class CannotSample(OpwrightError):
    """The definition does not say enough to make up a call."""


class Draws:
    """Everything comes from `integer`, and is simplest at its low end, so that it can shrink."""

    def __init__(self, random: Random, style: Style, *, has_hard_floats: bool = True) -> None:
        self._random, self._style, self._shapes = random, style, style.shapes
        self._has_hard_floats = has_hard_floats
        self.sizes_drawn = 0
        self._hard_arrays = 0
        self._turn = style.turn or 0
        if style.turn is None and style.values != "ordinary":
            self._turn = self.integer(0, SPECIAL_COUNT**2)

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
        """A size of at least `low`. It is small, but for the cases that try empty or long axes."""
        self.sizes_drawn += 1
        if long := self._style.long.get(self.sizes_drawn - 1):
            return max(low, long)
        if low == 0 and self._shapes == "empty" and self.integer(0, 1):
            return 0
        least, spread = {"large": (4, 4), "deep": (2, 1)}.get(self._shapes, (1, 2))
        return max(low, least) + self.integer(0, spread)

    def shape(self, min_rank: int = 0, max_rank: int = 4, min_size: int = 0) -> Sizes:
        """A shape of such sizes."""
        more = {"scalar": [0], "flat": [1], "deep": [3, 4, 5]}.get(self._shapes, [1, 2, 1, 0, 2, 3])
        rank = min(min_rank + self.choice(more), max(min_rank, max_rank))
        return tuple(self.size(min_size) for _ in range(rank))

    def values(
        self,
        dtype: DType,
        shape: Sequence[int],
        low: float | None = None,
        high: float | None = None,
    ) -> Array:
        """An array of any dtype and shape. Its numbers are from `low` to `high`, both included."""
        return self._values(dtype, shape, low, high, self._has_hard_floats and is_inexact(dtype))

    def _values(
        self, dtype: DType, shape: Sequence[int], low: float | None, high: float | None, hard: bool
    ) -> Array:
        if self._style.is_hard and math.prod(shape) > _MOST_ELEMENTS:
            raise Unsuitable("a tensor would be too large.")
        ordinary = self._ordinary(dtype, shape, low, high)
        is_number = dtype_kind(dtype) in ("int", "float", "complex")
        if not (hard and is_number) or self._style.values == "ordinary":
            return ordinary
        seed = self.integer(0, 1 << 16)
        values = hard_values(self._style.values, ordinary, self._turn, self._hard_arrays, seed)
        self._hard_arrays += 1
        if low is None and high is None:
            return values
        parts = np.stack([widened(values).real, widened(values).imag])[
            : 1 + np.iscomplexobj(values)
        ]
        fits = np.isfinite(parts) & (low is None or parts >= low) & (high is None or parts <= high)
        return np.where(fits.all(0), values, ordinary)

    def _ordinary(
        self, dtype: DType, shape: Sequence[int], low: float | None, high: float | None
    ) -> Array:
        kind, count = dtype_kind(dtype), math.prod(shape)
        items: Any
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
                items = items + 1j * self._floats(count, low, high)
        return np.array(items, dtype).reshape(shape)

    def _many(self, count: int, low: int, high: int) -> list[int]:
        if count <= _SHRINKABLE:
            return [self.integer(low, high) for _ in range(count)]
        random = np.random.default_rng(self.integer(0, 1 << 16))
        steps = random.integers(0, high - low, count, np.uint64, endpoint=True)
        return [low + step for step in steps.tolist()]

    def _integers(
        self, count: int, low: float | None, high: float | None, unsigned: bool
    ) -> list[int]:
        usual = self.choice([(1, 1), (0, 2), (1, 3), (0, 0), (-1, 1), (0, 1), (-3, 3)])
        first = math.ceil(usual[0] if low is None else low)
        first = max(first, 0) if unsigned else first
        last = math.floor(max(first, usual[1]) if high is None else high)
        last = max(last, 0) if unsigned else last
        return self._many(count, min(first, last), last)

    def _floats(self, count: int, low: float | None, high: float | None) -> Array:
        # Whole tensors keep to one range, so that some fall inside the domain of any function.
        usual = self.choice([(1.0, 3.0), (-3.0, 3.0), (0.05, 0.95), (-3.0, 3.0)])
        if low is None:
            low = usual[0] if high is None else high - 3
        if high is None:
            high = usual[1] if low == usual[0] else low + 3
        # Rounded, so that a printed call is short.
        places = 4 - math.floor(math.log10(high - low)) if high > low else 17
        steps = np.array(self._many(count, 0, 200))
        return np.asarray(np.round(low + (high - low) * steps / 200, places))

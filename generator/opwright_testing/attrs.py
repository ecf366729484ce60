"""Makes up the values of attrs."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from opwright.spec import UNSET, AttrDef, AttrType, ListType, StructLiteral, StructType
from opwright_gen.axes import Sizes

from opwright_testing.draws import CannotSample, Draws
from opwright_testing.recipes import LEFT_OUT, dtype_choices, float_choices


def default_of(attr: AttrDef) -> Any:
    """What an attr or field is when it is left out."""
    return None if attr.default is UNSET else attr.default


class AttrDraws:
    """A dtype is given by its name, and a struct as a `StructLiteral`."""

    def __init__(self, draws: Draws, usual_shape: Callable[[], Sizes]) -> None:
        self._draws, self._usual_shape = draws, usual_shape

    def attr(self, attr: AttrDef, *, is_inferred: bool = False) -> Any:
        """A value for an attr or field, or `LEFT_OUT`."""
        if not is_inferred and not attr.required:
            is_opaque = attr.kind in ("string", "tensor", "func") and not attr.choices
            if is_opaque or not self._draws.integer(0, 1):
                return LEFT_OUT
        return self.value(attr, is_inferred=is_inferred)

    def value(self, attr: AttrDef, *, is_inferred: bool = False) -> Any:
        if not isinstance(attr.type, ListType):
            return self._element(attr, is_length=is_inferred)
        least = attr.min_length or int(is_inferred)
        usual = len(attr.default) if isinstance(attr.default, tuple) else 0
        longest = [min(attr.max_length, least + 8)] if attr.max_length else []
        length = usual or self._draws.choice([least, least, least + 1, least + 2, *longest])
        length = length if attr.max_length is None else min(length, attr.max_length)
        return tuple(self.item(attr, attr.type.item) for _ in range(length))

    def item(self, attr: AttrDef, item_type: AttrType) -> Any:
        """An item for one of the attr's lists."""
        if not isinstance(item_type, ListType):
            return self._element(attr, is_length=attr.type == ListType(item_type))
        # An inner list is nearly always a pair. A constraint can ask for another length.
        rows = attr.default if isinstance(attr.default, tuple) and attr.default else [(0, 0)]
        return tuple(self.item(attr, item_type.item) for _ in rows[0])

    def _element(self, attr: AttrDef, *, is_length: bool) -> Any:
        draws = self._draws
        if isinstance(attr.element, StructType):
            drawn = ((field, self.attr(field)) for field in attr.element.fields)
            return StructLiteral(
                **{f.name: default_of(f) if v is LEFT_OUT else v for f, v in drawn}
            )
        if attr.kind == "type":
            return draws.choice(dtype_choices(attr))
        if attr.choices:
            return draws.choice(attr.choices)
        if attr.kind == "func":
            raise CannotSample(f"a function for {attr.name} cannot be made up without a signature.")
        if attr.kind == "int":
            return self._integer(attr, is_length=is_length)
        if attr.kind == "float":
            return draws.choice(float_choices(attr))
        if attr.kind == "shape":
            return draws.choice([self._usual_shape(), draws.shape()])
        if attr.kind == "tensor":
            return np.ones(draws.shape(), np.float32)
        return draws.choice([False, True] if attr.kind == "bool" else ["a", "", ","])

    def _integer(self, attr: AttrDef, *, is_length: bool) -> int:
        usual = [1, 2, 3] if is_length else [1, 0, 2] + [-1] * (not attr.is_list)
        if attr.minimum is not None:
            usual = [math.ceil(attr.minimum) + step for step in range(4)]
        if attr.maximum is None:
            return self._draws.choice(usual)
        top = math.floor(attr.maximum)
        # A large limit is only a guard against nonsense, and a call at it may fill the memory.
        return min(top, self._draws.choice(usual + [top] * (top <= 256)))

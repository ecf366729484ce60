"""Makes up the values of attrs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from opwright.spec import AttrDef
from opwright_gen.axes import Sizes

from opwright_testing.draws import CannotSample, Draws
from opwright_testing.recipes import LEFT_OUT, dtype_choices


def draw_attr(
    draws: Draws, attr: AttrDef, is_inferred: bool, usual_shape: Callable[[], Sizes]
) -> Any:
    """A value for the attr, or `LEFT_OUT`. A dtype is given by its name."""
    if not is_inferred and not attr.required:
        is_opaque = attr.kind in ("string", "tensor", "func") and not attr.allowed
        if is_opaque or not draws.integer(0, 1):
            return LEFT_OUT
    if not attr.is_list:
        return _item(draws, attr, is_inferred, usual_shape)
    least = attr.min_length or int(is_inferred)
    usual = len(attr.default) if isinstance(attr.default, tuple) else 0
    length = usual or draws.choice([least, least, least + 1, least + 2])
    return tuple(_item(draws, attr, True, usual_shape) for _ in range(length))


def _item(draws: Draws, attr: AttrDef, is_length: bool, usual_shape: Callable[[], Sizes]) -> Any:
    if attr.kind == "type":
        return draws.choice(dtype_choices(attr))
    if attr.allowed:
        return draws.choice(attr.allowed)
    if attr.kind == "func":
        raise CannotSample(f"a function for {attr.name} cannot be made up.")
    if attr.kind == "int" and attr.minimum is not None:
        return int(attr.minimum) + draws.choice([0, 1, 2, 3])
    if attr.kind == "int":
        return draws.choice([1, 2, 3] if is_length else [1, 0, 2, -1])
    if attr.kind == "float":
        values = [max(attr.minimum or 0.0, 0.0) + step for step in (1.0, 0.5, 2.0, 0.25)]
        return draws.choice(
            [*values, -0.5] if attr.minimum is None or attr.minimum < -0.5 else values
        )
    if attr.kind == "shape":
        return draws.choice([usual_shape(), draws.shape()])
    if attr.kind == "tensor":
        return np.ones(draws.shape(), np.float32)
    return draws.choice([False, True] if attr.kind == "bool" else ["a", "", ","])

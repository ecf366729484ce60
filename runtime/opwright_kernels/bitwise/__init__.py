"""Kernels of the bitwise ops."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, kernel

kernel("BitwiseAnd")(np.bitwise_and)
kernel("BitwiseOr")(np.bitwise_or)
kernel("BitwiseXor")(np.bitwise_xor)
kernel("Invert")(np.invert)


@kernel("LeftShift")
def left_shift(x: Array, y: Array, *, out: Array | None = None) -> Any:
    return np.left_shift(x, _places(y), out=out)


@kernel("RightShift")
def right_shift(x: Array, y: Array, *, out: Array | None = None) -> Any:
    return np.right_shift(x, _places(y), out=out)


def _places(y: Array) -> Array:
    return y.clip(0, 8 * y.itemsize - 1)


@kernel("PopulationCount")
def population_count(x: Array) -> Any:
    # For a signed dtype, NumPy would count the bits of the absolute value.
    return np.bitwise_count(x.view(f"u{x.itemsize}"))

"""Running a chain of elementwise steps on blocks that stay in the processor's cache."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from opwright import Array

from opwright_kernels.common.precision import is_narrow, working_dtype

BLOCK = 1 << 16
"""Elements in a block: enough to hide Python's overhead, few enough for the level 2 cache."""


def even_runs(length: int, count: int) -> list[slice]:
    """Up to `count` slices of about one size that cover `range(length)`."""
    count = min(count, length)
    return [slice(length * run // count, length * (run + 1) // count) for run in range(count)]


def row_blocks(x: Array) -> list[slice]:
    """Runs of the rows of `x` that fit the cache."""
    return even_runs(len(x), -(-x.size // (2 * BLOCK)))


def blockwise(function: Callable[..., Array]) -> Callable[..., Array]:
    """Make a broadcasting kernel of `function(*inputs, out, **attrs)`.

    The function gets arrays of one shape that are never scalars nor 16-bit floats. Its result has
    the first input's dtype. As `out` may be one of the inputs, it writes there only once it has
    read them; `out` may also be `None`.
    """

    @wraps(function)
    def kernel(*inputs: Array, out: Array | None = None, **attrs: Any) -> Array:
        first = inputs[0]
        is_plain = first.ndim > 0 and not is_narrow(first.dtype)
        for other in inputs[1:]:
            is_plain = is_plain and other.shape == first.shape
        if is_plain and first.size <= BLOCK:
            return function(*inputs, out=out, **attrs)
        if out is None:
            out = np.empty(np.broadcast(*inputs).shape, first.dtype)

        def fill(*blocks: Array) -> None:
            result = function(*blocks[:-1], out=blocks[-1], **attrs)
            if result is not blocks[-1]:
                blocks[-1][...] = result

        operands = [*inputs, out]
        if is_plain and all(operand.flags.c_contiguous for operand in operands):
            flat = [operand.reshape(-1) for operand in operands]
            for run in row_blocks(flat[0]):
                fill(*[each[run] for each in flat])
            return out
        modes: Any = [["readonly"]] * len(inputs) + [["writeonly"]]
        with np.nditer(
            operands,
            ["external_loop", "buffered", "zerosize_ok"],
            modes,
            [working_dtype(operand.dtype) for operand in operands],
            casting="unsafe",
            buffersize=BLOCK,
        ) as steps:
            for blocks in steps:
                fill(*blocks)
        return out

    return kernel

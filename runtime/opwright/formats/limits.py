"""The limits on what a small file may ask for."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from opwright.formats.errors import LimitError
from opwright.spec import MAX_RANK

MAX_CONSTANT_BYTES = 2**31
"""The default for how much memory a file's constants may take beyond what the file spells out."""
MAX_OUTPUTS = 2_000_000
MAX_LIST_LENGTH = 100_000
MAX_NESTING = 40


class Budget:
    """What is left of the memory that one file may claim without spelling it out."""

    def __init__(self, max_constant_bytes: int = MAX_CONSTANT_BYTES) -> None:
        self._limit = self._left = max_constant_bytes
        self._outputs_left = MAX_OUTPUTS

    def spend_outputs(self, count: int) -> None:
        """One attr can give a node a vast number of outputs."""
        self._outputs_left -= count
        if self._outputs_left < 0:
            raise LimitError(f"the file's operations have more than {MAX_OUTPUTS:,} outputs.")

    def spend_constant(self, shape: Sequence[int], itemsize: int) -> None:
        """Call it before making an array whose values the file does not list one by one."""
        size = math.prod(shape) * itemsize
        self._left -= size
        if self._left < 0:
            raise LimitError(
                f"a constant of shape {tuple(shape)} claims {size:,} bytes, which takes the file's "
                f"constants past the limit of {self._limit:,}. If you trust the file, raise "
                "max_constant_bytes."
            )


def checked_shape(sizes: Iterable[int]) -> tuple[int, ...]:
    """The sizes, if an array can have them."""
    shape = tuple(sizes)
    # NumPy also refuses an empty array whose other sizes overflow.
    if len(shape) > MAX_RANK or min(shape, default=0) < 0 or math.prod(filter(None, shape)) >> 58:
        raise LimitError(f"no tensor can have the shape {shape!s:.200}.")
    return shape

"""Reuses memory: a kernel may write its result over an input that nothing will read again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from sys import getrefcount
from typing import Any

import numpy as np

from opwright.ir.nodes import Operation
from opwright.shapes import element_count

_FEWEST_ELEMENTS = 8192
"""For fewer, a new array costs less than the check."""


def spare_slots(op: Operation, read: Sequence[int], dead: Collection[int]) -> list[int]:
    """The slots of those inputs that have the result's type, and die with this operation."""
    if len(op.output_tensors) != 1:
        return []
    wanted = op.output_tensors[0].type
    if (element_count(wanted[1]) or 0) < _FEWEST_ELEMENTS or not op.call.takes_out:
        return []
    pairs = zip(op.input_tensors, read, strict=True)
    return [slot for tensor, slot in pairs if slot in dead and tensor.type == wanted]


def overwriting(
    kernel: Callable[..., Any], arguments: Callable[[list[Any]], Sequence[Any]], slots: list[int]
) -> Callable[[list[Any]], Any]:
    """The kernel as a function of a plan's values, which offers it one of `slots` as `out`."""

    def call(values: list[Any]) -> Any:
        for slot in slots:
            if _holders(values, slot) in _UNSHARED:
                return kernel(*arguments(values), out=values[slot])
        return kernel(*arguments(values))

    return call


def _holders(values: list[Any], slot: int) -> tuple[int, ...]:
    """The reference counts of a writable array and of the array that owns its memory.

    Kernels may return views or their own inputs, so only these counts show that nothing else can
    see the memory. NumPy reuses its own temporaries on the same evidence.
    """
    array = values[slot]
    base = array.base
    if not array.flags.carray:
        return ()
    if base is None:
        return (getrefcount(array),)
    is_owner = type(base) is np.ndarray and base.flags.owndata
    return (getrefcount(array), getrefcount(base)) if is_owner else ()


_UNSHARED = (_holders([np.zeros(2)], 0), _holders([np.zeros(2)[:1]], 0))

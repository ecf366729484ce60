"""What a variable's handle points to."""

from __future__ import annotations

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np
from opwright import Static
from opwright.dtypes import Array, DType, dtype_name
from opwright.errors import ArgumentError, DTypeError, ShapeError
from opwright.extend import TensorType
from opwright.shapes import Shape, compatible

from opwright_kernels.common.keeping import kept

LOCK = threading.RLock()
"""Held during each read and update. One for all variables, as an optimiser changes several."""

if hasattr(os, "register_at_fork"):
    # A fork waits for the update in hand, so the child gets whole values and a free lock.
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )


class Cell:
    """One variable. Reads share its read-only array, which is copied on write."""

    __slots__ = ("_value", "held", "name")

    def __init__(self, name: str, dtype: DType, shape: Shape) -> None:
        self.name = name
        self.held: TensorType = (dtype, shape)
        self._value: Array | None = None

    def __repr__(self) -> str:
        return f"<variable {self.name!r}>"

    @property
    def is_initialized(self) -> bool:
        return self._value is not None

    def read(self, dtype: DType | None = None) -> Array:
        if dtype is not None and dtype is not self.held[0]:
            require_fit(self.held, dtype, None, f"the variable {self.name!r}")
        with LOCK:
            if self._value is None:
                raise ArgumentError(
                    f"the variable {self.name!r} is not initialised.\n"
                    "  Run its initializer, assign it a value or restore a checkpoint first."
                )
            return self._value

    def read_like(self, other: Array, dtype: DType, label: str) -> Array:
        """The value, which must have the shape of `other`."""
        value = self.read(dtype)
        if value.shape != other.shape:
            raise ShapeError(
                f"{label} has shape {other.shape}, but the variable {self.name!r} has shape "
                f"{value.shape}."
            )
        return value

    def write(self, value: Array | None) -> None:
        value = None if value is None else kept(value)
        with LOCK:
            self._value = value

    def change(self, edit: Callable[[Array], object]) -> None:
        """Have `edit` change the value in place. If it raises, it must have changed nothing."""
        with LOCK:
            # The two references are the attribute and the argument. Any reader or view adds one.
            is_shared = sys.getrefcount(self._value) > 2
            value = self.read()
            if is_shared or not value.flags.c_contiguous:
                value = value.copy()
            try:
                value.setflags(write=True)
                edit(value)
            finally:
                value.setflags(write=False)
            self._value = value


def write_together(cells: Sequence[Cell], values: Sequence[Array]) -> None:
    """Write all the values or, after Ctrl-C, none."""
    values = list(map(kept, values))
    with LOCK:
        # Python raises KeyboardInterrupt only between bytecodes, and this loop runs none.
        deque(map(setattr, cells, repeat("_value"), values), maxlen=0)


def edit_rows(edit: Callable[..., object], table: Array, rows: Array, updates: Array) -> None:
    """Call `edit(table, rows, updates)`, and put those rows back if it is interrupted."""
    touched = rows.ravel() if rows.size < len(table) else np.arange(len(table))
    before = table.take(touched, 0)
    try:
        edit(table, rows, updates)
    except BaseException:
        table[touched] = before
        raise


def cell_of(handle: Array) -> Cell:
    cell = handle.item()
    if type(cell) is not Cell:
        raise DTypeError(f"it needs the handle of a variable, not of {cell!r}.")
    return cell


def require_fit(held: TensorType, dtype: DType, shape: Shape, label: str = "the variable") -> None:
    if held[0] is not dtype:
        raise DTypeError(f"{label} is {dtype_name(held[0])}, but is used as {dtype_name(dtype)}.")
    if not compatible(held[1], shape):
        raise ShapeError(f"{label} has shape {held[1]}, but is given a value of shape {shape}.")


def held_shape(handle: Static, dtype: DType, shape: Shape = None) -> Shape:
    """For shape rules: the variable's static shape, which must fit `dtype` and `shape`."""
    held = handle.held
    if held is None:
        return None
    require_fit(held, dtype, shape)
    return held[1]

"""Creating, reading and writing variables."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    Context,
    DType,
    Shape,
    ShapeError,
    Static,
    kernel,
    shape_rule,
    value_rule,
)
from opwright.dtypes import dtype_kind
from opwright.shapes import compatible, merge

from opwright_kernels.array.gathering import gather_v2
from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.segments import scatter
from opwright_kernels.state.cell import LOCK, Cell, cell_of, edit_rows, held_shape, require_fit

# In TensorFlow's files, this `shared_name` asks for a new variable each time that the op runs.
_ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"


@value_rule("VarHandleOp")
def _var_handle_value(*, dtype: DType, shape: Shape) -> Cell:
    return Cell("", dtype, shape)


@kernel("VarHandleOp")
def var_handle(
    *,
    container: str,
    shared_name: str,
    debug_name: str,
    dtype: DType,
    shape: Shape,
    context: Context,
) -> Array:
    name = shared_name or context.op_name
    if name is None or name == _ANONYMOUS:
        return np.array(Cell(debug_name or "Variable", dtype, shape))
    key = (Cell, container, name, bool(shared_name))
    cell = context.resource(key, lambda: Cell(debug_name or name, dtype, shape))
    if cell.held != (dtype, shape):
        require_fit(cell.held, dtype, shape, f"the existing variable {name!r}")
    return np.array(cell)


@shape_rule("ReadVariableOp")
def _read_shape(resource: Static, *, dtype: DType) -> Shape:
    return held_shape(resource, dtype)


@kernel("ReadVariableOp")
def read(resource: Array, *, dtype: DType) -> Array:
    return cell_of(resource).read(dtype)


@shape_rule("AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp")
def _assign_shape(resource: Static, value: Static, *, dtype: DType) -> None:
    held_shape(resource, dtype, value.shape)


@kernel("AssignVariableOp")
def assign(resource: Array, value: Array, *, dtype: DType, validate_shape: bool) -> None:
    cell = cell_of(resource)
    with LOCK:
        if validate_shape and cell.is_initialized:
            cell.read_like(value, dtype, "value")
        cell.write(value)


def _stepper(combine: np.ufunc) -> Callable[..., None]:
    def step(resource: Array, value: Array, *, dtype: DType) -> None:
        if dtype_kind(dtype) not in ("int", "float", "complex"):
            raise ArgumentError("the variable must hold numbers.")
        cell = cell_of(resource)
        with LOCK:
            cell.write(np.asarray(combine(cell.read_like(value, dtype, "value"), value)))

    return step


kernel("AssignAddVariableOp")(_stepper(np.add))
kernel("AssignSubVariableOp")(_stepper(np.subtract))


@kernel("VarIsInitializedOp")
def is_initialized(resource: Array) -> Array:
    return np.array(cell_of(resource).is_initialized)


@shape_rule("VariableShape")
def _variable_shape_shape(input: Static) -> Shape:
    held = input.held
    return (None if held is None or held[1] is None else len(held[1]),)


@kernel("VariableShape")
def variable_shape(input: Array, *, out_type: DType) -> Array:
    return np.array(cell_of(input).read().shape, out_type)


@kernel("DestroyResourceOp")
def destroy(resource: Array, *, ignore_lookup_error: bool) -> None:
    cell = cell_of(resource)
    if not ignore_lookup_error:
        cell.read()
    cell.write(None)


@kernel("DisableCopyOnRead")
def disable_copy_on_read(resource: Array) -> None:
    return None


def _gathered_shape(table: Shape, indices: Shape, batch_dims: int) -> Shape:
    if batch_dims < 0 or (indices is not None and batch_dims > len(indices)):
        raise ShapeError(f"batch_dims is {batch_dims}, but must be from 0 to the rank of indices.")
    if table is not None and len(table) <= batch_dims:
        raise ShapeError(f"the variable has shape {table}, but needs an axis {batch_dims}.")
    if table is None or indices is None:
        return None
    batch = merge(table[:batch_dims], indices[:batch_dims]) or ()
    return (*batch, *indices[batch_dims:], *table[batch_dims + 1 :])


@shape_rule("ResourceGather")
def _gather_shape(resource: Static, indices: Static, *, batch_dims: int, dtype: DType) -> Shape:
    return _gathered_shape(held_shape(resource, dtype), indices.shape, batch_dims)


@kernel("ResourceGather")
def gather(resource: Array, indices: Array, *, batch_dims: int, dtype: DType) -> Any:
    table = cell_of(resource).read(dtype)
    _gathered_shape(table.shape, indices.shape, batch_dims)  # the handle's shape may be partial
    return gather_v2(table, indices, np.array(batch_dims), batch_dims=batch_dims)


def _require_rows(table: Shape, indices: Shape, updates: Shape) -> None:
    if table == ():
        raise ShapeError("the variable is a scalar, which has no rows.")
    wanted = None if table is None or indices is None else indices + table[1:]
    if updates != () and not compatible(updates, wanted):
        raise ShapeError(f"updates has shape {updates}, but must have shape {wanted} or ().")


def _scatter_shape(resource: Static, indices: Static, updates: Static, *, dtype: DType) -> None:
    _require_rows(held_shape(resource, dtype), indices.shape, updates.shape)


def _divide_rows(table: Array, indices: Array, updates: Array) -> None:
    if table.dtype.kind not in "iu":
        return scatter(np.divide, table, indices, updates)
    # Rounding toward zero is floor division of the magnitudes, with the signs kept apart.
    touched, rows = np.unique(indices, return_inverse=True)
    unsigned = f"u{table.itemsize}"
    magnitudes, signs = np.abs(table[touched]).view(unsigned), np.sign(table[touched])
    scatter(np.floor_divide, magnitudes, rows, np.abs(updates).view(unsigned))
    scatter(np.multiply, signs, rows, np.sign(updates))
    table[touched] = magnitudes.view(table.dtype) * signs


def scatterer(combine: np.ufunc | None) -> Callable[..., None]:
    def update(resource: Array, indices: Array, updates: Array, *, dtype: DType) -> None:
        cell = cell_of(resource)
        if combine is np.divide and updates.dtype.kind in "iu" and not updates.all():
            raise ArgumentError("updates holds a zero, and integers cannot be divided by zero.")
        with LOCK:
            shape = cell.read(dtype).shape
            _require_rows(shape, indices.shape, updates.shape)
            require_in_range(indices, shape[0])
            if not indices.size * math.prod(shape[1:]):
                return
            edit = _divide_rows if combine is np.divide else partial(scatter, combine)
            cell.change(lambda table: edit_rows(edit, table, indices, updates))

    return update


for _name, _combine in {
    "Update": None,
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Min": np.minimum,
    "Max": np.maximum,
}.items():
    shape_rule(f"ResourceScatter{_name}")(_scatter_shape)
    kernel(f"ResourceScatter{_name}")(scatterer(_combine))

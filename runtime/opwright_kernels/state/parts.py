"""Reading and writing parts of variables, by doing to the value what the op on tensors does."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule

from opwright_kernels.array.gathering import addressed_shape, gather_nd
from opwright_kernels.array.scattering import as_row_updates
from opwright_kernels.array.slicing import slice_key
from opwright_kernels.common import segments
from opwright_kernels.common.numbers import require_numbers
from opwright_kernels.state.cell import LOCK, cell_of, edit_rows, held_shape


def _picked_shape(shape: tuple[int, ...], indices: Array) -> Shape:
    """The shape rules cannot check this, as a handle's shape may be partial."""
    if not indices.ndim or indices.shape[-1] > len(shape):
        raise ShapeError(f"indices of shape {indices.shape} do not fit the shape {shape}.")
    return (*indices.shape[:-1], *shape[indices.shape[-1] :])


@shape_rule("ResourceGatherNd")
def gather_shape(resource: Static, indices: Static, *, dtype: DType) -> Shape:
    return addressed_shape(held_shape(resource, dtype), indices)


@kernel("ResourceGatherNd")
def gather(resource: Array, indices: Array, *, dtype: DType) -> Array:
    value = cell_of(resource).read(dtype)
    _picked_shape(value.shape, indices)
    return gather_nd(value, indices, bad_indices_policy="", Tparams=dtype)


def scatter(
    combine: np.ufunc | None,
    ref: Array,
    indices: Array,
    updates: Array,
    *,
    bad_indices_policy: str,
    T: DType,
) -> None:
    cell, policy = cell_of(ref), bad_indices_policy
    if combine is np.subtract:
        require_numbers(T, "ref and updates")
    with LOCK:
        if updates.shape != (wanted := _picked_shape(cell.read(T).shape, indices)):
            raise ShapeError(f"updates has shape {updates.shape}, but must have shape {wanted}.")
        edit = partial(segments.scatter, combine)
        cell.change(lambda value: edit_rows(edit, *as_row_updates(value, indices, updates, policy)))


for _name, _combine in {"Update": None, "Add": np.add, "Sub": np.subtract}.items():
    kernel(f"ResourceScatterNd{_name}")(partial(scatter, _combine))


@kernel("ResourceStridedSliceAssign")
def assign_slice(
    ref: Array, begin: Array, end: Array, strides: Array, value: Array, *, T: DType, **masks: Any
) -> None:
    cell = cell_of(ref)
    with LOCK:
        shape = cell.read(T).shape
        try:
            cell.change(lambda held: held.__setitem__(slice_key(begin, end, strides, masks), value))
        except (IndexError, ValueError) as error:
            raise ShapeError(f"the variable has shape {shape}: {error}.") from None

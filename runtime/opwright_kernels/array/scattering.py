"""Ops that write or combine slices into a tensor by indices."""

from __future__ import annotations

from functools import partial

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import compatible

from opwright_kernels.array.gathering import addressed_shape, as_rows
from opwright_kernels.common.numbers import require_numbers
from opwright_kernels.common.parameters import sizes_in
from opwright_kernels.common.segments import scatter

_COMBINERS: dict[str, np.ufunc | None] = {
    "TensorScatterUpdate": None,
    "TensorScatterAdd": np.add,
    "TensorScatterSub": np.subtract,
    "TensorScatterMax": np.maximum,
    "TensorScatterMin": np.minimum,
}


def as_row_updates(
    target: Array, indices: Array, updates: Array, policy: str
) -> tuple[Array, Array, Array]:
    """A view of `target` as a table, the rows that the indices name, and an update for each."""
    table, rows, kept = as_rows(target, indices, policy)
    updates = updates if kept is None else updates[kept]
    return table, rows.ravel(), updates.reshape(rows.size, *table.shape[1:])


def scatter_into(
    target: Array, combine: np.ufunc | None, indices: Array, updates: Array, policy: str
) -> Array:
    scatter(combine, *as_row_updates(target, indices, updates, policy))
    return target


@shape_rule("ScatterNd")
def scatter_nd_shape(indices: Static, updates: Static, shape: Static) -> Shape:
    sizes = sizes_in(shape, "shape")
    wanted = addressed_shape(sizes, indices)
    if not compatible(updates.shape, wanted):
        raise ShapeError(
            f"updates has shape {updates.shape}, but must have shape {wanted} for indices of "
            f"shape {indices.shape} into the shape {sizes}."
        )
    return sizes


@kernel("ScatterNd")
def scatter_nd(
    indices: Array, updates: Array, shape: Array, *, bad_indices_policy: str, T: DType
) -> Array:
    return scatter_into(zeros(shape.tolist(), T), np.add, indices, updates, bad_indices_policy)


def tensor_scatter(
    combine: np.ufunc | None,
    tensor: Array,
    indices: Array,
    updates: Array,
    *,
    bad_indices_policy: str,
    T: DType,
) -> Array:
    if combine is np.subtract:
        require_numbers(T, "tensor and updates")
    return scatter_into(tensor.copy(), combine, indices, updates, bad_indices_policy)


for _op, _combine in _COMBINERS.items():
    kernel(_op)(partial(tensor_scatter, _combine))

"""Ops that pick slices of a tensor by indices."""

from __future__ import annotations

import math

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import compatible, merge

from opwright_kernels.common.indices import flat_positions, points_in_range, require_in_range, view
from opwright_kernels.common.parameters import axis_in, moving_kernel, with_size


def _take(params: Array, indices: Array, axis: int) -> Array:
    """`np.take`, for indices that are known to be in range."""
    if indices.ndim == 0:
        return view(params, *[slice(None)] * axis, indices.item())
    if params.flags.c_contiguous:
        return params.take(indices, axis, mode="wrap")
    # `take` would first copy all of `params`.
    return view(params, *[slice(None)] * axis, indices)


@moving_kernel("Gather")
def gather(params: Array, indices: Array) -> Array:
    require_in_range(indices, len(params))
    return _take(params, indices, 0)


@shape_rule("GatherV2")
def gather_v2_shape(params: Static, indices: Static, axis: Static, *, batch_dims: int) -> Shape:
    if params.shape is None:
        return None
    picked = axis_in(axis, len(params.shape), "axis")
    if indices.shape is None:
        return None
    batch = indices.shape[:batch_dims]
    if not compatible(params.shape[: len(batch)], batch):
        raise ShapeError(
            f"params has shape {params.shape} and indices has shape {indices.shape}, but "
            f"batch_dims is {batch_dims}, so their first {len(batch)} sizes must agree."
        )
    if picked is None:
        return (None,) * (len(params.shape) - 1 + len(indices.shape) - len(batch))
    if picked < len(batch):
        raise ShapeError(f"axis is {picked}, but must come after the {len(batch)} batch axes.")
    shape = with_size(params.shape, picked, *indices.shape[batch_dims:])
    return merge(shape, (*batch, *[None] * (len(shape) - len(batch))))


@moving_kernel("GatherV2")
def gather_v2(params: Array, indices: Array, axis: Array, *, batch_dims: int) -> Array:
    picked = axis.item() % params.ndim
    size = params.shape[picked]
    require_in_range(indices, size)
    batch, positions = indices.shape[:batch_dims], indices.shape[batch_dims:]
    if not batch:
        return _take(params, indices, picked)
    before, after = params.shape[:picked], params.shape[picked + 1 :]
    starts = np.arange(math.prod(before)).reshape(*before, *[1] * len(positions)) * size
    rows = starts + indices.reshape(*batch, *[1] * (picked - len(batch)), *positions)
    return _take(params.reshape(starts.size * size, *after), rows, 0)


def addressed_shape(shape: Shape, indices: Static) -> Shape:
    """The shape of all that `indices` address in a tensor, one slice for each index."""
    if shape is None or indices.shape is None or (depth := indices.shape[-1]) is None:
        return None
    if depth > len(shape):
        raise ShapeError(f"each index has {depth} coordinates, too many for the shape {shape}.")
    return (*indices.shape[:-1], *shape[depth:])


def as_rows(tensor: Array, indices: Array, policy: str) -> tuple[Array, Array, Array | None]:
    """A tensor as a table of rows, and the row that each index addresses.

    If the policy skips some indices, there are rows only for the others, and the third result is
    the mask of those.
    """
    sizes = tensor.shape[: indices.shape[-1]]
    table = tensor.reshape(math.prod(sizes), *tensor.shape[len(sizes) :])
    if policy == "IGNORE" and not (kept := points_in_range(indices, sizes)).all():
        return table, flat_positions(indices[kept], sizes), kept
    return table, flat_positions(indices, sizes), None


@kernel("GatherNd")
def gather_nd(params: Array, indices: Array, *, bad_indices_policy: str, Tparams: DType) -> Array:
    table, rows, kept = as_rows(params, indices, bad_indices_policy)
    if kept is None:
        return _take(table, rows, 0)
    result = zeros((*kept.shape, *table.shape[1:]), Tparams)
    result[kept] = _take(table, rows, 0)
    return result

"""Ops that make one tensor of several, or several of one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import Size, Sizes, compatible, concatenated, is_known, merge

from opwright_kernels.common.indices import require_in_range, stable_order, view
from opwright_kernels.common.parameters import (
    axis_in,
    integers,
    moving_kernel,
    sizes_in,
    with_size,
)

_FEW_PARTITIONS = 6
"""Up to this many, a search for each partition is faster than one sort."""


def _joined_shape(shapes: Sequence[Shape], along: Static, label: str, axis_label: str) -> Shape:
    axis = along.value
    return concatenated(shapes, None if axis is None else axis.item(), label, axis_label)


@shape_rule("ConcatV2")
def concat_v2_shape(values: list[Static], axis: Static) -> Shape:
    return _joined_shape([x.shape for x in values], axis, "values", "axis")


@moving_kernel("ConcatV2")
def concat_v2(values: list[Array], axis: Array) -> Array:
    return np.concatenate(values, axis.item())


@shape_rule("Concat")
def concat_shape(concat_dim: Static, values: list[Static]) -> Shape:
    return _joined_shape([x.shape for x in values], concat_dim, "values", "concat_dim")


@moving_kernel("Concat", data=1)
def concat(concat_dim: Array, values: list[Array]) -> Array:
    return concat_v2(values, concat_dim)


@shape_rule("ConcatOffset")
def concat_offset_shapes(concat_dim: Static, shapes: list[Static]) -> None:
    _joined_shape([sizes_in(x, "shape") for x in shapes], concat_dim, "shape", "concat_dim")


@kernel("ConcatOffset")
def concat_offset(concat_dim: Array, shapes: list[Array]) -> list[Array]:
    axis, sizes = concat_dim.item(), np.array(shapes)
    offsets = np.zeros(sizes.shape, sizes.dtype)
    offsets[1:, axis] = sizes[:-1, axis].cumsum()
    return list(offsets)


def _cut(value: Array, axis: int, sizes: Sequence[int]) -> list[Array]:
    keys = _few_piece_keys if len(sizes) <= 64 else _piece_keys
    return [*map(value.__getitem__, keys(axis % value.ndim, *sizes))]


def _piece_keys(axis: int, *sizes: int) -> list[tuple[slice, ...]]:
    before = (slice(None),) * axis
    return [(*before, slice(*span)) for span in pairwise(accumulate(sizes, initial=0))]


_few_piece_keys = lru_cache(maxsize=64)(_piece_keys)


@shape_rule("Split")
def split_shapes(split_dim: Static, value: Static, *, num_split: int) -> list[Shape] | None:
    if value.shape is None:
        return None
    axis = axis_in(split_dim, len(value.shape), "split_dim")
    if axis is None:
        return [(None,) * len(value.shape)] * num_split
    size = value.shape[axis]
    if size is not None and size % num_split:
        raise ShapeError(f"num_split is {num_split}, but must divide the size {size} of the axis.")
    return [with_size(value.shape, axis, None if size is None else size // num_split)] * num_split


@moving_kernel("Split", data=1)
def split(split_dim: Array, value: Array, *, num_split: int) -> list[Array]:
    axis = split_dim.item()
    return _cut(value, axis, [value.shape[axis] // num_split] * num_split)


def _piece_sizes(sizes: Sizes, whole: Size) -> Sizes:
    """`sizes`, with a -1 or a lone unknown size replaced by what the others leave of `whole`."""
    if sizes.count(-1) > 1 or any(size is not None and size < -1 for size in sizes):
        raise ShapeError(f"size_splits is {list(sizes)}; the only negative size allowed is one -1.")
    pieces = tuple(None if size == -1 else size for size in sizes)
    if whole is None:
        return pieces
    rest = whole - sum(filter(None, pieces))
    if rest < 0 or (rest and None not in pieces):
        raise ShapeError(f"size_splits is {list(sizes)}, but must add up to the size {whole}.")
    return with_size(pieces, pieces.index(None), rest) if pieces.count(None) == 1 else pieces


@shape_rule("SplitV")
def split_v_shapes(
    value: Static, size_splits: Static, split_dim: Static, *, num_split: int
) -> list[Shape] | None:
    if value.shape is None:
        return None
    axis = axis_in(split_dim, len(value.shape), "split_dim")
    if axis is None:
        return [(None,) * len(value.shape)] * num_split
    sizes = _piece_sizes(integers(size_splits) or (None,) * num_split, value.shape[axis])
    return [with_size(value.shape, axis, size) for size in sizes]


@moving_kernel("SplitV")
def split_v(value: Array, size_splits: Array, split_dim: Array) -> list[Array]:
    axis, sizes = split_dim.item(), size_splits.tolist()
    if -1 in sizes:
        sizes = _piece_sizes(tuple(sizes), value.shape[axis])
    return _cut(value, axis, sizes)


@moving_kernel("Pack")
def pack(values: list[Array], *, axis: int) -> Array:
    axis %= values[0].ndim + 1
    with_new_axis = (*[slice(None)] * axis, np.newaxis)
    return np.concatenate([x[with_new_axis] for x in values], axis)


@moving_kernel("Unpack")
def unpack(value: Array, *, num: int, axis: int) -> list[Array]:
    before = (slice(None),) * (axis % value.ndim)
    return [view(value, *before, index) for index in range(num)]


def _row_shape(data: Static, indices: Static, label: str, indices_label: str) -> Shape:
    """The shape of what each index stands for in `data`."""
    if data.shape is None or indices.shape is None:
        return None
    if not compatible(data.shape[: len(indices.shape)], indices.shape):
        raise ShapeError(
            f"{label} has shape {data.shape}, which must start with the shape {indices.shape} "
            f"of {indices_label}."
        )
    return data.shape[len(indices.shape) :]


@kernel("DynamicPartition")
def dynamic_partition(data: Array, partitions: Array, *, num_partitions: int) -> list[Array]:
    require_in_range(partitions, num_partitions, "partitions")
    rows, owners = data.reshape(partitions.size, *data.shape[partitions.ndim :]), partitions.ravel()
    if num_partitions <= _FEW_PARTITIONS:
        return [rows.compress(owners == owner, 0) for owner in range(num_partitions)]
    counts = np.bincount(owners, minlength=num_partitions)
    return _cut(rows.take(stable_order(owners, num_partitions), 0), 0, counts.tolist())


def _stitched_length(indices: Sequence[Array]) -> int:
    return max(int(part.max(initial=-1)) for part in indices) + 1


@shape_rule("DynamicStitch", "ParallelDynamicStitch")
def dynamic_stitch_shape(indices: list[Static], data: list[Static]) -> Shape:
    row: Shape = None
    for n, (positions, part) in enumerate(zip(indices, data, strict=True)):
        own = _row_shape(part, positions, f"data[{n}]", f"indices[{n}]")
        if not compatible(row, own):
            raise ShapeError(f"data[{n}] has rows of shape {own}, but those before it have {row}.")
        row = merge(row, own)
    if row is None:
        return None
    # Old graphs compute shapes with this op, so small indices are worth reading.
    known = [part.partial for part in indices]
    complete = [part for part in known if part is not None and is_known(tuple(part.flat))]
    return (_stitched_length(complete) if len(complete) == len(known) else None, *row)


@kernel("DynamicStitch", "ParallelDynamicStitch")
def dynamic_stitch(indices: list[Array], data: list[Array], *, T: DType) -> Array:
    length = _stitched_length(indices)
    merged = zeros((length, *data[0].shape[indices[0].ndim :]), T)
    for n, (positions, part) in enumerate(zip(indices, data, strict=True)):
        require_in_range(positions, length, f"indices[{n}]")
        merged[positions.ravel()] = part.reshape(positions.size, *merged.shape[1:])
    return merged

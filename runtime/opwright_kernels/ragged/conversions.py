"""Ragged tensors as dense and sparse ones."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from opwright import ArgumentError, Array, Shape, ShapeError, Static, kernel, shape_rule

from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.rows import nested_lengths, places, row_lengths

_COUNT, _SPLITS, _ROW_IDS = "FIRST_DIM_SIZE", "ROW_SPLITS", "VALUE_ROWIDS"


def _layout(levels: Sequence[Array]) -> tuple[list[Array], list[int]]:
    """From the rows' lengths at each level: the items' coordinates, and the shape around them."""
    coordinates, sizes = [np.arange(len(levels[0]))], [len(levels[0])]
    for lengths in levels:
        rows, positions = places(lengths)
        coordinates = [*(each[rows] for each in coordinates), positions]
        sizes.append(int(lengths.max(initial=0)))
    return coordinates, sizes


def _levels(partitions: Sequence[Array], kinds: Sequence[str], total: int) -> list[Array]:
    name, levels = "row_partition_tensors", []
    count = partitions[0].size - 1
    for partition, kind in zip(partitions, kinds, strict=True):
        if partition.ndim != (kind != _COUNT) or (partition < 0).any():
            raise ArgumentError(f"{name} holds {partition!s:.80}, which is not a {kind}.")
        if kind == _COUNT:
            count = int(partition)
            continue
        if kind == _SPLITS:
            levels.append(row_lengths(partition, partition.max(initial=0), name))
        else:
            require_in_range(partition, count, name)
            levels.append(np.bincount(partition, minlength=count))
        if len(levels[-1]) != count or (np.diff(partition) < 0).any():
            raise ArgumentError(f"{name} holds {partition!s:.80}, but needs {count} rows in order.")
        count = int(levels[-1].sum())
    if count != total:
        raise ArgumentError(f"the rows have {count} items, but values has {total}.")
    return levels


@shape_rule("RaggedTensorToTensor")
def to_tensor_shape(
    shape: Static,
    values: Static,
    default_value: Static,
    partitions: list[Static],
    *,
    row_partition_types: tuple[str, ...],
) -> Shape:
    if shape.value is not None and (shape.value < -1 if shape.rank else shape.value != -1).any():
        raise ShapeError(f"shape is {shape.value}, but must be a vector of sizes and -1, or -1.")
    if values.shape is None:
        return None
    ragged_rank = len(row_partition_types) - row_partition_types.count(_COUNT)
    natural = (None,) * (ragged_rank + 1) + values.shape[1:]
    if shape.shape == ():
        return natural
    if shape.shape is None or shape.partial is None:
        return (None,) * len(natural)
    if shape.shape != (len(natural),):
        raise ShapeError(f"shape has shape {shape.shape}, but the result has rank {len(natural)}.")
    pairs = zip(shape.partial.tolist(), natural, strict=True)
    return tuple(None if asked is None else size if asked < 0 else asked for asked, size in pairs)


@kernel("RaggedTensorToTensor")
def to_tensor(
    shape: Array,
    values: Array,
    default_value: Array,
    partitions: list[Array],
    *,
    row_partition_types: tuple[str, ...],
) -> Array:
    coordinates, sizes = _layout(_levels(partitions, row_partition_types, len(values)))
    natural, item = [*sizes, *values.shape[1:]], values.shape[1:]
    wanted = np.where(shape < 0, natural, shape).tolist() if shape.ndim else natural
    if tuple(wanted[len(sizes) :]) != item:
        raise ShapeError(f"shape is {shape.tolist()}, but each item has shape {item}.")
    result = np.empty(wanted, values.dtype)
    try:
        result[...] = np.broadcast_to(default_value, item)
    except ValueError:
        raise ShapeError(
            f"default_value has shape {default_value.shape}, which does not stretch to {item}."
        ) from None
    kept = np.all([each < size for each, size in zip(coordinates, wanted, strict=False)], 0)
    result[tuple(each[kept] for each in coordinates)] = values[kept]
    return result


@kernel("RaggedTensorToSparse")
def to_sparse(splits: list[Array], values: Array) -> tuple[Array, Array, Array]:
    coordinates, sizes = _layout(nested_lengths(splits, len(values), "rt_nested_splits"))
    item = values.shape[1:]
    inner = np.indices(item).reshape(len(item), math.prod(item))
    outer = np.repeat(coordinates, math.prod(item), 1)
    indices = np.vstack([outer, np.tile(inner, len(values))]).T
    return indices.astype(np.int64), values.ravel(), np.array([*sizes, *item], np.int64)

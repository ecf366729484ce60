"""Kernels that cut blocks out of a tensor."""

from collections.abc import Sequence

import numpy as np
from opwright import Array, kernel
from stablehlo_ops import GatherDimensionNumbers


@kernel("Slice")
def static_slice(
    operand: Array,
    *,
    start_indices: Sequence[int],
    limit_indices: Sequence[int],
    strides: Sequence[int],
) -> Array:
    return operand[tuple(map(slice, start_indices, limit_indices, strides))]


@kernel("DynamicSlice")
def dynamic_slice(
    operand: Array, start_indices: list[Array], *, slice_sizes: Sequence[int]
) -> Array:
    starts = map(_moved_to_fit, start_indices, slice_sizes, operand.shape)
    return operand[tuple(slice(at, at + n) for at, n in zip(starts, slice_sizes, strict=True))]


@kernel("Gather")
def gather(
    operand: Array,
    start_indices: Array,
    *,
    dimension_numbers: GatherDimensionNumbers,
    slice_sizes: Sequence[int],
) -> Array:
    numbers, vector_axis = dimension_numbers, dimension_numbers.index_vector_dim
    if vector_axis == start_indices.ndim:
        start_indices = start_indices[..., None]
    vectors = np.moveaxis(start_indices, vector_axis, 0)
    batch = vectors.shape[1:]
    dropped = numbers.collapsed_slice_dims + numbers.operand_batching_dims
    block = {axis: size for axis, size in enumerate(slice_sizes) if axis not in dropped}

    # For each axis of the operand, an index that broadcasts to the batch's axes and the block's.
    shape = (*batch, *block.values())
    counters = np.indices(shape, sparse=True)
    offsets = dict(zip(block, counters[len(batch) :], strict=True))
    index = [offsets.get(axis, np.zeros((), np.intp)) for axis in range(operand.ndim)]
    for axis, starts in zip(numbers.start_index_map, vectors, strict=True):
        starts = _moved_to_fit(starts, block.get(axis, 1), operand.shape[axis])
        index[axis] = index[axis] + starts.reshape(batch + (1,) * len(block))
    followed = zip(numbers.operand_batching_dims, numbers.start_indices_batching_dims, strict=True)
    for axis, source in followed:
        index[axis] = counters[source - (source > vector_axis)]

    # A collapsed axis of size 0 has no element to give, and StableHLO leaves the result open.
    blocks = operand[tuple(index)] if operand.size else np.zeros((), operand.dtype)
    blocks = np.broadcast_to(blocks, shape)
    return np.moveaxis(blocks, range(len(batch), len(shape)), numbers.offset_dims)


def _moved_to_fit(starts: Array, slice_size: int, axis_size: int) -> Array:
    return np.clip(starts, 0, max(0, axis_size - slice_size)).astype(np.intp)

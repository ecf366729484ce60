"""Making, picking and counting rows."""

from __future__ import annotations

import math

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, ShapeError, Static, kernel, shape_rule

from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.rows import nested_lengths, places, row_lengths, splits_of


@shape_rule("RaggedRange")
def range_shapes(*bounds: Static) -> tuple[Shape, Shape]:
    shapes = [each.shape for each in bounds]
    counts = {shape[0] for shape in shapes if shape} - {None}
    if len(counts) > 1 or any(len(shape or ()) > 1 for shape in shapes):
        raise ShapeError(f"it takes scalars and vectors of one length, not {shapes}.")
    count = 1 if set(shapes) == {()} else next(iter(counts), None)
    return (None if count is None else count + 1,), (None,)


@kernel("RaggedRange")
def ranges(*bounds: Array, Tsplits: DType) -> tuple[Array, Array]:
    starts, limits, deltas = np.broadcast_arrays(*map(np.atleast_1d, bounds))
    if not deltas.all():
        raise ArgumentError("deltas holds a zero.")
    if deltas.dtype.kind == "i":
        # A distance may be too long for the signed dtype.
        low, high = np.where(deltas > 0, [starts, limits], [limits, starts])
        unsigned = f"u{deltas.itemsize}"
        counts = ((high - low - 1).view(unsigned) // abs(deltas).view(unsigned) + 1) * (low < high)
    else:
        counts = np.ceil((limits - starts) / deltas).astype(np.float64)
    counts = counts.clip(0)
    if not counts.sum(dtype=np.float64) < np.iinfo(Tsplits).max:
        raise ArgumentError("the rows have more numbers than Tsplits can count.")
    lengths = counts.astype(np.int64)
    rows, steps = places(lengths)
    return splits_of(lengths, Tsplits), starts[rows] + steps.astype(deltas.dtype) * deltas[rows]


@kernel("RaggedGather")
def gather(splits: list[Array], values: Array, indices: Array) -> tuple[list[Array], Array]:
    levels = nested_lengths(splits, len(values), "params_nested_splits")
    require_in_range(indices, len(levels[0]))
    shape, picks = indices.shape, indices.ravel()
    picked = [np.full(math.prod(shape[:axis]), shape[axis]) for axis in range(1, len(shape))]
    for starts, lengths in zip(splits, levels, strict=True):
        picked.append(lengths[picks])
        rows, positions = places(picked[-1])
        picks = starts[picks][rows] + positions
    kept = picked if shape else picked[1:]
    return [splits_of(lengths, splits[0].dtype) for lengths in kept], values[picks]


@kernel("RaggedBincount")
def bincount(
    splits: Array, values: Array, size: Array, weights: Array, *, binary_output: bool
) -> Array:
    rows, _ = places(row_lengths(splits, len(values), "splits"))
    if size < 0 or (values < 0).any():
        raise ArgumentError("size and values must not be negative.")
    result, kept = np.zeros((len(splits) - 1, int(size)), weights.dtype), values < size
    flat, bins = result.reshape(-1), rows[kept] * int(size) + values[kept]
    if binary_output:
        flat[bins] = 1
    else:
        np.add.at(flat, bins, weights[kept] if weights.size else weights.dtype.type(1))
    return result

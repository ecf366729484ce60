"""Kernels that only place elements."""

from collections.abc import Sequence

import numpy as np
from opwright import Array, DType, kernel


@kernel("Iota")
def iota(*, shape: Sequence[int], iota_dimension: int, dtype: DType) -> Array:
    counts = np.arange(shape[iota_dimension]).astype(dtype)
    return broadcast_in_dim(counts, shape=shape, broadcast_dimensions=[iota_dimension])


@kernel("Reshape")
def reshape(operand: Array, *, shape: Sequence[int]) -> Array:
    return operand.reshape(shape)


@kernel("BroadcastInDim")
def broadcast_in_dim(
    operand: Array, *, shape: Sequence[int], broadcast_dimensions: Sequence[int]
) -> Array:
    widened = operand.reshape(operand.shape + (1,) * (len(shape) - operand.ndim))
    return np.broadcast_to(np.moveaxis(widened, range(operand.ndim), broadcast_dimensions), shape)


@kernel("Transpose")
def transpose(operand: Array, *, permutation: Sequence[int]) -> Array:
    return operand.transpose(permutation)


@kernel("Reverse")
def reverse(operand: Array, *, dimensions: tuple[int, ...]) -> Array:
    return np.flip(operand, dimensions)


@kernel("Concatenate")
def concatenate(inputs: list[Array], *, dimension: int) -> Array:
    return np.concatenate(inputs, dimension)


@kernel("Pad")
def pad(
    operand: Array,
    padding_value: Array,
    *,
    edge_padding_low: Sequence[int],
    edge_padding_high: Sequence[int],
    interior_padding: Sequence[int],
) -> Array:
    shape, kept, places = [], [], []
    amounts = zip(operand.shape, edge_padding_low, edge_padding_high, interior_padding, strict=True)
    for size, low, high, gap in amounts:
        # Convolution may crop more than there is.
        shape.append(max(0, low + size + max(size - 1, 0) * gap + high))
        step = gap + 1
        cropped = max(0, -(low // step))
        targets = range(low + cropped * step, shape[-1], step)[: max(0, size - cropped)]
        kept.append(slice(cropped, cropped + len(targets)))
        places.append(slice(targets.start, targets.stop, step))
    result = np.full(shape, padding_value)
    result[tuple(places)] = operand[tuple(kept)]
    return result

"""Ops that move blocks of an image to its batch or its channels, and back."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import Size, Sizes, element_count

from opwright_kernels.array.padding import interior, known_margins, padded
from opwright_kernels.common.parameters import integers, total
from opwright_kernels.common.windows import copy_runs

KnownMargins: TypeAlias = Sequence[tuple[Size, Size]] | None

_VECTOR = 4
"""The number of channels on the last axis in the format NCHW_VECT_C."""


def _merged(blocks: Array, *shape: int) -> Array:
    """`blocks.reshape(shape)`, but faster for images of few channels."""
    if not blocks.size or blocks.dtype.hasobject:
        return blocks.reshape(shape)
    result = np.empty(blocks.shape, blocks.dtype)
    copy_runs(result, blocks)
    return result.reshape(shape)


def _divided(size: Size, by: Size, label: str) -> Size:
    if size is None or by is None:
        return None
    if size % by:
        raise ShapeError(f"{label} is {size}, but must be a multiple of {by}.")
    return size // by


def _spatial_axes(
    shape: Sizes, block: Sizes, margins: KnownMargins
) -> list[tuple[Size, Size, tuple[Size, Size]]]:
    """For each spatial axis, its size, the block's size and the margins."""
    if any(size is not None and size < 1 for size in block):
        raise ShapeError(f"block_shape is {list(block)}, but its sizes must be at least 1.")
    return list(zip(shape[1:], block, margins or [(None, None)] * len(block), strict=False))


def _batched_shape(shape: Shape, block: Sizes | None, margins: KnownMargins) -> Shape:
    if shape is None or block is None:
        return None if shape is None else (None,) * len(shape)
    spatial = [
        _divided(total(size, *both), step, f"the padded size of axis {axis}")
        for axis, (size, step, both) in enumerate(_spatial_axes(shape, block, margins), 1)
    ]
    return (element_count((shape[0], *block)), *spatial, *shape[1 + len(block) :])


def _unbatched_shape(shape: Shape, block: Sizes | None, margins: KnownMargins) -> Shape:
    if shape is None or block is None:
        return None if shape is None else (None,) * len(shape)
    spatial: list[Size] = []
    for size, step, both in _spatial_axes(shape, block, margins):
        whole, cropped = element_count((size, step)), total(*both)
        if whole is not None and cropped is not None and cropped > whole:
            raise ShapeError(f"crops has {list(both)} for an axis of size {whole}; it is too much.")
        spatial.append(None if whole is None or cropped is None else whole - cropped)
    batch = _divided(shape[0], element_count(block), "the batch size")
    return (batch, *spatial, *shape[1 + len(block) :])


@shape_rule("SpaceToBatchND")
def space_to_batch_nd_shape(x: Static, block_shape: Static, paddings: Static) -> Shape:
    return _batched_shape(x.shape, integers(block_shape), known_margins(paddings, "paddings"))


@kernel("SpaceToBatchND")
def space_to_batch_nd(x: Array, block_shape: Array, paddings: Array, *, T: DType) -> Array:
    block = block_shape.tolist()
    m, rest = len(block), x.shape[1 + len(block) :]
    x = padded(x, [(0, 0), *paddings.tolist(), *[(0, 0)] * len(rest)], zeros((), T))
    counts = [size // step for size, step in zip(x.shape[1:], block, strict=False)]
    blocks = x.reshape(len(x), *chain(*zip(counts, block, strict=True)), math.prod(rest))
    moved = blocks.transpose(*range(2, 2 * m + 1, 2), 0, *range(1, 2 * m, 2), -1)
    return _merged(moved, len(x) * math.prod(block), *counts, *rest)


@shape_rule("BatchToSpaceND")
def batch_to_space_nd_shape(x: Static, block_shape: Static, crops: Static) -> Shape:
    return _unbatched_shape(x.shape, integers(block_shape), known_margins(crops, "crops"))


@kernel("BatchToSpaceND")
def batch_to_space_nd(x: Array, block_shape: Array, crops: Array) -> Array:
    block = block_shape.tolist()
    m, batch = len(block), len(x) // math.prod(block)
    counts, rest = x.shape[1 : 1 + m], x.shape[1 + m :]
    blocks = x.reshape(*block, batch, *counts, math.prod(rest))
    moved = blocks.transpose(m, *chain(*[(m + 1 + axis, axis) for axis in range(m)]), -1)
    spatial = [count * step for count, step in zip(counts, block, strict=True)]
    return _merged(moved, batch, *spatial, *rest)[:, *interior(spatial, crops.tolist())]


@shape_rule("SpaceToBatch")
def space_to_batch_shape(x: Static, paddings: Static, *, block_size: int) -> Shape:
    margins = known_margins(paddings, "paddings")
    return _batched_shape(x.shape or (None,) * 4, (block_size,) * 2, margins)


@kernel("SpaceToBatch")
def space_to_batch(x: Array, paddings: Array, *, block_size: int, T: DType) -> Array:
    return space_to_batch_nd(x, np.full(2, block_size), paddings, T=T)


@shape_rule("BatchToSpace")
def batch_to_space_shape(x: Static, crops: Static, *, block_size: int) -> Shape:
    margins = known_margins(crops, "crops")
    return _unbatched_shape(x.shape or (None,) * 4, (block_size,) * 2, margins)


@kernel("BatchToSpace")
def batch_to_space(x: Array, crops: Array, *, block_size: int) -> Array:
    return batch_to_space_nd(x, np.full(2, block_size), crops)


def _to_nhwc(x: Array, data_format: str) -> Array:
    if data_format == "NHWC":
        return x
    x = np.moveaxis(x, 1, 3)
    return x.reshape(*x.shape[:3], x.shape[3] * _VECTOR) if data_format == "NCHW_VECT_C" else x


def _from_nhwc(x: Array, data_format: str) -> Array:
    if data_format == "NCHW_VECT_C":
        x = x.reshape(*x.shape[:3], x.shape[3] // _VECTOR, _VECTOR)
    return x if data_format == "NHWC" else np.moveaxis(x, 3, 1)


@kernel("SpaceToDepth")
def space_to_depth(x: Array, *, block_size: int, data_format: str) -> Array:
    x = _to_nhwc(x, data_format)
    batch, height, width, depth = x.shape
    rows, columns = height // block_size, width // block_size
    blocks = x.reshape(batch, rows, block_size, columns, block_size * depth).swapaxes(2, 3)
    return _from_nhwc(_merged(blocks, batch, rows, columns, block_size**2 * depth), data_format)


@kernel("DepthToSpace")
def depth_to_space(x: Array, *, block_size: int, data_format: str) -> Array:
    x = _to_nhwc(x, data_format)
    batch, rows, columns, depth = x.shape
    blocks = x.reshape(batch, rows, columns, block_size, depth // block_size).swapaxes(2, 3)
    shape = (batch, rows * block_size, columns * block_size, depth // block_size**2)
    return _from_nhwc(_merged(blocks, *shape), data_format)

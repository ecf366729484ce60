"""Features as dense, sparse and ragged tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.dtypes import as_dtype

from opwright_kernels.common.rows import places, sparse_layout, splits_of
from opwright_kernels.parsing.features import Batch

_Types: TypeAlias = Sequence[DType]


def _shapes(
    batch: Shape, sparse_types: _Types, dense_shapes: Sequence[Shape]
) -> tuple[list[Shape], ...]:
    if any(shape is None or None in shape[1:] for shape in dense_shapes):
        raise ShapeError(f"dense_shapes is {dense_shapes}, but only a first size may be unknown.")
    rank, count = None if batch is None else len(batch) + 1, len(sparse_types)
    dense = [None if batch is None else (*batch, *(shape or ())) for shape in dense_shapes]
    return [(None, rank)] * count, [(None,)] * count, [(rank,)] * count, dense


@shape_rule("ParseExample")
def parsed_shapes(
    serialized: Static, *others: Any, sparse_types: _Types, dense_shapes: Sequence[Shape]
) -> tuple[list[Shape], ...]:
    return _shapes((serialized.size(0),), sparse_types, dense_shapes)


@shape_rule("ParseExampleV2")
def parsed_v2_shapes(
    serialized: Static,
    *others: Any,
    sparse_types: _Types,
    ragged_value_types: _Types,
    dense_shapes: Sequence[Shape],
) -> tuple[list[Shape], ...]:
    count = len(ragged_value_types)
    ragged: list[Shape] = [(None,)] * count
    rows = serialized.size(0) if serialized.rank else None
    splits: list[Shape] = [(None if rows is None else rows + 1,)] * count
    return *_shapes(serialized.shape, sparse_types, dense_shapes), ragged, splits


def _dense(batch: Batch, key: bytes, default: Array, shape: Any) -> Array:
    values, lengths, present = batch.feature(key, as_dtype(default.dtype))
    varies = None in shape
    size = math.prod(shape[varies:])
    if default.size not in ((1,) if varies else (0, size)):
        raise ShapeError(f"the default of {key!r} has shape {default.shape}, which does not fit.")
    wrong = lengths % max(size, 1) != 0 if varies else present & (lengths != size)
    if wrong.any():
        raise ShapeError(
            f"{key!r} of example {wrong.argmax()} has {lengths[wrong][0]} values, which do not fit "
            f"the shape {shape}."
        )
    if not (default.size or present.all()):
        raise ArgumentError(f"example {present.argmin()} lacks {key!r}, which has no default.")
    width = int(lengths.max(initial=0)) if varies else size
    result = np.empty((len(lengths), width), default.dtype)
    if default.size:
        result[:] = default.ravel()
    result[places(lengths)] = values
    return result.reshape(len(lengths), *[width // max(size, 1)] * varies, *shape[varies:])


@kernel("ParseExampleV2")
def parse_v2(
    serialized: Array,
    names: Array,
    sparse_keys: Array,
    dense_keys: Array,
    ragged_keys: Array,
    dense_defaults: list[Array],
    *,
    sparse_types: _Types,
    dense_shapes: Sequence[Shape],
    ragged_value_types: _Types = (),
    ragged_split_types: _Types = (),
) -> tuple[list[Array], ...]:
    batch, skipped = Batch(serialized), 1 - serialized.ndim
    sparse = list(map(batch.feature, sparse_keys, sparse_types))
    layouts = [sparse_layout(lengths) for _, lengths, _ in sparse]
    dense = zip(dense_keys, dense_defaults, dense_shapes, strict=True)
    ragged = list(map(batch.feature, ragged_keys, ragged_value_types))
    return (
        [indices[:, skipped:] for indices, _ in layouts],
        [values for values, _, _ in sparse],
        [shape[skipped:] for _, shape in layouts],
        [_dense(batch, *each)[(0,) * skipped + (...,)] for each in dense],
        [values for values, _, _ in ragged],
        list(map(splits_of, (lengths for _, lengths, _ in ragged), ragged_split_types)),
    )


@kernel("ParseExample")
def parse(
    *inputs: Any, sparse_types: _Types, dense_shapes: Sequence[Shape]
) -> tuple[list[Array], ...]:
    serialized, names, sparse_keys, dense_keys, defaults = inputs
    groups: list[list[Array]] = [sparse_keys, dense_keys, []]
    sparse, dense, ragged = (np.array([key.item() for key in keys], object) for keys in groups)
    attrs: dict[str, Any] = {"sparse_types": sparse_types, "dense_shapes": dense_shapes}
    return parse_v2(serialized, names, sparse, dense, ragged, defaults, **attrs)[:4]

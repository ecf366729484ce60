"""Measuring, cutting, joining and splitting strings."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import repeat
from operator import getitem, itemgetter
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, Shape, Static, kernel, shape_rule
from opwright.shapes import broadcast, merge, normalize_axis

from opwright_kernels.strings.elements import collect, each, items, to_bytes, to_text
from opwright_kernels.strings.tokens import as_sparse


@kernel("StringLength")
def length(x: Array, *, unit: str) -> Array:
    return each(len, x if unit == "BYTE" else each(to_text, x), np.int32)


def _change_case(method: str, x: Array, *, encoding: str) -> Array:
    if not encoding:
        return each(getattr(bytes, method), x)
    return collect(map(to_bytes, map(getattr(str, method), map(to_text, items(x)))), x.shape)


kernel("StringLower")(partial(_change_case, "lower"))
kernel("StringUpper")(partial(_change_case, "upper"))


@kernel("StringStrip")
def strip(x: Array) -> Array:
    return each(bytes.strip, x)


@shape_rule("Substr")
def substr_shape(x: Static, pos: Static, size: Static) -> Shape:
    return broadcast(x.shape, merge(pos.shape, size.shape))


@kernel("Substr")
def substr(x: Array, pos: Array, size: Array, *, unit: str) -> Array:
    texts = x if unit == "BYTE" else each(to_text, x)
    pieces = _cut(texts, pos, size)
    return pieces if unit == "BYTE" else each(to_bytes, pieces)


def _cut(texts: Array, pos: Array, size: Array) -> Array:
    if pos.ndim == 0 and 0 <= pos <= min(map(len, items(texts)), default=0):
        return each(itemgetter(slice(int(pos), None if size < 0 else int(pos) + int(size))), texts)
    texts, lengths, pos, size = np.broadcast_arrays(texts, each(len, texts, np.int64), pos, size)
    outside = (pos > lengths) | (pos < -lengths)
    if outside.any():
        first = outside.argmax()
        raise ArgumentError(
            f"pos is {pos.flat[first]}, but {texts.flat[first]!r:.80} has length "
            f"{lengths.flat[first]}."
        )
    start = np.where(pos < 0, pos + lengths, pos)
    stop = start + np.where(size < 0, lengths, np.minimum(size, lengths))
    pieces: Any = map(getitem, items(texts), map(slice, items(start), items(stop)))
    return collect(pieces, texts.shape)


@shape_rule("StringJoin")
def join_shape(inputs: list[Static]) -> Shape:
    shape: Shape = None
    for x in inputs:
        if x.shape:
            shape = merge(shape, x.shape)
    # An input of unknown rank may be a scalar, so it decides nothing.
    return () if all(x.shape == () for x in inputs) else shape


@kernel("StringJoin")
def join(inputs: list[Array], *, separator: str) -> Any:
    if not inputs:
        return b""
    arrays = np.broadcast_arrays(*inputs)
    rows = zip(*map(items, arrays), strict=True)
    return collect(map(to_bytes(separator).join, rows), arrays[0].shape)


def _joined_axes(indices: Array, rank: int) -> list[int]:
    axes = [normalize_axis(axis, rank, "reduction_indices") for axis in items(indices)]
    if len(set(axes)) < len(axes):
        raise ArgumentError(f"reduction_indices is {indices.tolist()}, which repeats an axis.")
    return axes


def _joined_shape(shape: Sequence[Any], axes: list[int], keep_dims: bool) -> tuple[Any, ...]:
    return tuple(1 if i in axes else n for i, n in enumerate(shape) if keep_dims or i not in axes)


@shape_rule("ReduceJoin")
def reduce_join_shape(x: Static, indices: Static, *, keep_dims: bool) -> Shape:
    if x.shape is None:
        return None
    if indices.value is None:
        return (None,) * len(x.shape) if keep_dims else None
    return _joined_shape(x.shape, _joined_axes(indices.value, len(x.shape)), keep_dims)


@kernel("ReduceJoin")
def reduce_join(x: Array, indices: Array, *, keep_dims: bool, separator: str) -> Array:
    axes = _joined_axes(indices, x.ndim)
    shape = _joined_shape(x.shape, axes, keep_dims)
    ordered = np.moveaxis(x, axes, [-1 - place for place in range(len(axes))])
    rows = ordered.reshape(math.prod(shape), math.prod(x.shape[axis] for axis in axes))
    return collect(map(to_bytes(separator).join, rows.tolist()), shape)


@kernel("StringSplitV2")
def split(x: Array, sep: Array, *, maxsplit: int) -> tuple[Array, Array, Array]:
    separator = sep.item() or None
    if not maxsplit:
        return as_sparse([[text] for text in items(x)])
    return as_sparse(list(map(bytes.split, items(x), repeat(separator), repeat(maxsplit))))

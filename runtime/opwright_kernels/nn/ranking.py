"""Picking the largest elements of rows."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, Static, kernel, shape_rule

from opwright_kernels.common.precision import widened


def _count(given: Static, name: str, rows: Static, spare: int) -> int | None:
    """A scalar input, if it is known. It must leave `spare` elements of each row."""
    value, length = given.value, rows.size(-1)
    if value is None:
        return None
    if value < 0:
        raise ArgumentError(f"{name} is {value}, but must not be negative.")
    if length is not None and int(value) + spare > length:
        limit = "less than" if spare else "at most"
        raise ArgumentError(f"{name} is {value}, but must be {limit} a row's length, {length}.")
    return int(value)


@shape_rule("TopKV2")
def top_k_shape(input: Static, k: Static, *, index_type: DType) -> tuple[Shape, Shape]:
    count, length = _count(k, "k", input, 0), input.size(-1)
    if length is not None and length - 1 > np.iinfo(index_type).max:
        raise ArgumentError(f"index_type is {index_type.__name__}: too small for rows of {length}.")
    shape = None if input.shape is None else (*input.shape[:-1], count)
    return shape, shape


@kernel("TopKV2")
def top_k(input: Array, k: Array, *, index_type: DType) -> tuple[Array, Array]:
    count, length = int(k), input.shape[-1]
    shape = (*input.shape[:-1], count)
    if 0 in shape:
        return np.empty(shape, input.dtype), np.empty(shape, index_type)
    rows = widened(input).reshape(-1, length)
    starts = np.arange(0, rows.size, length)[:, None]
    if count == 1:
        indices = rows.argmax(1)[:, None]
    elif 2 * count > length:
        indices = _descending_order(rows)[:, :count]
    else:
        chosen = np.flatnonzero(_among_largest(rows, count)).reshape(-1, count)
        indices = np.take_along_axis(chosen, _descending_order(rows.take(chosen)), 1) - starts
    return input.take(indices + starts).reshape(shape), indices.astype(index_type).reshape(shape)


def _among_largest(rows: Array, count: int) -> Array:
    """A mask of exactly `count` elements of each row."""
    least = np.partition(rows, -count)[:, -count, None]
    mask: Array = ~(rows < least)
    if np.count_nonzero(mask) == len(rows) * count:
        return mask
    # Some rows tie at the boundary, and the earliest of the tied elements must win.
    crowded = np.flatnonzero(mask.sum(1) > count)
    rows, least = rows[crowded], least[crowded]
    tied = (rows == least) | (np.isnan(rows) & np.isnan(least))
    above = mask[crowded] & ~tied & ~np.isnan(least)
    room = count - above.sum(1, keepdims=True)
    mask[crowded] = above | (tied & (tied.cumsum(1) <= room))
    return mask


def _descending_order(rows: Array) -> Any:
    """A stable argsort from the largest down. Negating would overflow, so rows are mirrored."""
    return rows.shape[1] - 1 - np.argsort(rows[:, ::-1], kind="stable")[:, ::-1]


@shape_rule("NthElement")
def nth_element_shape(input: Static, n: Static) -> None:
    _count(n, "n", input, 1)


@kernel("NthElement")
def nth_element(input: Array, n: Array, *, reverse: bool) -> Array:
    position = -1 - int(n) if reverse else int(n)
    return np.partition(widened(input), position)[..., position].astype(input.dtype)


@kernel("InTopKV2")
def in_top_k(predictions: Array, targets: Array, k: Array) -> Array:
    result = np.zeros(len(targets), np.bool_)
    rows = np.flatnonzero((targets >= 0) & (targets < predictions.shape[1]))
    own = predictions[rows, targets[rows], None]
    # A target that scores poorly is beaten within the first few classes, which spares the rest.
    hopeful = _count_above(predictions[rows, : 16 * max(int(k), 0)], own) < k
    rows, own = rows[hopeful], own[hopeful]
    scores = predictions if len(rows) == len(predictions) else predictions[rows]
    result[rows] = (_count_above(scores, own) < k) & np.isfinite(scores).all(1)
    return result


def _count_above(rows: Array, least: Array) -> Any:
    return (rows > least).view(np.uint8).sum(1, np.min_scalar_type(rows.shape[1]))

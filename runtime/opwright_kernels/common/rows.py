"""Rows of different lengths, as one vector and the `splits` at which its rows begin and end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from opwright import ArgumentError, Array


def row_lengths(splits: Array, total: int, name: str) -> Array:
    """The lengths of the rows, which must use up all `total` items."""
    lengths = np.diff(splits) if splits.ndim == 1 else splits
    if (
        splits.ndim != 1
        or not len(splits)
        or splits[0]
        or splits[-1] != total
        or (lengths < 0).any()
    ):
        shown = np.array2string(splits, threshold=10, separator=", ")
        raise ArgumentError(
            f"{name} is {shown}, but must be a vector that rises from 0 to {total}."
        )
    return lengths


def nested_lengths(nested_splits: Sequence[Array], total: int, name: str) -> list[Array]:
    """The same for rows of rows, outermost first."""
    totals = [*(splits.size - 1 for splits in nested_splits[1:]), total]
    pairs = enumerate(zip(nested_splits, totals, strict=True))
    return [row_lengths(splits, count, f"{name}[{at}]") for at, (splits, count) in pairs]


def splits_of(lengths: Array, dtype: Any = np.int64) -> Array:
    splits = np.zeros(len(lengths) + 1, dtype)
    np.cumsum(lengths, out=splits[1:])
    return splits


def places(lengths: Array) -> tuple[Array, Array]:
    """For each item, its row and its position in that."""
    rows = np.repeat(np.arange(len(lengths), dtype=np.int64), lengths)
    return rows, np.arange(len(rows)) - splits_of(lengths)[rows]


def sparse_layout(lengths: Array) -> tuple[Array, Array]:
    """The indices and the dense shape of a sparse matrix with these rows."""
    return np.stack(places(lengths), 1), np.array([len(lengths), lengths.max(initial=0)], np.int64)

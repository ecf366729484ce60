"""Hashing strings, and crossing features."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np
from opwright import ArgumentError, Array, kernel

from opwright_kernels.common.hashes import chained, fingerprints, sip_hashes
from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.rows import sparse_layout, splits_of
from opwright_kernels.strings.elements import each


def _buckets(hashes: Array, count: int) -> Array:
    return np.asarray(hashes % np.uint64(count), np.int64)


def _as_text(x: Array) -> Array:
    return x if x.dtype.hasobject else each(b"%d".__mod__, x)


@kernel("StringToHashBucketFast", "_TensorToHashBucketFast")
def hash_fast(x: Array, *, num_buckets: int) -> Array:
    return _buckets(fingerprints(_as_text(x)), num_buckets)


@kernel("StringToHashBucketStrong")
def hash_strong(x: Array, *, num_buckets: int, key: tuple[int, ...]) -> Array:
    return _buckets(sip_hashes(x, key), num_buckets)


def _features(
    indices: list[Array], values: list[Array], shapes: list[Array], dense: list[Array]
) -> Iterator[tuple[Array, Array]]:
    """The values of each feature, and how many of them each example has."""
    sizes = {*(int(shape[0]) for shape in shapes), *map(len, dense)}
    if len(sizes) > 1 or min(sizes) < 0:
        raise ArgumentError(f"the features have {sorted(sizes)} rows, but need one batch size.")
    (batch,) = sizes
    for points, flat in zip(indices, values, strict=True):
        require_in_range(points[:, 0], batch, "the rows of indices")
        if len(points) != len(flat):
            raise ArgumentError(f"a feature has {len(points)} indices, but {len(flat)} values.")
        yield flat, np.bincount(points[:, 0], minlength=batch)
    yield from ((matrix.ravel(), np.full(batch, matrix.shape[1])) for matrix in dense)


@kernel("SparseCross")
def cross(
    *inputs: list[Array], hashed_output: bool, num_buckets: int, hash_key: int
) -> tuple[Array, Array, Array]:
    features = list(_features(*inputs))
    indices, shape = sparse_layout(np.prod([counts for _, counts in features], 0))
    rows, rest = indices.T
    picked: list[Array] = []
    for flat, counts in reversed(features):
        if hashed_output:
            flat = fingerprints(flat) if flat.dtype.hasobject else flat.astype(np.uint64)
        else:
            flat = _as_text(flat)
        rest, position = np.divmod(rest, counts[rows])
        picked.insert(0, flat[splits_of(counts)[rows] + position])
    if not hashed_output:
        return indices, reduce(lambda a, b: a + np.array(b"_X_", object) + b, picked), shape
    hashes = reduce(chained, picked, np.full(len(rows), hash_key % 2**64, np.uint64))
    return indices, _buckets(hashes, num_buckets or 2**63 - 1), shape

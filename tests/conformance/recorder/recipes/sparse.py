"""Ops on sparse tensors, given as indices, values and a dense shape."""

import math
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    recipe,
    refusal,
)

NUMBERS = (*WIDE_FLOATS, np.int32, *COMPLEX, np.float32, np.float16)
ANY = (*WIDE_FLOATS, np.int64, np.bool_, object, np.complex64, np.uint8)


def _values(r: Rand, shape: list[int], dtype: Any) -> np.ndarray:
    """Narrow floats are multiples of a quarter, so that their sums are exact in any order."""
    if dtype is object:
        return np.array(
            [r.pick([b"", b"a", b"b\0", "é".encode()]) for _ in range(math.prod(shape))], object
        ).reshape(shape)
    if dtype in (np.float16, np.float32):
        return np.asarray(r.array(shape, np.int32, -8, 8) / 4, dtype)
    return r.array(shape, dtype)


def _indices(
    r: Rand, shape: list[int], *, ordered: bool = False, repeats: bool = False
) -> np.ndarray:
    """Up to half of the cells; none at all in one case of each op."""
    cells = math.prod(shape)
    flat = r.rng.choice(
        cells, 0 if r.index == 7 else r.int(max(cells // 4, 1), max(cells // 2, 1)), replace=False
    )
    flat = np.concatenate([flat, flat[:2]]) if repeats else flat
    return np.stack(np.unravel_index(np.sort(flat) if ordered else flat, shape), -1).astype(
        np.int64
    )


def _ones(*shape: int) -> np.ndarray:
    return np.ones(shape, np.float32)


@recipe("SparseToDense", group="sparse", count=21)
def _to_dense(r: Rand) -> Arguments:
    attrs = r.cycle([{}, {"validate_indices": False}, {"validate_indices": True}])
    dtype, index, flat = r.cycle(ANY), r.pick(INDICES), r.index in (2, 4, 9, 10)
    shape = [7] if flat else r.shape(1, 3, low=2)
    indices = _indices(r, shape, ordered=attrs.get("validate_indices", True))
    values = _values(r, [] if r.index % 5 == 0 or r.index == 9 else [len(indices)], dtype)
    if flat:  # a vector's indices may be a vector, or one scalar
        indices = indices[0, 0] if r.index == 9 else indices[:, 0]
    tensors = {
        "sparse_indices": indices.astype(index),
        "output_shape": np.array(shape, index),
        "sparse_values": values,
    }
    return tensors | {"default_value": _values(r, [], dtype)} | attrs


for _at, _count in (
    ([[0, 3]], 1),
    ([[-1, 0]], 1),
    ([[1, 0], [0, 1]], 2),
    ([[0, 1], [0, 1]], 2),
    ([[0, 1], [1, 1]], 3),
):
    refusal("SparseToDense")(
        lambda r, at=_at, count=_count: {
            "sparse_indices": np.int64(at),
            "output_shape": np.int64([2, 3]),
            "sparse_values": _ones(count),
            "default_value": np.float32(0),
        }
    )


def _operand(r: Rand, shape: list[int], dtype: Any, index: Any) -> Arguments:
    """Repeated indices add up."""
    indices = _indices(r, shape, repeats=r.index % 3 == 0)
    return {"a_indices": indices.astype(index), "a_values": _values(r, [len(indices)], dtype)}


@recipe("SparseTensorDenseMatMul", group="sparse", count=28)
def _matmul(r: Rand) -> Arguments:
    attrs = r.cycle(
        [
            {},
            {"adjoint_a": True},
            {"adjoint_b": True, "adjoint_a": False},
            {"adjoint_a": True, "adjoint_b": True},
        ]
    )
    (rows, inner, columns), dtype = r.shape(3, 3, low=2, high=5), r.cycle(NUMBERS)
    left = [inner, rows] if attrs.get("adjoint_a") else [rows, inner]
    right = [columns, inner] if attrs.get("adjoint_b") else [inner, columns]
    return (
        _operand(r, left, dtype, r.pick(INDICES))
        | {"a_shape": np.int64(left), "b": _values(r, right, dtype)}
        | attrs
    )


@recipe("SparseTensorDenseAdd", group="sparse", count=14)
def _add(r: Rand) -> Arguments:
    shape, dtype, index = r.shape(1, 4, low=2, high=3), r.cycle(NUMBERS), r.pick(INDICES)
    return _operand(r, shape, dtype, index) | {
        "a_shape": np.array(shape, index),
        "b": _values(r, shape, dtype),
    }


for _at, _dense in (([[0, 3]], [3, 3]), ([[-1, 0]], [3, 3]), ([[0, 0]], [1, 3])):
    refusal("SparseTensorDenseMatMul SparseTensorDenseAdd")(
        lambda r, at=_at, b=_dense: {
            "a_indices": np.int64(at),
            "a_values": _ones(1),
            "a_shape": np.int64([3, 3]),
            "b": _ones(*b),
        }
    )


def _input(r: Rand, dtype: Any) -> Arguments:
    shape = r.shape(1, 3, low=2, high=5)
    indices = _indices(r, shape)
    return {
        "input_indices": indices,
        "input_values": _values(r, [len(indices)], dtype),
        "input_shape": np.int64(shape),
    }


@recipe("SparseReorder", group="sparse", count=14)
def _reorder(r: Rand) -> Arguments:
    return _input(r, r.cycle(ANY))


@refusal("SparseReorder")
def _more_values_than_indices(r: Rand) -> Arguments:
    return {
        "input_indices": np.int64([[1, 0], [0, 1]]),
        "input_values": _ones(3),
        "input_shape": np.int64([2, 2]),
    }


@recipe("SparseReduceSum", group="sparse", count=21)
def _reduce_sum(r: Rand) -> Arguments:
    """At least one axis: with none the kernel reduces nothing, though its documentation says
    everything.
    """
    arguments = _input(r, r.cycle(NUMBERS))
    rank = len(arguments["input_shape"])
    axes = [axis - rank * r.flag() for axis in r.rng.permutation(rank)[: r.int(1, rank)]]
    attrs = r.cycle([{}, {"keep_dims": True}, {"keep_dims": False}])
    return arguments | {"reduction_axes": np.int32(axes[0] if r.index % 5 == 4 else axes)} | attrs


@refusal("SparseReduceSum")
def _axis_out_of_range(r: Rand) -> Arguments:
    return _input(r, np.float32) | {"reduction_axes": np.int32([3])}


@recipe("SparseReshape", group="sparse", count=14)
def _reshape(r: Rand) -> Arguments:
    shapes = [[24], [4, 6], [6, 4], [2, 3, 4], [3, 1, 8], [2, 2, 3, 2]]
    old, new = r.pick(shapes), list(r.pick(shapes))
    if r.index % 2:
        new[r.int(0, len(new) - 1)] = -1
    return {
        "input_indices": _indices(r, old),
        "input_shape": np.int64(old),
        "new_shape": np.int64(new),
    }


for _new in ([5], [4, -1], [-1, -1], [-2, 3]):
    refusal("SparseReshape")(
        lambda r, new=_new: {
            "input_indices": np.int64([[0, 1]]),
            "input_shape": np.int64([2, 3]),
            "new_shape": np.int64(new),
        }
    )


@recipe("SparseFillEmptyRows", group="sparse", count=16)
def _fill_empty_rows(r: Rand) -> Arguments:
    """Rows may come in any order; the entries within a row keep theirs."""
    shape, dtype = [r.int(3, 7), *r.shape(1, 2, high=3)], r.cycle(ANY)
    indices = _indices(r, shape, ordered=r.index % 2 == 0)
    if r.index == 4:  # no row is empty
        indices = np.int64([[row, *[0] * (len(shape) - 1)] for row in range(shape[0])])
    else:
        indices = indices[indices[:, 0] != r.int(0, shape[0] - 1)]
    values = {"values": _values(r, [len(indices)], dtype), "default_value": _values(r, [], dtype)}
    return {"indices": indices, "dense_shape": np.int64(shape)} | values


for _row in (3, -1):
    refusal("SparseFillEmptyRows")(
        lambda r, row=_row: {
            "indices": np.int64([[row, 0]]),
            "values": _ones(1),
            "dense_shape": np.int64([3, 2]),
            "default_value": _ones(),
        }
    )

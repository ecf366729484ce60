"""Samples of the ops on sparse tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from opwright import Array, samples

from opwright_kernels.samples.common import Arguments, axes, by_position, rows

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _sparse(draw: Sampler, shape: Sequence[int], *, is_sorted: bool = False) -> Array:
    """The first input: different indices into a tensor of this shape."""
    places = rows(draw, draw.input_names[0], shape, [draw.size() * 2])
    different = np.unique(places, axis=0)
    return different if is_sorted else different[draw.permutation(len(different))]


def _triple(draw: Sampler, shape: Sequence[int]) -> Arguments:
    places = _sparse(draw, shape)
    return by_position(draw, places, draw.array(draw.input_names[1], [len(places)]), shape)


@samples("SparseFillEmptyRows", "SparseReorder")
def alone(draw: Sampler) -> Arguments:
    return _triple(draw, draw.shape(1))


@samples("SparseFillEmptyRowsGrad")
def fill_empty_rows_grad(draw: Sampler) -> Arguments:
    grad = draw.array("grad_values")
    return by_position(draw, draw.permutation(len(grad))[draw.integer(0, 1) :], grad)


@samples("SparseReduceSum")
def reduce_sum(draw: Sampler) -> Arguments:
    shape = draw.shape()
    return _triple(draw, shape) | {"reduction_axes": axes(draw, len(shape))}


@samples("SparseReshape")
def reshape(draw: Sampler) -> Arguments:
    shape = draw.shape()
    return by_position(draw, _sparse(draw, shape), shape, draw.choice([shape[::-1], [-1]]))


@samples("SparseTensorDenseAdd")
def dense_add(draw: Sampler) -> Arguments:
    b = draw.array("b", draw.shape())
    return _triple(draw, b.shape) | {"b": b}


@samples("SparseTensorDenseMatMul")
def dense_product(draw: Sampler) -> Arguments:
    m, k, n = draw.shape(3, 3)
    b = draw.array("b", (n, k) if draw.attr("adjoint_b") else (k, n))
    return _triple(draw, (k, m) if draw.attr("adjoint_a") else (m, k)) | {"b": b}


@samples("SparseToDense")
def to_dense(draw: Sampler) -> Arguments:
    shape = draw.shape(1)
    places = _sparse(draw, shape, is_sorted=draw.attr("validate_indices"))
    values = draw.array("sparse_values", draw.choice([[len(places)], []]))
    return by_position(draw, places, shape, values)

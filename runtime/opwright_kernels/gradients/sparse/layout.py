"""Gradients of the ops that move the entries of a sparse tensor."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    Gather,
    InvertPermutation,
)
from opwright_ops.sparse import (
    SparseFillEmptyRows,
    SparseFillEmptyRowsGrad,
    SparseReorder,
    SparseToDense,
)

from opwright_kernels.array.subscripts import subscript
from opwright_kernels.gradients.common.broadcasting import unbroadcast
from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import (
    kept_gradient,
    numbered,
    sum_of_all,
    written_gradient,
)
from opwright_kernels.gradients.common.operands import shape_of


@gradient(SparseToDense)
def to_dense_gradient(
    scope: Scope, inputs: SparseToDense.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    ops, points = Ops.create(scope), inputs.sparse_indices
    if points.shape is None or len(points.shape) < 2:
        sizes = ops.array.concat_v2([shape_of(scope, points), [1, 1]], 0)
        points = ops.array.reshape(points, subscript(scope, sizes, np.s_[:2]))
    if inputs.validate_indices:  # then no entry overwrites another
        written: Operand = ops.array.gather_nd(grad, points)
    else:
        written = written_gradient(scope, grad, points)
    return {
        "sparse_values": unbroadcast(scope, written, inputs.sparse_values),
        "default_value": sum_of_all(scope, kept_gradient(scope, grad, points)),
    }


@gradient(SparseReorder)
def reorder_gradient(
    scope: Scope, inputs: SparseReorder.Inputs[T], _: None, grad: Operand[T]
) -> Gradients:
    entries = numbered(scope, shape_of(scope, inputs.input_values))
    order = SparseReorder.create(scope, inputs.input_indices, entries, inputs.input_shape)
    places = InvertPermutation.create(scope, order.output_values)
    return {"input_values": Gather.create(scope, grad, places)}


@gradient(SparseFillEmptyRows)
def fill_empty_rows_gradient(
    scope: Scope, inputs: SparseFillEmptyRows.Inputs[T], _: None, grad: Operand[T], *unused: None
) -> Gradients:
    places = SparseFillEmptyRows(inputs.op).reverse_index_map
    d_values, d_default_value = SparseFillEmptyRowsGrad.create(scope, places, grad)
    return {"values": d_values, "default_value": d_default_value}


@gradient(SparseFillEmptyRowsGrad)
def fill_empty_rows_grad_gradient(
    scope: Scope, inputs: SparseFillEmptyRowsGrad.Inputs[T], old: Operand[T], new: Operand[T]
) -> Gradients:
    ops = Ops.create(scope)
    filled = ops.array.fill(shape_of(scope, inputs.grad_values), new)
    places = ops.array.expand_dims(inputs.reverse_index_map, 1)
    cleared = kept_gradient(scope, filled, places)
    return {"grad_values": ops.array.tensor_scatter_add(cleared, places, old)}

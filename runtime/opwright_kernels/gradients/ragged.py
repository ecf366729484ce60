"""These ops only move values, so doing the same to the values' numbers shows where each went."""

from __future__ import annotations

from typing import Any

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.ragged import RaggedGather, RaggedTensorToSparse, RaggedTensorToTensor

from opwright_kernels.gradients.common.dtypes import Index, Index2, T
from opwright_kernels.gradients.common.indexing import numbered, reshaped_like
from opwright_kernels.gradients.common.operands import shape_of


def _sent_back(
    scope: Scope, grad: Operand[T], numbers: Operand[Any], source: Operand[Any]
) -> Operand[T]:
    """`numbers` has the element of `source` that each one of `grad` is for, or else -1."""
    ops = Ops.create(scope)
    sums = ops.math.unsorted_segment_sum(grad, numbers, ops.array.size(source))
    return reshaped_like(scope, sums, source)


@gradient(RaggedTensorToTensor)
def to_tensor_gradient(
    scope: Scope, inputs: RaggedTensorToTensor.Inputs[T, Index, Index2], grad: Operand[T]
) -> Gradients:
    def moved(values: Any, default: Any) -> Operand[T]:
        rows = inputs.row_partition_tensors, inputs.row_partition_types
        return RaggedTensorToTensor.create(scope, inputs.shape, values, default, *rows)

    values, default = inputs.values, inputs.default_value
    shape = shape_of(scope, values)
    of_values = moved(numbered(scope, shape), -1)
    nothing = Ops.create(scope).array.fill(shape, -1)
    of_default = moved(nothing, numbered(scope, shape_of(scope, default)))
    return {
        "values": _sent_back(scope, grad, of_values, values),
        "default_value": _sent_back(scope, grad, of_default, default),
    }


@gradient(RaggedTensorToSparse)
def to_sparse_gradient(
    scope: Scope,
    inputs: RaggedTensorToSparse.Inputs[T, Index],
    indices: None,
    grad: Operand[T],
    shape: None,
) -> Gradients:
    return {"rt_dense_values": reshaped_like(scope, grad, inputs.rt_dense_values)}


@gradient(RaggedGather)
def gather_gradient(
    scope: Scope,
    inputs: RaggedGather.Inputs[Index, T, Index2],
    splits: list[None],
    grad: Operand[T],
) -> Gradients:
    values = inputs.params_dense_values
    numbers = numbered(scope, shape_of(scope, values))
    picked = RaggedGather.create(
        scope, inputs.params_nested_splits, numbers, inputs.indices, inputs.OUTPUT_RAGGED_RANK
    )
    return {"params_dense_values": _sent_back(scope, grad, picked.output_dense_values, values)}

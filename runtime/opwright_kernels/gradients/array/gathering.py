"""Gradients of the ops that pick or place slices by index: each kind undoes the other."""

from __future__ import annotations

from typing import Any

from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    Gather,
    GatherNd,
    GatherV2,
    ListDiff,
    ScatterNd,
    TensorScatterAdd,
    TensorScatterMax,
    TensorScatterMin,
    TensorScatterSub,
    TensorScatterUpdate,
    Unique,
    UniqueV2,
    UniqueWithCounts,
    UniqueWithCountsV2,
)
from opwright_ops.math import Neg

from opwright_kernels.array.subscripts import subscript
from opwright_kernels.gradients.common.dtypes import Index, Index2, T
from opwright_kernels.gradients.common.indexing import (
    as_index,
    kept_gradient,
    masked,
    numbered,
    sum_of_all,
    ungathered,
    written_gradient,
)
from opwright_kernels.gradients.common.operands import converted, shape_of

ScatterInputs = (
    ScatterNd.Inputs[T]
    | TensorScatterAdd.Inputs[T]
    | TensorScatterSub.Inputs[T]
    | TensorScatterMax.Inputs[T]
)


@gradient(Gather)
def gather_gradient(scope: Scope, inputs: Gather.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    return {"params": ungathered(scope, grad, shape_of(scope, inputs.params), inputs.indices)}


@gradient(GatherV2)
def gather_v2_gradient(
    scope: Scope, inputs: GatherV2.Inputs[T, Index, Index2], grad: Operand[T]
) -> Gradients:
    shape = shape_of(scope, inputs.params)
    return {
        "params": ungathered(scope, grad, shape, inputs.indices, inputs.axis, inputs.batch_dims)
    }


@gradient(GatherNd)
def gather_nd_gradient(
    scope: Scope, inputs: GatherNd.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    indices, policy = as_index(scope, inputs.indices), inputs.bad_indices_policy
    shape = converted(scope, shape_of(scope, inputs.params), indices.dtype)
    return {"params": ScatterNd.create(scope, indices, grad, shape, bad_indices_policy=policy)}


def _picked(scope: Scope, inputs: ScatterInputs[T], x: Operand[T]) -> Operand[T]:
    return GatherNd.create(scope, x, inputs.indices, bad_indices_policy=inputs.bad_indices_policy)


@gradient(ScatterNd)
def scatter_nd_gradient(
    scope: Scope, inputs: ScatterNd.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"updates": _picked(scope, inputs, grad)}


@gradient(TensorScatterAdd)
def scatter_add_gradient(
    scope: Scope, inputs: TensorScatterAdd.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"tensor": grad, "updates": _picked(scope, inputs, grad)}


@gradient(TensorScatterSub)
def scatter_sub_gradient(
    scope: Scope, inputs: TensorScatterSub.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"tensor": grad, "updates": Neg.create(scope, _picked(scope, inputs, grad))}


@gradient(TensorScatterUpdate)
def scatter_update_gradient(
    scope: Scope, inputs: TensorScatterUpdate.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    indices, policy = as_index(scope, inputs.indices), inputs.bad_indices_policy
    return {
        "tensor": kept_gradient(scope, grad, indices, policy),
        "updates": written_gradient(scope, grad, indices, policy),
    }


@gradient(TensorScatterMax, TensorScatterMin)
def scatter_extreme_gradient(
    scope: Scope, inputs: TensorScatterMax.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    ops, (output,) = Ops.create(scope), inputs.outputs
    stayed = ops.math.equal(inputs.tensor, output)
    won = ops.math.equal(inputs.updates, _picked(scope, inputs, output))
    ties = ops.array.tensor_scatter_add(
        converted(scope, stayed, grad.dtype),
        inputs.indices,
        converted(scope, won, grad.dtype),
        bad_indices_policy=inputs.bad_indices_policy,
    )
    share = ops.math.div_no_nan(grad, ties)
    return {
        "tensor": masked(scope, stayed, share),
        "updates": masked(scope, won, _picked(scope, inputs, share)),
    }


@gradient(ListDiff)
def list_diff_gradient(
    scope: Scope, inputs: ListDiff.Inputs[T, Index], grad: Operand[T], _: None
) -> Gradients:
    return {"x": ungathered(scope, grad, shape_of(scope, inputs.x), inputs.outputs[1])}


def _to_first_occurrences(
    scope: Scope,
    inputs: Unique.Inputs | UniqueV2.Inputs,
    grad: Operand[T],
    axis: Operand[Any] | int,
) -> Gradients:
    ops, idx = Ops.create(scope), inputs.outputs[1]
    count = subscript(scope, shape_of(scope, grad), axis)
    first = ops.math.unsorted_segment_min(numbered(scope, shape_of(scope, idx)), idx, count)
    return {"x": ungathered(scope, grad, shape_of(scope, inputs.x), first, axis)}


@gradient(Unique, UniqueWithCounts)
def unique_gradient(
    scope: Scope, inputs: Unique.Inputs[T, Index], grad: Operand[T], *_: None
) -> Gradients:
    return _to_first_occurrences(scope, inputs, grad, 0)


@gradient(UniqueV2, UniqueWithCountsV2)
def unique_v2_gradient(
    scope: Scope, inputs: UniqueV2.Inputs[T, Index, Index2], grad: Operand[T], *_: None
) -> Gradients:
    # The vector holds one axis, or none for axis 0.
    return _to_first_occurrences(scope, inputs, grad, sum_of_all(scope, inputs.axis))

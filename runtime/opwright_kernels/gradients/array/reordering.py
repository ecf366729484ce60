"""Gradients of the ops that reorder elements: the opposite reordering."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    BatchToSpace,
    BatchToSpaceND,
    ConjugateTranspose,
    DepthToSpace,
    ReverseSequence,
    ReverseV2,
    Roll,
    SpaceToBatch,
    SpaceToBatchND,
    SpaceToDepth,
    Transpose,
)
from opwright_ops.math import Neg

from opwright_kernels.gradients.common.dtypes import Index, Index2, T
from opwright_kernels.gradients.common.operands import constant_value


def _inverse(scope: Scope, perm: Operand[Index]) -> Operand[Any]:
    known = constant_value(perm)
    if known is not None:
        return scope.constant(np.argsort(known % max(len(known), 1)).astype(np.int32))
    ops = Ops.create(scope)
    return ops.array.invert_permutation(
        ops.math.floor_mod(perm, ops.array.size(perm, out_type=perm.dtype))
    )


@gradient(Transpose)
def transpose_gradient(
    scope: Scope, inputs: Transpose.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"x": Transpose.create(scope, grad, _inverse(scope, inputs.perm))}


@gradient(ConjugateTranspose)
def conjugate_transpose_gradient(
    scope: Scope, inputs: ConjugateTranspose.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"x": ConjugateTranspose.create(scope, grad, _inverse(scope, inputs.perm))}


@gradient(ReverseV2)
def reverse_gradient(
    scope: Scope, inputs: ReverseV2.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"tensor": ReverseV2.create(scope, grad, inputs.axis)}


@gradient(ReverseSequence)
def reverse_sequence_gradient(
    scope: Scope, inputs: ReverseSequence.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    lengths, batch_dim = inputs.seq_lengths, inputs.batch_dim
    return {
        "input": ReverseSequence.create(scope, grad, lengths, inputs.seq_dim, batch_dim=batch_dim)
    }


@gradient(Roll)
def roll_gradient(
    scope: Scope, inputs: Roll.Inputs[T, Index, Index2], grad: Operand[T]
) -> Gradients:
    return {"input": Roll.create(scope, grad, Neg.create(scope, inputs.shift), inputs.axis)}


@gradient(SpaceToBatchND)
def space_to_batch_nd_gradient(
    scope: Scope, inputs: SpaceToBatchND.Inputs[T, Index, Index2], grad: Operand[T]
) -> Gradients:
    return {"input": BatchToSpaceND.create(scope, grad, inputs.block_shape, inputs.paddings)}


@gradient(BatchToSpaceND)
def batch_to_space_nd_gradient(
    scope: Scope, inputs: BatchToSpaceND.Inputs[T, Index, Index2], grad: Operand[T]
) -> Gradients:
    return {"input": SpaceToBatchND.create(scope, grad, inputs.block_shape, inputs.crops)}


@gradient(SpaceToBatch)
def space_to_batch_gradient(
    scope: Scope, inputs: SpaceToBatch.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"input": BatchToSpace.create(scope, grad, inputs.paddings, inputs.block_size)}


@gradient(BatchToSpace)
def batch_to_space_gradient(
    scope: Scope, inputs: BatchToSpace.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"input": SpaceToBatch.create(scope, grad, inputs.crops, inputs.block_size)}


@gradient(SpaceToDepth)
def space_to_depth_gradient(
    scope: Scope, inputs: SpaceToDepth.Inputs[T], grad: Operand[T]
) -> Gradients:
    size, data_format = inputs.block_size, inputs.data_format
    return {"input": DepthToSpace.create(scope, grad, size, data_format=data_format)}


@gradient(DepthToSpace)
def depth_to_space_gradient(
    scope: Scope, inputs: DepthToSpace.Inputs[T], grad: Operand[T]
) -> Gradients:
    size, data_format = inputs.block_size, inputs.data_format
    return {"input": SpaceToDepth.create(scope, grad, size, data_format=data_format)}

"""Gradients of the ops that join or cut tensors: each kind undoes the other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    Concat,
    ConcatV2,
    DynamicPartition,
    DynamicStitch,
    Pack,
    Split,
    SplitV,
    Unpack,
)

from opwright_kernels.array.subscripts import subscript
from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import masked, numbered, reshaped_like
from opwright_kernels.gradients.common.operands import constant_value, converted, shape_of


def _cut_like(
    scope: Scope, grad: Operand[T], pieces: Sequence[Operand[T]], axis: Operand[Any]
) -> Sequence[Operand[T]]:
    known_axis = constant_value(axis)
    sizes: Any = [
        None if known_axis is None or piece.shape is None else piece.shape[known_axis.item()]
        for piece in pieces
    ]
    if None in sizes:
        shapes = Pack.create(scope, [shape_of(scope, piece) for piece in pieces], axis=1)
        sizes = subscript(scope, shapes, axis)
    return SplitV.create(scope, grad, sizes, converted(scope, axis, np.int32), len(pieces))


@gradient(ConcatV2)
def concat_v2_gradient(
    scope: Scope, inputs: ConcatV2.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"values": _cut_like(scope, grad, inputs.values, inputs.axis)}


@gradient(Concat)
def concat_gradient(scope: Scope, inputs: Concat.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"values": _cut_like(scope, grad, inputs.values, inputs.concat_dim)}


@gradient(Split, SplitV)
def split_gradient(
    scope: Scope, inputs: Split.Inputs[T] | SplitV.Inputs[T, Index], grads: list[Operand[T]]
) -> Gradients:
    if len(grads) == 1:
        return {"value": grads[0]}
    return {"value": ConcatV2.create(scope, grads, inputs.split_dim)}


@gradient(Pack)
def pack_gradient(scope: Scope, inputs: Pack.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"values": Unpack.create(scope, grad, len(inputs.values), axis=inputs.axis)}


@gradient(Unpack)
def unpack_gradient(scope: Scope, inputs: Unpack.Inputs[T], grads: list[Operand[T]]) -> Gradients:
    return {"value": Pack.create(scope, grads, axis=inputs.axis)}


@gradient(DynamicPartition)
def dynamic_partition_gradient(
    scope: Scope, inputs: DynamicPartition.Inputs[T], grads: list[Operand[T]]
) -> Gradients:
    positions = numbered(scope, shape_of(scope, inputs.partitions))
    sources = DynamicPartition.create(scope, positions, inputs.partitions, inputs.num_partitions)
    return {"data": reshaped_like(scope, DynamicStitch.create(scope, sources, grads), inputs.data)}


@gradient(DynamicStitch, "ParallelDynamicStitch")
def dynamic_stitch_gradient(
    scope: Scope, inputs: DynamicStitch.Inputs[T], grad: Operand[T]
) -> Gradients:
    ops = Ops.create(scope)
    # Stitching a serial number for each slice shows which slices were not overwritten.
    serials: list[Operand[np.int32]] = []
    count = scope.constant(0, np.int32)
    for rows in inputs.indices:
        serials.append(ops.math.add_v2(numbered(scope, shape_of(scope, rows)), count))
        count = ops.math.add_v2(count, ops.array.size(rows))
    last = ops.array.dynamic_stitch(inputs.indices, serials)
    return {
        "data": [
            masked(
                scope,
                ops.math.equal(ops.array.gather(last, rows), serial),
                ops.array.gather(grad, rows),
            )
            for rows, serial in zip(inputs.indices, serials, strict=True)
        ]
    }

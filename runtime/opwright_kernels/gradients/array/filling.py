"""Gradients of the ops that repeat values or add margins. Every copy adds to its source."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.array import (
    BroadcastTo,
    Diag,
    DiagPart,
    Fill,
    MirrorPad,
    MirrorPadGrad,
    OneHot,
    Pad,
    PadV2,
    Slice,
    Tile,
)

from opwright_kernels.array.subscripts import subscript
from opwright_kernels.gradients.common.broadcasting import unbroadcast
from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import masked, sum_of_all
from opwright_kernels.gradients.common.operands import converted, shape_of


@gradient(Fill)
def fill_gradient(scope: Scope, inputs: Fill.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    return {"value": sum_of_all(scope, grad)}


@gradient(BroadcastTo)
def broadcast_to_gradient(
    scope: Scope, inputs: BroadcastTo.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"input": unbroadcast(scope, grad, inputs.input)}


@gradient(Tile)
def tile_gradient(scope: Scope, inputs: Tile.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    ops = Ops.create(scope)
    # Each axis is split in two, the copy and the place in it, and the copies are summed.
    pairs = [converted(scope, inputs.multiples, np.int32), shape_of(scope, inputs.input)]
    sizes = ops.array.reshape(ops.array.pack(pairs, axis=1), [-1])
    copy_axes = ops.math.range(0, ops.array.size(sizes), 2)
    return {"input": ops.math.sum(ops.array.reshape(grad, sizes), copy_axes)}


def _sum_where(scope: Scope, mask: Operand[np.bool_], grad: Operand[T]) -> Operand[T]:
    return sum_of_all(scope, masked(scope, mask, grad))


@gradient(OneHot)
def one_hot_gradient(scope: Scope, inputs: OneHot.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    ops = Ops.create(scope)
    marked = ops.array.one_hot(inputs.indices, inputs.depth, True, False, axis=inputs.axis)
    return {
        "on_value": _sum_where(scope, marked, grad),
        "off_value": _sum_where(scope, ops.math.logical_not(marked), grad),
    }


@gradient(Diag)
def diag_gradient(scope: Scope, inputs: Diag.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"diagonal": DiagPart.create(scope, grad)}


@gradient(DiagPart)
def diag_part_gradient(scope: Scope, inputs: DiagPart.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"input": Diag.create(scope, grad)}


@gradient(Pad)
def pad_gradient(
    scope: Scope, inputs: Pad.Inputs[T, Index] | PadV2.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    begin = converted(scope, subscript(scope, inputs.paddings, np.s_[:, 0]), np.int32)
    return {"input": Slice.create(scope, grad, begin, shape_of(scope, inputs.input))}


@gradient(PadV2)
def pad_v2_gradient(scope: Scope, inputs: PadV2.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    interior = Fill.create(scope, shape_of(scope, inputs.input), False)
    in_margin = PadV2.create(scope, interior, inputs.paddings, True)
    return {
        **pad_gradient(scope, inputs, grad),
        "constant_values": _sum_where(scope, in_margin, grad),
    }


@gradient(MirrorPad)
def mirror_pad_gradient(
    scope: Scope, inputs: MirrorPad.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"input": MirrorPadGrad.create(scope, grad, inputs.paddings, inputs.mode)}


@gradient(MirrorPadGrad)
def mirror_pad_grad_gradient(
    scope: Scope, inputs: MirrorPadGrad.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"input": MirrorPad.create(scope, grad, inputs.paddings, inputs.mode)}

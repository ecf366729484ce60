"""Gradients of the ops that read variables."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, Static, gradient
from opwright.shapes import is_known
from opwright_ops import Ops
from opwright_ops.state import ReadVariableOp, ResourceGather


@gradient(ReadVariableOp)
def read_gradient(scope: Scope, inputs: ReadVariableOp.Inputs, grad: Operand) -> Gradients:
    return {"resource": grad}


@gradient(ResourceGather)
def gather_gradient(scope: Scope, inputs: ResourceGather.Inputs, grad: Operand) -> Gradients:
    ops, axis = Ops.create(scope), inputs.batch_dims
    held = Static(inputs.resource._tensor).held
    shape: Operand[np.int64]
    if held and is_known(held[1]):
        shape = scope.constant(held[1], np.int64)
    else:
        shape = ops.state.variable_shape(inputs.resource, out_type=np.int64)
    rows: Operand[np.int64] = ops.math.cast(inputs.indices, DstT=np.int64)
    if not axis:
        return {"resource": ops.math.unsorted_segment_sum(grad, rows, shape[0])}
    # With the batch axes and the gathered one flattened, each batch has its own run of rows.
    count = ops.math.prod(shape[: axis + 1], 0)
    ones = ops.array.ones_like(ops.array.shape(rows, out_type=np.int64)[axis:])
    starts = ops.math.range(np.int64(0), count, shape[axis])
    rows += ops.array.reshape(starts, ops.array.concat_v2([shape[:axis], ones], 0))
    return {"resource": ops.array.reshape(ops.math.unsorted_segment_sum(grad, rows, count), shape)}

"""Gradients of the ops that read variables."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, Static, gradient
from opwright.shapes import is_known
from opwright_ops.array import ScatterNd
from opwright_ops.state import ReadVariableOp, ResourceGather, ResourceGatherNd, VariableShape

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import ungathered


@gradient(ReadVariableOp)
def read_gradient(scope: Scope, inputs: ReadVariableOp.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"resource": grad}


@gradient(ResourceGather)
def gather_gradient(
    scope: Scope, inputs: ResourceGather.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    held = Static.of(inputs.resource).held
    shape: Operand[np.int32]
    if held and is_known(held[1]):
        shape = scope.constant(held[1], np.int32)
    else:
        shape = VariableShape.create(scope, inputs.resource)
    axis = inputs.batch_dims
    return {"resource": ungathered(scope, grad, shape, inputs.indices, axis, batch_dims=axis)}


@gradient(ResourceGatherNd)
def gather_nd_gradient(
    scope: Scope, inputs: ResourceGatherNd.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    shape = VariableShape.create(scope, inputs.resource, out_type=inputs.indices.dtype)
    return {"resource": ScatterNd.create(scope, inputs.indices, grad, shape)}

"""The gradient of a read is a write to a second array, and that of a write is a read from it.

The gradients of the flows carry no information. They put those reads after those writes.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright.extend import backward_pass_name
from opwright_ops.legacy import (
    TensorArrayConcatV3,
    TensorArrayGatherV3,
    TensorArrayGradV3,
    TensorArrayReadV3,
    TensorArrayScatterV3,
    TensorArraySplitV3,
    TensorArrayWriteV3,
)

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.indexing import reshaped_like


def _second_array(scope: Scope, handle: Operand[Any], flow: Operand[np.float32]) -> Operand[Any]:
    """`flow` says how far the first array must have come: its elements give the zeros' shapes."""
    return TensorArrayGradV3.create(scope, handle, flow, backward_pass_name()).grad_handle


@gradient(TensorArrayReadV3)
def read_gradient(scope: Scope, inputs: TensorArrayReadV3.Inputs[T], grad: Operand[T]) -> Gradients:
    array = _second_array(scope, inputs.handle, inputs.flow_in)
    return {"flow_in": TensorArrayWriteV3.create(scope, array, inputs.index, grad, inputs.flow_in)}


@gradient(TensorArrayGatherV3)
def gather_gradient(
    scope: Scope, inputs: TensorArrayGatherV3.Inputs[T], grad: Operand[T]
) -> Gradients:
    array = _second_array(scope, inputs.handle, inputs.flow_in)
    flow = TensorArrayScatterV3.create(scope, array, inputs.indices, grad, inputs.flow_in)
    return {"flow_in": flow}


@gradient(TensorArrayConcatV3)
def concat_gradient(
    scope: Scope, inputs: TensorArrayConcatV3.Inputs[T], grad: Operand[T], _: None
) -> Gradients:
    array = _second_array(scope, inputs.handle, inputs.flow_in)
    flow = TensorArraySplitV3.create(scope, array, grad, inputs.outputs[1], inputs.flow_in)
    return {"flow_in": flow}


@gradient(TensorArrayWriteV3)
def write_gradient(
    scope: Scope, inputs: TensorArrayWriteV3.Inputs[T], flow: Operand[np.float32]
) -> Gradients:
    array = _second_array(scope, inputs.handle, inputs.wrapper)
    grad = TensorArrayReadV3.create(scope, array, inputs.index, flow, inputs.T)
    return {"value": grad, "flow_in": flow}


@gradient(TensorArrayScatterV3)
def scatter_gradient(
    scope: Scope, inputs: TensorArrayScatterV3.Inputs[T], flow: Operand[np.float32]
) -> Gradients:
    array, shape = _second_array(scope, inputs.handle, inputs.wrapper), inputs.value.shape
    grad = TensorArrayGatherV3.create(
        scope, array, inputs.indices, flow, inputs.T, element_shape=shape and shape[1:]
    )
    return {"value": reshaped_like(scope, grad, inputs.value), "flow_in": flow}


@gradient(TensorArraySplitV3)
def split_gradient(
    scope: Scope, inputs: TensorArraySplitV3.Inputs[T], flow: Operand[np.float32]
) -> Gradients:
    array = _second_array(scope, inputs.handle, inputs.wrapper)
    grad = TensorArrayConcatV3.create(scope, array, flow, inputs.T).value
    return {"value": reshaped_like(scope, grad, inputs.value), "flow_in": flow}

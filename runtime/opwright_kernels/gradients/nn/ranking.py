"""Gradients of the ops that pick elements by rank."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops.array import ExpandDims, Reshape
from opwright_ops.math import Equal, Prod, Range, Sum, UnsortedSegmentSum
from opwright_ops.nn import NthElement, TopKV2

from opwright_kernels.gradients.common.dtypes import Index, Index2, T
from opwright_kernels.gradients.common.operands import converted, shape_of


@gradient(TopKV2)
def top_k_gradient(
    scope: Scope, inputs: TopKV2.Inputs[T, Index, Index2], grad: Operand[T], _: None
) -> Gradients:
    shape = shape_of(scope, inputs.input)
    batch, length = shape[:-1], shape[-1]
    rows = Prod.create(scope, batch, 0)
    starts = Reshape.create(scope, Range.create(scope, 0, rows, 1) * length, batch)
    positions = ExpandDims.create(scope, starts, -1) + converted(scope, inputs.outputs[1], np.int32)
    flat = UnsortedSegmentSum.create(scope, grad, positions, rows * length)
    return {"input": Reshape.create(scope, flat, shape)}


@gradient(NthElement)
def nth_element_gradient(scope: Scope, inputs: NthElement.Inputs[T], grad: Operand[T]) -> Gradients:
    picked = ExpandDims.create(scope, inputs.wrapper, -1)
    tied = converted(scope, Equal.create(scope, inputs.input, picked), grad.dtype)
    share = grad / Sum.create(scope, tied, -1)
    return {"input": tied * ExpandDims.create(scope, share, -1)}

"""Gradients of the ops that put tensors into lists and take them out."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, Variant, gradient
from opwright.shapes import is_known
from opwright_ops import Ops, lists

from opwright_kernels.gradients.common.dtypes import Index, T


def _shape(ops: Ops, x: Operand[T], skip: int = 0) -> Any:
    """The shape of `x` without its first `skip` sizes. A static one does not need `x` computed."""
    if is_known(x.shape):
        return np.array(x.shape[skip:], np.int32)
    return ops.array.shape(x)[skip:] if skip else ops.array.shape(x)


def _element_shape(ops: Ops, items: Operand[Variant]) -> Operand[np.int32]:
    return ops.lists.tensor_list_element_shape(items, np.int32)


@gradient(lists.TensorListPushBack)
def push_gradient(
    scope: Scope, inputs: lists.TensorListPushBack.Inputs[T], grad: Operand
) -> Gradients:
    ops = Ops.create(scope)
    popped = ops.lists.tensor_list_pop_back(grad, _shape(ops, inputs.tensor), inputs.element_dtype)
    return {"input_handle": popped.output_handle, "tensor": popped.tensor}


@gradient(lists.TensorListPopBack)
def pop_gradient(
    scope: Scope, inputs: lists.TensorListPopBack.Inputs[T], rest: Operand, last: Operand[T] | None
) -> Gradients:
    ops = Ops.create(scope)
    item = ops.array.zeros_like(inputs.outputs[1]) if last is None else last
    return {"input_handle": ops.lists.tensor_list_push_back(rest, item)}


@gradient(lists.TensorListStack)
def stack_gradient(
    scope: Scope, inputs: lists.TensorListStack.Inputs[T], grad: Operand[T]
) -> Gradients:
    ops = Ops.create(scope)
    shape = _element_shape(ops, inputs.input_handle)
    return {"input_handle": ops.lists.tensor_list_from_tensor(grad, shape)}


@gradient(lists.TensorListFromTensor)
def from_tensor_gradient(
    scope: Scope, inputs: lists.TensorListFromTensor.Inputs[T, Index], grad: Operand
) -> Gradients:
    ops, tensor = Ops.create(scope), inputs.tensor
    length = tensor.shape[0] if tensor.shape else None
    stacked = ops.lists.tensor_list_stack(
        grad, _shape(ops, tensor, 1), tensor.dtype, num_elements=-1 if length is None else length
    )
    return {"tensor": stacked}


@gradient(lists.TensorListGetItem)
def get_gradient(
    scope: Scope, inputs: lists.TensorListGetItem.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    ops, items = Ops.create(scope), inputs.input_handle
    length = ops.lists.tensor_list_length(items)
    zeros = ops.lists.tensor_list_reserve(_element_shape(ops, items), length, grad.dtype)
    return {"input_handle": ops.lists.tensor_list_set_item(zeros, inputs.index, grad)}


@gradient(lists.TensorListSetItem)
def set_gradient(
    scope: Scope, inputs: lists.TensorListSetItem.Inputs[T], grad: Operand
) -> Gradients:
    ops, index = Ops.create(scope), inputs.index
    item = ops.lists.tensor_list_get_item(grad, index, _shape(ops, inputs.item), inputs.item.dtype)
    rest: Operand = ops.lists.tensor_list_set_item(grad, index, ops.array.zeros_like(item))
    if inputs.resize_if_index_out_of_bounds:
        rest = _as_long_as(ops, rest, inputs.input_handle)
    return {"input_handle": rest, "item": item}


def _as_long_as(ops: Ops, grad: Operand[Variant], items: Operand[Variant]) -> Operand[Variant]:
    return ops.lists.tensor_list_resize(grad, ops.lists.tensor_list_length(items))


@gradient(lists.TensorListResize)
def resize_gradient(
    scope: Scope, inputs: lists.TensorListResize.Inputs, grad: Operand
) -> Gradients:
    return {"input_handle": _as_long_as(Ops.create(scope), grad, inputs.input_handle)}


@gradient(lists.TensorListGather)
def gather_gradient(
    scope: Scope, inputs: lists.TensorListGather.Inputs[T], grad: Operand[T]
) -> Gradients:
    ops, items = Ops.create(scope), inputs.input_handle
    distinct = ops.array.unique(inputs.indices)
    sums = ops.math.unsorted_segment_sum(grad, distinct.idx, ops.array.size(distinct.y))
    shape, length = _element_shape(ops, items), ops.lists.tensor_list_length(items)
    return {"input_handle": ops.lists.tensor_list_scatter_v2(sums, distinct.y, shape, length)}


@gradient(lists.TensorListScatter, lists.TensorListScatterV2)
def scatter_gradient(
    scope: Scope, inputs: lists.TensorListScatter.Inputs[T, Index], grad: Operand
) -> Gradients:
    return {"tensor": _scattered_rows(Ops.create(scope), inputs.tensor, inputs.indices, grad)}


@gradient(lists.TensorListScatterIntoExistingList)
def scatter_into_gradient(
    scope: Scope, inputs: lists.TensorListScatterIntoExistingList.Inputs[T], grad: Operand
) -> Gradients:
    ops = Ops.create(scope)
    rows = _scattered_rows(ops, inputs.tensor, inputs.indices, grad)
    zeros = ops.array.zeros_like(rows)
    rest = ops.lists.tensor_list_scatter_into_existing_list(grad, zeros, inputs.indices)
    return {"input_handle": _as_long_as(ops, rest, inputs.input_handle), "tensor": rows}


def _scattered_rows(
    ops: Ops, tensor: Operand[T], indices: Operand[np.int32], grad: Operand[Variant]
) -> Operand[T]:
    rows = ops.lists.tensor_list_gather(grad, indices, _shape(ops, tensor, 1), tensor.dtype)
    # Of the rows that went to one position, only the last reached the list.
    order = ops.math.range(0, ops.array.size(indices), 1)
    last = ops.math.unsorted_segment_max(order, indices, ops.lists.tensor_list_length(grad))
    reached = ops.math.equal(ops.array.gather_v2(last, indices, 0), order)
    return ops.math.select(reached, rows, ops.array.zeros_like(rows))


@gradient(lists.TensorListConcat, lists.TensorListConcatV2)
def concat_gradient(
    scope: Scope, inputs: lists.TensorListConcat.Inputs[T], grad: Operand[T], lengths_grad: None
) -> Gradients:
    ops = Ops.create(scope)
    shape = _element_shape(ops, inputs.input_handle)
    return {"input_handle": ops.lists.tensor_list_split(grad, shape, inputs.outputs[1])}


@gradient(lists.TensorListSplit)
def split_gradient(
    scope: Scope, inputs: lists.TensorListSplit.Inputs[T, Index], grad: Operand
) -> Gradients:
    ops, tensor = Ops.create(scope), inputs.tensor
    shape = ops.array.concat_v2([[-1], _shape(ops, tensor, 1)], 0)
    return {
        "tensor": ops.lists.tensor_list_concat_v2(grad, shape, inputs.lengths, tensor.dtype).tensor
    }

"""The list ops. Reading, setting, pushing or popping one item takes constant time."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, ShapeError, kernel
from opwright.shapes import merge

from opwright_kernels.common.keeping import kept
from opwright_kernels.lists.shapes import decoded
from opwright_kernels.lists.value import ListValue, agreed, list_of


def _rows(tensor: Array) -> list[Array]:
    tensor = kept(tensor)
    return [tensor[index, ...] for index in range(len(tensor))]


@kernel("EmptyTensorList")
def empty(element_shape: Array, max_num_elements: Array, *, element_dtype: DType) -> ListValue:
    return ListValue(element_dtype, decoded(element_shape), max_length=int(max_num_elements))


@kernel("TensorListReserve")
def reserve(element_shape: Array, num_elements: Array, *, element_dtype: DType) -> ListValue:
    return ListValue(element_dtype, decoded(element_shape)).resized(int(num_elements))


@kernel("TensorListFromTensor")
def from_tensor(tensor: Array, element_shape: Array, *, element_dtype: DType) -> ListValue:
    blank = ListValue(element_dtype, decoded(element_shape))
    return blank.set_all(range(len(tensor)), _rows(tensor))


@kernel("TensorListStack")
def stack(
    input_handle: Array, element_shape: Array, *, element_dtype: DType, num_elements: int
) -> Array:
    value = list_of(input_handle, element_dtype)
    if num_elements not in (-1, value.length):
        raise ShapeError(f"num_elements is {num_elements}, but the list has {value.length}.")
    return value.stack(range(value.length), decoded(element_shape))


@kernel("TensorListLength")
def length(input_handle: Array) -> Array:
    return np.array(list_of(input_handle).length, np.int32)


@kernel("TensorListElementShape")
def element_shape_of(input_handle: Array, *, shape_type: DType) -> Array:
    shape = list_of(input_handle).element_shape
    return np.array(-1 if shape is None else [-1 if n is None else n for n in shape], shape_type)


@kernel("TensorListGetItem")
def get_item(
    input_handle: Array, index: Array, element_shape: Array, *, element_dtype: DType
) -> Array:
    return list_of(input_handle, element_dtype).get(int(index), decoded(element_shape))


@kernel("TensorListSetItem")
def set_item(
    input_handle: Array,
    index: Array,
    item: Array,
    *,
    element_dtype: DType,
    resize_if_index_out_of_bounds: bool,
) -> ListValue:
    value, position = list_of(input_handle, element_dtype), int(index)
    if position < 0 or not resize_if_index_out_of_bounds:
        value.require_index(position)
    return value.set(position, item)


@kernel("TensorListPushBack")
def push_back(input_handle: Array, tensor: Array, *, element_dtype: DType) -> ListValue:
    value = list_of(input_handle, element_dtype)
    return value.set(value.length, tensor)


@kernel("TensorListPopBack")
def pop_back(
    input_handle: Array, element_shape: Array, *, element_dtype: DType
) -> tuple[ListValue, Array]:
    value = list_of(input_handle, element_dtype)
    if not value.length:
        raise ArgumentError("the list is empty.")
    return value.resized(value.length - 1), value.get(value.length - 1, decoded(element_shape))


@kernel("TensorListResize")
def resize(input_handle: Array, size: Array) -> ListValue:
    return list_of(input_handle).resized(int(size))


@kernel("TensorListGather")
def gather(
    input_handle: Array, indices: Array, element_shape: Array, *, element_dtype: DType
) -> Array:
    return list_of(input_handle, element_dtype).stack(indices.tolist(), decoded(element_shape))


@kernel("TensorListScatter", "TensorListScatterV2")
def scatter(
    tensor: Array,
    indices: Array,
    element_shape: Array,
    num_elements: Array | int = -1,
    *,
    element_dtype: DType,
) -> ListValue:
    value = ListValue(element_dtype, decoded(element_shape))
    if num_elements != -1:
        value = value.resized(int(num_elements))
        if indices.size:
            value.require_index(int(indices.max()))
    return value.set_all(indices.tolist(), _rows(tensor))


@kernel("TensorListScatterIntoExistingList")
def scatter_into(
    input_handle: Array, tensor: Array, indices: Array, *, element_dtype: DType
) -> ListValue:
    return list_of(input_handle, element_dtype).set_all(indices.tolist(), _rows(tensor))


@kernel("TensorListConcat")
def concat(
    input_handle: Array, *, element_dtype: DType, element_shape: Shape
) -> tuple[Array, Array]:
    return _concat(list_of(input_handle, element_dtype), element_shape, [])


@kernel("TensorListConcatV2")
def concat_v2(
    input_handle: Array, element_shape: Array, leading_dims: Array, *, element_dtype: DType
) -> tuple[Array, Array]:
    value = list_of(input_handle, element_dtype)
    return _concat(value, decoded(element_shape), leading_dims.tolist())


def _concat(value: ListValue, shape: Shape, first_sizes: list[int]) -> tuple[Array, Array]:
    items = value.find_all(range(value.length))
    shapes = [item.shape for item in items if item is not None]
    # The first size may differ between items, whatever the caller's shape says of it.
    asked, shape = shape, merge(value.element_shape, shape and (None, *shape[1:]))
    if shape == () or () in shapes:
        raise ShapeError("scalars cannot be concatenated; stack them.")
    rest = agreed(shape and shape[1:], [each[1:] for each in shapes])

    def zeros(first: int | None) -> Array:
        return value.zeros(None if rest is None else (first, *rest))

    # An item that is not set is as long as the caller or the list says, or as all the others.
    seen = {each[0] for each in shapes}
    hints = [each[0] for each in (shape, asked) if each] + (list(seen) if len(seen) == 1 else [])
    firsts, usual = dict(enumerate(first_sizes)), next((n for n in hints if n is not None), None)
    pieces = [zeros(firsts.get(at, usual)) if x is None else x for at, x in enumerate(items)]
    return np.concatenate(pieces or [zeros(0)]), np.array(list(map(len, pieces)), np.int64)


@kernel("TensorListSplit")
def split(
    tensor: Array, element_shape: Array, lengths: Array, *, element_dtype: DType
) -> ListValue:
    if (lengths < 0).any() or sum(lengths.tolist()) != len(tensor):
        raise ShapeError(
            f"lengths is {lengths}, but must be sizes that add up to {len(tensor)}, the tensor's."
        )
    tensor = kept(tensor)
    pieces = [tensor[start:stop] for start, stop in pairwise([0, *lengths.cumsum().tolist()])]
    return ListValue(element_dtype, decoded(element_shape)).set_all(range(len(pieces)), pieces)

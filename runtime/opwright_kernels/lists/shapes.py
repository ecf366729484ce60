"""Static shapes of what is read from a list, which come from its `element_shape` argument."""

from __future__ import annotations

from opwright import Array, Shape, ShapeError, Static, shape_rule
from opwright.shapes import Size, as_shape


def decoded(element_shape: Array) -> Shape:
    """The shape that an `element_shape` argument stands for."""
    sizes = element_shape.tolist()
    if sizes == -1:
        return None
    if element_shape.ndim != 1 or min(sizes, default=0) < -1:
        raise ShapeError(f"element_shape is {sizes}, but must be a vector of sizes, or -1.")
    return tuple([None if size == -1 else size for size in sizes])


def _item_shape(element_shape: Static) -> Shape:
    return as_shape(element_shape.as_shape()) if element_shape.rank == 1 else None


def _rows(count: Size, element_shape: Static) -> Shape:
    shape = _item_shape(element_shape)
    return None if shape is None else (count, *shape)


@shape_rule("TensorListGetItem")
def _get_item_shape(input_handle: Static, index: Static, element_shape: Static) -> Shape:
    return _item_shape(element_shape)


@shape_rule("TensorListPopBack")
def _pop_back_shape(input_handle: Static, element_shape: Static) -> tuple[Shape, Shape]:
    return (), _item_shape(element_shape)


@shape_rule("TensorListStack")
def _stack_shape(input_handle: Static, element_shape: Static, *, num_elements: int) -> Shape:
    return _rows(None if num_elements < 0 else num_elements, element_shape)


@shape_rule("TensorListGather")
def _gather_shape(input_handle: Static, indices: Static, element_shape: Static) -> Shape:
    return _rows(indices.size(0), element_shape)


@shape_rule("TensorListConcat")
def _concat_shape(input_handle: Static, *, element_shape: Shape) -> tuple[Shape, Shape]:
    if element_shape == ():
        raise ShapeError("scalars cannot be concatenated; stack them.")
    return None if element_shape is None else (None, *element_shape[1:]), (None,)


@shape_rule("TensorListConcatV2")
def _concat_v2_shape(
    input_handle: Static, element_shape: Static, leading_dims: Static
) -> tuple[Shape, Shape]:
    return _concat_shape(input_handle, element_shape=_item_shape(element_shape))

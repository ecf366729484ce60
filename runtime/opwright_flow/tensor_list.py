"""A typed wrapper around the list ops."""

from __future__ import annotations

from typing import Generic

import numpy as np
from opwright import DTypeLike, Operand, OperandLike, Scope, Shape, ShapeLike, Variant
from opwright.dtypes import as_dtype, dtype_name
from opwright.extend import T, as_operand, current_scope, require_scope
from opwright.shapes import as_shape
from opwright_ops import lists

__opwright_plumbing__ = True


class TensorList(Generic[T]):
    """An immutable list of tensors, which a loop can carry. Each change gives a new list."""

    def __init__(self, handle: Operand[Variant], dtype: type[T], element_shape: Shape) -> None:
        """Wrap the output of a list op. To make a list, call `create` or `from_tensor`."""
        self.handle = handle
        self.dtype = dtype
        self.element_shape = element_shape

    def __repr__(self) -> str:
        return f"<TensorList of {dtype_name(self.dtype)} shape={self.element_shape}>"

    @staticmethod
    def create(
        scope: Scope,
        dtype: DTypeLike[T],
        element_shape: ShapeLike = None,
        length: OperandLike[np.int32] = 0,
    ) -> TensorList[T]:
        """A list of `length` items, which read as zeros until they are set."""
        shape = as_shape(element_shape)
        handle = lists.TensorListReserve.create(scope, encoded(shape), length, element_dtype=dtype)
        return TensorList(handle, as_dtype(dtype), shape)

    @staticmethod
    def from_tensor(scope: Scope, tensor: OperandLike[T]) -> TensorList[T]:
        """The list of a tensor's rows."""
        require_scope(scope, "TensorList.from_tensor")
        rows = as_operand(scope, tensor)
        shape = None if rows.shape is None else rows.shape[1:]
        handle = lists.TensorListFromTensor.create(scope, rows, encoded(shape))
        return TensorList(handle, rows.dtype, shape)

    def with_handle(self, handle: Operand[Variant]) -> TensorList[T]:
        return TensorList(handle, self.dtype, self.element_shape)

    @property
    def _scope(self) -> Scope:
        return current_scope(self.handle.op.env)

    def length(self) -> Operand[np.int32]:
        return lists.TensorListLength.create(self._scope, self.handle)

    def get(self, index: OperandLike[np.int32]) -> Operand[T]:
        shape = encoded(self.element_shape)
        return lists.TensorListGetItem.create(self._scope, self.handle, index, shape, self.dtype)

    def set(self, index: OperandLike[np.int32], item: OperandLike[T]) -> TensorList[T]:
        operand = as_operand(self._scope, item, self.dtype)
        return self.with_handle(
            lists.TensorListSetItem.create(self._scope, self.handle, index, operand)
        )

    def push(self, item: OperandLike[T]) -> TensorList[T]:
        operand = as_operand(self._scope, item, self.dtype)
        return self.with_handle(lists.TensorListPushBack.create(self._scope, self.handle, operand))

    def pop(self) -> tuple[TensorList[T], Operand[T]]:
        """The list without its last item, and that item."""
        shape = encoded(self.element_shape)
        popped = lists.TensorListPopBack.create(self._scope, self.handle, shape, self.dtype)
        return self.with_handle(popped.output_handle), popped.tensor

    def stack(self) -> Operand[T]:
        """The items as the rows of one tensor."""
        shape = encoded(self.element_shape)
        return lists.TensorListStack.create(self._scope, self.handle, shape, self.dtype)


def encoded(shape: Shape) -> np.ndarray[tuple[int, ...], np.dtype[np.int32]]:
    """A static shape as an `element_shape` argument."""
    return np.array(-1 if shape is None else [-1 if n is None else n for n in shape], np.int32)

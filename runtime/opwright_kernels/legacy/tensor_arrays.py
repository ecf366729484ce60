"""Arrays of tensors that change in place, and last for one run."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    DType,
    DTypeError,
    Shape,
    ShapeError,
    String,
    kernel,
)
from opwright.dtypes import dtype_name
from opwright.shapes import is_known, merge

from opwright_kernels.common.keeping import kept
from opwright_kernels.legacy.handles import handle_of, resource_at


class TensorArray:
    """An element may be written again, as the gradient of a loop runs its body a second time."""

    def __init__(
        self, size: int, dtype: DType, shape: Shape, grows: bool = False, uniform: bool = False
    ) -> None:
        self.size = size
        self.dtype = dtype
        self.element_shape = shape
        self.items: dict[int, Array] = {}
        self.gradients: dict[str, TensorArray] = {}
        self._grows = grows
        self._uniform = uniform

    def read(self, index: int) -> Array:
        if index in self.items:
            return self.items[index]
        self._require_index(index)
        shape = self._shape_of_unwritten(index)
        if not is_known(shape):
            raise ArgumentError(f"element {index} was never written, and its shape is not known.")
        return np.full(shape, b"" if self.dtype is String else 0, self.dtype)

    def write(self, index: int, value: Array) -> None:
        if self._grows:
            self.size = max(self.size, index + 1)
        self._require_index(index)
        if value.shape != self.element_shape:
            shape = merge(self.element_shape, value.shape)
            self.element_shape = shape if self._uniform else self.element_shape
        self.items[index] = value

    def _shape_of_unwritten(self, index: int) -> Shape:
        return self.element_shape

    def _require_index(self, index: int) -> None:
        if not 0 <= index < self.size:
            raise ArgumentError(f"index is {index}, but the array's size is {self.size}.")


class _Gradients(TensorArray):
    """Its writes add up, and its elements start as zeros shaped like those of `forward`."""

    def __init__(self, forward: TensorArray) -> None:
        super().__init__(forward.size, forward.dtype, forward.element_shape)
        self._forward_items = forward.items

    def write(self, index: int, value: Array) -> None:
        if index in self.items:
            merge(self.items[index].shape, value.shape)
            value = kept(np.asarray(self.items[index] + value))
        super().write(index, value)

    def _shape_of_unwritten(self, index: int) -> Shape:
        forward = self._forward_items.get(index)
        return self.element_shape if forward is None else forward.shape


def _array_at(handle: Array, dtype: DType) -> TensorArray:
    array = resource_at(handle, TensorArray)
    if array.dtype is not dtype:
        raise DTypeError(f"the array holds {dtype_name(array.dtype)}, not {dtype_name(dtype)}.")
    return array


@kernel("TensorArrayV3")
def tensor_array(
    size: Array,
    *,
    dtype: DType,
    element_shape: Shape,
    dynamic_size: bool,
    identical_element_shapes: bool,
) -> tuple[Array, np.float32]:
    if size < 0:
        raise ArgumentError(f"size is {size}, but must not be negative.")
    array = TensorArray(int(size), dtype, element_shape, dynamic_size, identical_element_shapes)
    return handle_of(array), np.float32(0)


@kernel("TensorArrayGradV3")
def tensor_array_grad(handle: Array, flow_in: Array, *, source: str) -> tuple[Array, Array]:
    forward = resource_at(handle, TensorArray)
    if source not in forward.gradients:
        forward.gradients[source] = _Gradients(forward)
    forward.gradients[source].size = forward.size
    return handle_of(forward.gradients[source]), flow_in


@kernel("TensorArrayReadV3")
def read(handle: Array, index: Array, flow_in: Array, *, dtype: DType) -> Array:
    return _array_at(handle, dtype).read(int(index))


@kernel("TensorArrayWriteV3")
def write(handle: Array, index: Array, value: Array, flow_in: Array, *, T: DType) -> Array:
    _array_at(handle, T).write(int(index), kept(value))
    return flow_in


@kernel("TensorArrayGatherV3")
def gather(
    handle: Array, indices: Array, flow_in: Array, *, dtype: DType, element_shape: Shape
) -> Array:
    array = _array_at(handle, dtype)
    rows = [array.read(index)[np.newaxis] for index in indices.tolist()]
    return _joined(array, rows, merge(array.element_shape, element_shape))


@kernel("TensorArrayConcatV3")
def concat(
    handle: Array, flow_in: Array, *, dtype: DType, element_shape_except0: Shape
) -> tuple[Array, Array]:
    array = _array_at(handle, dtype)
    parts = [array.read(index) for index in range(array.size)]
    if not all(part.ndim for part in parts):
        raise ShapeError("an element is a scalar, which has no axis to join along.")
    lengths = np.array([len(part) for part in parts], np.int64)
    return _joined(array, parts, element_shape_except0), lengths


def _joined(array: TensorArray, parts: Sequence[Array], row_shape: Shape) -> Array:
    for shape in {part.shape[1:] for part in parts}:
        row_shape = merge(row_shape, shape)
    if not parts and isinstance(array, _Gradients):
        row_shape = tuple(size or 0 for size in row_shape or ())  # the rule knows the real one
    if not is_known(row_shape):
        raise ShapeError("there are no elements, and their shape is not known.")
    return np.concatenate(parts) if parts else np.empty((0, *row_shape), array.dtype)


@kernel("TensorArrayScatterV3")
def scatter(handle: Array, indices: Array, value: Array, flow_in: Array, *, T: DType) -> Array:
    array, rows = _array_at(handle, T), kept(value)
    for row, index in enumerate(indices.tolist()):
        array.write(index, rows[row, ...])
    return flow_in


@kernel("TensorArraySplitV3")
def split(handle: Array, value: Array, lengths: Array, flow_in: Array, *, T: DType) -> Array:
    if (lengths < 0).any() or lengths.sum() != len(value):
        raise ShapeError(f"lengths is {lengths.tolist()}, but must add up to {len(value)}.")
    array = _array_at(handle, T)
    for index, part in enumerate(np.split(kept(value), lengths.cumsum())[:-1]):
        array.write(index, part)
    return flow_in


@kernel("TensorArraySizeV3")
def size(handle: Array, flow_in: Array) -> np.int32:
    return np.int32(resource_at(handle, TensorArray).size)


@kernel("TensorArrayCloseV3")
def close(handle: Array) -> None:
    array = resource_at(handle, TensorArray)
    array.items, array.size = {}, 0

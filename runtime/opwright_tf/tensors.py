"""Dtypes, shapes and tensors, to and from their messages."""

from __future__ import annotations

import math

import numpy as np
from opwright import Array, DType, DTypeError, Shape, String
from opwright.dtypes import as_dtype, dtype_kind, dtype_name, dtype_named
from opwright.formats import Budget, ModelFileError, checked_shape

from opwright_tf.protos import DTYPE_NAMES, DTYPE_NUMBERS, REF_OFFSET, Message

# The field that lists a dtype's values, and the type in which it does.
_LISTS = {
    "bool": ("bool_val", np.bool_),
    "int64": ("int64_val", np.int64),
    "uint32": ("uint32_val", np.uint32),
    "uint64": ("uint64_val", np.uint64),
    "float32": ("float_val", np.float32),
    "float64": ("double_val", np.float64),
    "complex64": ("scomplex_val", np.float32),
    "complex128": ("dcomplex_val", np.float64),
}


def read_dtype(number: int) -> DType:
    """The dtype of a `DataType`. A reference has the dtype of what it refers to."""
    name = DTYPE_NAMES.get(number - REF_OFFSET if number > REF_OFFSET else number)
    if name is None:
        raise ModelFileError(f"{number} is not the number of a dtype.")
    return dtype_named(name)


def dtype_number(dtype: DType) -> int:
    name = dtype_name(dtype)
    if name not in DTYPE_NUMBERS:
        raise DTypeError(f"TensorFlow has no dtype {name}.")
    return DTYPE_NUMBERS[name]


def read_shape(message: Message) -> Shape:
    if message.unknown_rank:
        return None
    return tuple([None if dim.size < 0 else dim.size for dim in message.dim])


def write_shape(message: Message, shape: Shape) -> None:
    message.unknown_rank = shape is None
    message.SetInParent()  # a scalar's shape has no field to show that it is there
    for size in shape or ():
        message.dim.add(size=-1 if size is None else size)


def read_array_shape(message: Message) -> tuple[int, ...]:
    """A shape that an array can have."""
    return checked_shape([dim.size for dim in message.dim])


def _array_over(data: bytes, dtype: DType, shape: tuple[int, ...]) -> Array:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if len(data) != size or np.dtype(dtype).hasobject:
        raise ModelFileError(
            f"{len(data)} bytes cannot hold a {dtype_name(dtype)} tensor of shape {shape}."
        )
    return np.ndarray(shape, dtype, data)


def read_tensor(message: Message, budget: Budget) -> Array:
    dtype, shape = read_dtype(message.dtype), read_array_shape(message.tensor_shape)
    if content := message.tensor_content:
        return _array_over(content, dtype, shape)
    values, count = _listed_values(message, dtype), math.prod(shape)
    if len(values) > count:
        raise ModelFileError(f"a tensor of shape {shape} has {len(values)} values.")
    if len(values) == count:
        return values.reshape(shape)
    # The last value, or zero, stands for all the rest.
    budget.spend_constant(shape, values.dtype.itemsize)
    array = np.full(count, b"", object) if dtype is String else np.zeros(count, dtype)
    if len(values):
        array[: len(values)] = values
        array[len(values) :] = values[-1:]
    return array.reshape(shape)


def _listed_values(message: Message, dtype: DType) -> Array:
    name, kind = dtype_name(dtype), dtype_kind(dtype)
    if name in _LISTS:
        field, listed_as = _LISTS[name]
        parts: Array = np.array(getattr(message, field)[:], listed_as)
        if kind == "complex" and len(parts) % 2:
            raise ModelFileError("a complex tensor has an odd number of parts.")
        return parts.view(dtype)
    if kind == "int":
        return np.array(message.int_val[:], np.int32).astype(dtype)
    if kind == "string":
        return np.array(message.string_val[:], object)
    if kind == "opaque":
        raise DTypeError(f"{name} constants are not supported.")
    if np.dtype(dtype).itemsize == 2:
        return np.array(message.half_val[:], np.int32).astype(np.uint16).view(dtype)
    return np.frombuffer(message.float8_val, np.uint8).view(dtype)


def write_tensor(message: Message, array: Array, dtype: DType | None = None) -> None:
    """`dtype` is needed only for a quantized tensor, whose array holds plain integers."""
    dtype = dtype or as_dtype(array.dtype)
    message.dtype = dtype_number(dtype)
    write_shape(message.tensor_shape, array.shape)
    if dtype is String:
        message.string_val.extend(array.ravel().tolist())
    elif array.dtype.hasobject:
        raise DTypeError(f"a {dtype_name(dtype)} constant cannot be saved.")
    else:
        message.tensor_content = array.tobytes()

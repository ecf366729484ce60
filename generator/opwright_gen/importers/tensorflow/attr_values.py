"""TensorFlow's `AttrValue` as the plain data that a definition writes."""

from __future__ import annotations

import math
from typing import Any

from opwright.errors import OpwrightError
from opwright.formats import Budget
from opwright_tf.protos import DTYPE_NAMES, REF_OFFSET, Message
from opwright_tf.tensors import read_tensor

from opwright_gen.importers.draft import shortest_float32

_FIELDS = {"int": "i", "float": "f", "bool": "b", "string": "s"}
_LARGEST_TENSOR = 4096
_WIDEST_DTYPE = 16  # bytes


class Inexpressible(Exception):
    """A value that is valid in TensorFlow has no form in the definition language."""


class Malformed(Exception):
    """An `OpDef` that TensorFlow itself would refuse."""


def dtype_numbered(number: int) -> str:
    if number not in DTYPE_NAMES:
        kind = "a reference" if number > REF_OFFSET else "unknown"
        raise Inexpressible(f"dtype number {number} is {kind}")
    return DTYPE_NAMES[number]


def listed_items(value: Message, kind: str) -> list[Any]:
    """The items of a list value, still as protobuf holds them."""
    field = _FIELDS.get(kind, kind)
    others = [found.name for found, _ in value.list.ListFields() if found.name != field]
    # Old registries write an empty list as a value with nothing set.
    if others or value.WhichOneof("value") not in ("list", None):
        raise Malformed(f"is not a list of {kind}")
    return list(getattr(value.list, field))


def plain_value(value: Message, kind: str, *, is_list: bool) -> Any:
    if is_list:
        return [plain_item(item, kind) for item in listed_items(value, kind)]
    field = _FIELDS.get(kind, kind)
    if value.WhichOneof("value") != field:
        raise Malformed(f"is not of type {kind}")
    return plain_item(getattr(value, field), kind)


def plain_item(item: Any, kind: str) -> Any:
    match kind:
        case "float":
            return shortest_float32(item)
        case "string":
            return _text(item)
        case "type":
            return dtype_numbered(item)
        case "shape":
            sizes = [None if dim.size < 0 else dim.size for dim in item.dim]
            return None if item.unknown_rank else sizes
        case "tensor":
            return _tensor(item)
        case "func" if item.attr:
            raise Inexpressible(f"the function {item.name} has attrs of its own")
        case "func":
            return item.name
    return item


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Inexpressible(f"{data!r} is not UTF-8") from None


def _tensor(proto: Message) -> dict[str, Any]:
    dtype, shape = dtype_numbered(proto.dtype), plain_item(proto.tensor_shape, "shape")
    if shape is None or None in shape:
        raise Malformed("is a tensor of unknown shape")
    if math.prod(shape) > _LARGEST_TENSOR:
        raise Inexpressible(f"the tensor has more than {_LARGEST_TENSOR} values")
    try:
        values = read_tensor(proto, Budget(_LARGEST_TENSOR * _WIDEST_DTYPE)).ravel().tolist()
    except OpwrightError as error:
        raise Inexpressible(str(error)) from None
    return {"dtype": dtype, "shape": shape, "values": [_element(each, dtype) for each in values]}


def _element(value: Any, dtype: str) -> Any:
    if isinstance(value, complex):
        return str(value).strip("()")
    if isinstance(value, bytes):
        return _text(value)
    return shortest_float32(value) if dtype == "float32" else value

"""ONNX's types and attr values in the definition language."""

from __future__ import annotations

import re
from typing import Any

import onnx
from opwright.spec.dtypes import DTYPES

from opwright_gen.importers.draft import shortest_float32

_SPELLED_OTHERWISE = {
    "float": "float32",
    "double": "float64",
    "float4e2m1": "float4_e2m1fn",
    "float6e2m3": "float6_e2m3fn",
    "float6e3m2": "float6_e3m2fn",
    "float8e8m0": "float8_e8m0fnu",
}
_ELEMENTS = {name.replace("_", ""): name for name in DTYPES} | _SPELLED_OTHERWISE
_CONTAINERS = {"seq": "sequence", "map": "map", "optional": "optional"}

ATTR_KINDS = {
    "INT": "int",
    "FLOAT": "float",
    "STRING": "string",
    "TENSOR": "tensor",
    "GRAPH": "func",
}
NEAREST_ATTR_KINDS = {"SPARSE_TENSOR": "tensor", "TYPE_PROTO": "type"}


def dtype_of(type_text: str) -> str | None:
    """The dtype for `tensor(float)` or `seq(tensor(int64))`, if there is one."""
    if tensor := re.fullmatch(r"tensor\((\w+)\)", type_text):
        return _ELEMENTS.get(tensor[1])
    return _CONTAINERS.get(type_text.partition("(")[0])


def is_container(type_text: str) -> bool:
    return type_text.partition("(")[0] in _CONTAINERS


def dtype_numbered(number: int) -> str | None:
    """The dtype for a `TensorProto.DataType`. There is none for 0, which means "not set"."""
    return _ELEMENTS.get(onnx.TensorProto.DataType.Name(number).lower())


def attr_value(proto: Any) -> Any:
    """An `AttributeProto`'s value, or `None` if it has none that a definition can hold."""
    return _plain(onnx.helper.get_attribute_value(proto)) if proto.type else None


def _plain(value: Any) -> Any:
    match value:
        case list():
            items = list(map(_plain, value))
            return None if None in items else items
        case bytes():
            return value.decode()
        case float():
            return shortest_float32(value)
        case int():
            return value
    return None

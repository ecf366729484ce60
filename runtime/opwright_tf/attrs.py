"""Attr values, to and from `AttrValue` messages."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from opwright import DTypeError
from opwright.spec import AttrDef

from opwright_tf.protos import Message
from opwright_tf.tensors import (
    Allowance,
    dtype_number,
    read_dtype,
    read_shape,
    read_tensor,
    write_shape,
    write_tensor,
)

OP_SET_ATTR = "_opwright_op_set"
"""On a node whose op is not a bundled one: the package that defines it."""
ABSENT_ATTR = "_opwright_absent"
"""On a node that leaves optional inputs out: their names."""

_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b"} | {
    kind: kind for kind in ("type", "shape", "tensor", "func")
}
_KINDS = {field: kind for kind, field in _FIELDS.items()}


@lru_cache(maxsize=256)
def _shortest(value: float) -> float:
    """Files hold float32, in which an attr written as 0.001 has become 0.0010000000474974513."""
    return float(str(np.float32(value)))


_READERS: dict[str, Callable[[Any], Any]] = {
    "string": lambda data: data.decode(errors="surrogateescape"),
    "int": int,
    "float": lambda value: value and _shortest(value),
    "bool": bool,
    "type": read_dtype,
    "shape": read_shape,
    "func": lambda reference: reference.name,
}


def attr_type(message: Message) -> str | None:
    """The type that a definition would give the attr, or `None` if it holds no value."""
    field = message.WhichOneof("value")
    if field != "list":
        return _KINDS.get(field)
    fields = message.list.ListFields()
    return f"list[{_KINDS[fields[0][0].name] if fields else 'int'}]"


def read_attr(message: Message, attr: AttrDef, allowance: Allowance) -> Any:
    """The value as the core takes it, with a function given by its name."""
    found = attr_type(message)
    if found != str(attr.type):
        is_empty = message.WhichOneof("value") in (None, "list") and not message.list.ListFields()
        if attr.is_list and is_empty:
            return ()
        raise DTypeError(f"{attr.name} is of type {found}, but must be of type {attr.type}.")
    kind = attr.kind
    read = _READERS.get(kind) or (lambda tensor: read_tensor(tensor, allowance))
    if attr.is_list:
        return tuple(map(read, getattr(message.list, _FIELDS[kind])))
    return read(getattr(message, _FIELDS[kind]))


def write_attr(message: Message, attr: AttrDef, value: Any) -> None:
    """The reverse of `read_attr`."""
    kind, field = attr.kind, _FIELDS[attr.kind]
    if attr.is_list:
        message.list.SetInParent()
        items = getattr(message.list, field)
        for item in value:
            if kind in _WRITERS:
                _WRITERS[kind](items.add(), item)
            else:
                items.append(_scalar(kind, item))
    elif kind in _WRITERS:
        _WRITERS[kind](getattr(message, field), value)
    else:
        setattr(message, field, _scalar(kind, value))


_WRITERS: dict[str, Callable[[Message, Any], None]] = {
    "shape": write_shape,
    "tensor": write_tensor,
    "func": lambda reference, name: setattr(reference, "name", name),
}


def _scalar(kind: str, value: Any) -> Any:
    if kind == "string":
        return value.encode(errors="surrogateescape")
    return dtype_number(value) if kind == "type" else value

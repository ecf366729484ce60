"""Attr values, to and from `AttrValue` messages.

TensorFlow has no attr for a struct or a nested list, so each is a `NameAttrList` under a name that
no function can have. A float that float32 cannot hold is also written as text, in a private attr.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from opwright.formats import Budget, FunctionName, ModelFileError
from opwright.spec import AttrDef, AttrType, EnumType, ListType, StructType

from opwright_tf.protos import Message
from opwright_tf.tensors import (
    dtype_number,
    read_dtype,
    read_shape,
    read_tensor,
    write_shape,
    write_tensor,
)

# The private attrs of a node whose op is not a bundled one.
OP_SET_ATTR = "_opwright_op_set"
"""The package that defines the op."""
VERSION_ATTR = "_opwright_version"
"""The op's version. Without it, that is 1."""
LAYOUT_ATTR = "_opwright_layout"
"""For each input: -1 for one tensor, the length of a list, or `ABSENT`."""
ABSENT = -2
ABSENT_ATTR = "_opwright_absent"
"""In files without a layout: the names of the optional inputs that are left out."""
OUTPUTS_ATTR = "_opwright_outputs"
"""In a function, where outputs are read by name: the name for each of its tensors."""

ORIGINAL_ATTR = "_opwright_original"
"""On a call of what an op stands for: the op's own node, serialized."""
NOT_EXPANDED_ATTR = "_opwright_not_expanded"
"""On a node that could not be written as such a call: the reason."""
GRADIENT_ATTR = "_opwright_custom_gradient"
"""On a call whose function had a gradient rule, which is Python and so is not in the file."""

_EXACT = "_opwright_exact_"
_STRUCT, _LIST = "@struct", "@list"
_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b"}


@lru_cache(maxsize=256)
def _shortest(value: float) -> float:
    with np.errstate(over="ignore"):
        return float(str(np.float32(value)))


def _as_stored(value: float) -> float:
    """Files hold float32, in which an attr written as 0.001 has become 0.0010000000474974513."""
    return value and _shortest(value)


def read_attrs(
    messages: Mapping[str, Message], names: Iterable[str], budget: Budget
) -> dict[str, Any]:
    """The attrs of these names. One that holds nothing is `None`."""
    attrs = {}
    for name in names:
        attrs[name] = value = read_attr(messages[name], budget)
        if type(value) in (float, tuple) and _EXACT + name in messages:
            # A tool that knows nothing of the text may have changed the number.
            with suppress(ValueError):
                exact = tuple(map(float, messages[_EXACT + name].s.split()))
                stored = value if isinstance(value, tuple) else (value,)
                if repr(tuple(map(_as_stored, exact))) == repr(stored):
                    attrs[name] = exact if isinstance(value, tuple) else exact[0]
    return attrs


def read_attr(message: Message, budget: Budget) -> Any:
    field = message.WhichOneof("value")
    if field == "list":
        fields = message.list.ListFields()
        return tuple(
            [_READERS[each.name](item, budget) for each, items in fields for item in items]
        )
    return field and _READERS[field](getattr(message, field), budget)


def _read_named(message: Message, budget: Budget) -> Any:
    if message.name not in (_STRUCT, _LIST):
        return message.name and FunctionName(message.name)
    names = [name for name in message.attr if not name.startswith(_EXACT)]
    items = read_attrs(message.attr, sorted(names, key=lambda name: (len(name), name)), budget)
    return items if message.name == _STRUCT else tuple(items.values())


def _refuse_placeholder(name: str, budget: Budget) -> None:
    raise ModelFileError(
        f"an attr stands for its function's attr {name!r}, which is not supported."
    )


_READERS: dict[str, Callable[[Any, Budget], Any]] = {
    "s": lambda data, _: data.decode(errors="surrogateescape"),
    "i": lambda number, _: number,
    "f": lambda number, _: _as_stored(number),
    "b": lambda flag, _: flag,
    "type": lambda number, _: read_dtype(number),
    "shape": lambda shape, _: read_shape(shape),
    "tensor": read_tensor,
    "func": _read_named,
    "placeholder": _refuse_placeholder,
}


def write_attrs(messages: Message, attrs: Iterable[AttrDef], values: Mapping[str, Any]) -> None:
    """Write those of `attrs` that have values into a map of `AttrValue`s."""
    for attr in attrs:
        if attr.name in values:
            _write_attr(messages, attr.name, attr.type, values[attr.name])


def _write_attr(messages: Message, name: str, attr_type: AttrType, value: Any) -> None:
    message = messages[name]
    if value is None and attr_type != "shape":
        return
    is_list = isinstance(attr_type, ListType)
    holder, items = (message.list, value) if is_list else (message, [value])
    item_type = attr_type.item if isinstance(attr_type, ListType) else attr_type
    holder.SetInParent()
    if isinstance(item_type, EnumType):
        item_type = "string"
    if isinstance(item_type, str) and item_type in (*_FIELDS, "type"):
        field = _FIELDS.get(item_type, "type")
        scalars = [_scalar(item_type, item) for item in items]
        if is_list:
            getattr(holder, field).extend(scalars)
        else:
            setattr(holder, field, scalars[0])
        if item_type == "float" and any(repr(_as_stored(x)) != repr(x) for x in items):
            messages[_EXACT + name].s = " ".join(map(repr, items)).encode()
    else:
        place = getattr(holder, item_type if item_type in ("shape", "tensor") else "func")
        for item in items:
            _write_message(place.add() if is_list else place, item_type, item)


def _write_message(message: Message, attr_type: AttrType, value: Any) -> None:
    if isinstance(attr_type, StructType):
        message.name = _STRUCT
        write_attrs(message.attr, attr_type.fields, value)
    elif isinstance(attr_type, ListType):
        message.name = _LIST
        for position, item in enumerate(value):
            _write_attr(message.attr, str(position), attr_type.item, item)
    elif attr_type == "func":
        message.name = value
    else:
        (write_shape if attr_type == "shape" else write_tensor)(message, value)


def _scalar(kind: str, value: Any) -> Any:
    if kind == "string":
        return value.encode(errors="surrogateescape")
    return dtype_number(value) if kind == "type" else value


def private_text(proto: Message, name: str) -> str:
    """The text of a node's attr, or an empty string if it has none."""
    return str(proto.attr[name].s.decode(errors="replace")) if proto and name in proto.attr else ""

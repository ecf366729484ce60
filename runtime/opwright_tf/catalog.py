"""Finds the op that a node names, and what its definition says of the node's arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any, TypeAlias

from opwright import UNSET, DType, OpSet, OpType, OpwrightError, op_set_of
from opwright.dtypes import as_dtype
from opwright.extend import CORE
from opwright.spec import ArgDef, AttrDef, AttrType, ListType, OpDef

from opwright_tf.attrs import ABSENT_ATTR, OP_SET_ATTR, read_attr
from opwright_tf.nodes import Node
from opwright_tf.protos import DTYPE_NAMES, Message
from opwright_tf.tensors import Allowance

OpSets: TypeAlias = Iterable[ModuleType | str | OpSet]

BUNDLED = "opwright_ops"
_MAX_LIST_LENGTH = 100_000


class Catalog:
    """The ops that a file may use.

    Args:
        op_sets: Searched, in order, for what the bundled op set lacks.
        declared: The `OpDef` messages that come with the file.
    """

    def __init__(self, op_sets: OpSets = (), declared: Iterable[Message] = ()) -> None:
        self._op_sets = [op_set_of(BUNDLED), CORE, *map(op_set_of, op_sets)]
        self._declared = {message.name: message for message in declared}

    def find(self, node: Node) -> OpType | None:
        if node.op in ("Const", "Placeholder") and OP_SET_ATTR not in node.proto.attr:
            return CORE.op_type(node.op)
        package = wanted_package(node)
        for op_set in self._op_sets:
            if node.op in op_set and package in (None, op_set.package):
                return op_set.op_type(node.op)
        return None

    def definition(self, node: Node) -> OpDef | None:
        """What is known of the node's op, even if only from the file."""
        if op_type := self.find(node):
            return op_type.definition
        return _outline(self._declared[node.op]) if node.op in self._declared else None


def wanted_package(node: Node) -> str | None:
    """The op set that the node was saved from. It is only ever compared, never imported."""
    attrs = node.proto.attr
    return attrs[OP_SET_ATTR].s.decode(errors="replace") if OP_SET_ATTR in attrs else None


def _outline(message: Message) -> OpDef:
    """As much of an `OpDef` message as gives the number and dtypes of arguments."""

    def arg(each: Message) -> ArgDef:
        dtype = each.type_attr or each.type_list_attr or DTYPE_NAMES.get(each.type, "")
        return ArgDef(each.name, dtype, each.number_attr or None)

    def attr(each: Message) -> AttrDef:
        with suppress(OpwrightError):
            bare = AttrDef(each.name, _SIZING_TYPES[each.type])
            if each.HasField("default_value"):
                return AttrDef(each.name, bare.type, read_attr(each.default_value, bare, _NO_ROOM))
        return bare

    sizing = [each for each in message.attr if each.type in _SIZING_TYPES]
    inputs, outputs = (tuple(map(arg, args)) for args in (message.input_arg, message.output_arg))
    return OpDef(message.name, inputs, outputs, tuple(map(attr, sizing)))


_NO_ROOM = Allowance(0)
_SIZING_TYPES: dict[str, AttrType] = {"int": "int", "type": "type", "list(type)": ListType("type")}


def _stated(node: Node, definition: OpDef, name: str) -> Any:
    """The value of a length or dtype attr, or `None` if the node does not make it clear."""
    attr = definition.attr_by_name.get(name)
    if attr is None:
        return None
    if name not in node.proto.attr:
        return None if attr.default is UNSET else attr.default
    try:
        return read_attr(node.proto.attr[name], attr, _NO_ROOM)
    except OpwrightError:
        return None


def stated_length(node: Node, definition: OpDef, arg: ArgDef) -> int | None:
    """How many tensors the node's attrs give to `arg`."""
    if arg.optional and arg.name in absent_inputs(node):
        return 0
    if arg.count:
        count = _stated(node, definition, arg.count)
        return count if isinstance(count, int) and 0 <= count <= _MAX_LIST_LENGTH else None
    if definition.is_mixed(arg):
        dtypes = _stated(node, definition, arg.type)
        return None if dtypes is None else len(dtypes)
    return 1


def absent_inputs(node: Node) -> Sequence[str]:
    if ABSENT_ATTR not in node.proto.attr:
        return ()
    return [name.decode(errors="replace") for name in node.proto.attr[ABSENT_ATTR].list.s]


def stated_dtypes(
    node: Node, definition: OpDef, args: Sequence[ArgDef]
) -> Iterator[tuple[str, DType | None]]:
    """The argument's name and the dtype for each tensor, as far as the node's attrs tell."""
    for arg in args:
        length = stated_length(node, definition, arg)
        if length is None:
            return
        stated = _stated(node, definition, arg.type)
        if arg.type not in definition.attr_by_name:
            stated = arg.type
        for each in stated[:length] if definition.is_mixed(arg) and length else [stated] * length:
            try:
                yield arg.name, as_dtype(each)
            except OpwrightError:
                yield arg.name, None

"""Matches a node's inputs and attrs to its op's definition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from opwright import (
    ArgumentError,
    DTypeError,
    Operand,
)
from opwright.dtypes import dtype_name
from opwright.errors import did_you_mean
from opwright.spec import OpDef, counted

from opwright_tf.attrs import read_attr
from opwright_tf.catalog import absent_inputs, stated_length
from opwright_tf.errors import LimitError, ModelFileError
from opwright_tf.nodes import Node
from opwright_tf.tensors import Allowance


def node_attrs(node: Node, definition: OpDef, allowance: Allowance) -> dict[str, Any]:
    """Attrs that are missing are left to take their defaults."""
    attrs, messages, known = {}, node.proto.attr, definition.attr_by_name
    for name in messages:
        if name in known:
            try:
                attrs[name] = read_attr(messages[name], known[name], allowance)
            except LimitError:
                raise
            except ModelFileError as error:
                raise ArgumentError(f"{name}: {error}") from None
        elif not name.startswith("_") and node.op == node.proto.op:
            raise ArgumentError(f'there is no attr "{name}".{did_you_mean(name, known)}')
    return {**attrs, **node.attrs}


def grouped_inputs(node: Node, definition: OpDef, inputs: Sequence[Operand[Any]]) -> list[Any]:
    """One item for each input in the definition."""
    args = definition.inputs
    lengths = [stated_length(node, definition, arg) for arg in args]
    if unstated := lengths.count(None):
        share = (len(inputs) - sum(filter(None, lengths))) // unstated
        lengths = [max(share, 0) if length is None else length for length in lengths]
    if (total := sum(filter(None, lengths))) != len(inputs):
        raise ArgumentError(f"it has {counted(len(inputs), 'input')}, but must have {total}.")
    grouped: list[Any] = []
    start = 0
    for arg, length in zip(args, lengths, strict=True):
        group = inputs[start : start + (length or 0)]
        start += len(group)
        if arg.optional and arg.name in absent_inputs(node):
            grouped.append(None)
        else:
            grouped.append(group if definition.is_list(arg) else group[0])
    return grouped


def require_stated_dtypes(
    definition: OpDef, grouped: Sequence[Any], attrs: Mapping[str, Any]
) -> None:
    for arg, value in zip(definition.inputs, grouped, strict=True):
        if isinstance(value, Operand) and attrs.get(arg.type, value.dtype) is not value.dtype:
            given, stated = dtype_name(value.dtype), dtype_name(attrs[arg.type])
            raise DTypeError(f"{arg.name} is {given}, but the attr {arg.type} says {stated}.")

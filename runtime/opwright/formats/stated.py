"""What a node's attrs state about its arguments, by a definition and without any inference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from opwright.dtypes import DType, as_dtype, dtype_name
from opwright.errors import ArgumentError, DTypeError, OpwrightError
from opwright.formats.limits import MAX_LIST_LENGTH
from opwright.formats.nodes import Node
from opwright.ir.nodes import Operand
from opwright.spec import ArgDef, OpDef, counted, switch_name


def _stated(node: Node, definition: OpDef, name: str) -> Any:
    attr = definition.attr_by_name.get(name)
    return None if attr is None else node.attrs.get(name, attr.default)


def stated_length(node: Node, definition: OpDef, arg: ArgDef) -> int | None:
    """How many tensors the node's attrs give to `arg`, or `None` if they do not make it clear."""
    if arg.optional and _is_absent(node, definition, arg):
        return 0
    if arg.count:
        count = _stated(node, definition, arg.count)
        return count if isinstance(count, int) and 0 <= count <= MAX_LIST_LENGTH else None
    if definition.is_mixed(arg):
        dtypes = _stated(node, definition, arg.type)
        return len(dtypes) if isinstance(dtypes, (list, tuple)) else None
    return 1


def _is_absent(node: Node, definition: OpDef, arg: ArgDef) -> bool:
    if not any(each is arg for each in definition.inputs):
        return _stated(node, definition, switch_name(arg)) is False
    pairs = zip(definition.inputs, node.layout or (), strict=False)
    return any(each is arg and length is None for each, length in pairs)


def stated_dtypes(
    node: Node, definition: OpDef, args: Sequence[ArgDef]
) -> Iterator[tuple[str, DType | None]]:
    """The argument's name and the dtype for each tensor, as far as the node's attrs tell."""
    for arg in args:
        length = stated_length(node, definition, arg)
        if length is None:
            return
        stated = _stated(node, definition, arg.type) or arg.type
        is_listed = definition.is_mixed(arg) and isinstance(stated, (list, tuple))
        for each in stated[:length] if is_listed else [stated] * length:
            try:
                dtype = as_dtype(each)
            except OpwrightError:
                yield arg.name, None
            else:
                yield (
                    arg.name,
                    as_dtype(arg.dtype_map(dtype_name(dtype))) if arg.dtype_map else dtype,
                )


def grouped_inputs(node: Node, definition: OpDef, inputs: Sequence[Operand[Any]]) -> list[Any]:
    """One item for each input in the definition, which must agree with the stated dtypes."""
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
        if arg.optional and _is_absent(node, definition, arg):
            grouped.append(None)
        elif definition.is_list(arg):
            grouped.append(group)
        else:
            grouped.append(group[0])
            stated = node.attrs.get(arg.type, group[0].dtype)
            if stated is not group[0].dtype and not arg.dtype_map:
                given, wanted = dtype_name(group[0].dtype), dtype_name(as_dtype(stated))
                if given != wanted:
                    raise DTypeError(
                        f"{arg.name} is {given}, but the attr {arg.type} says {wanted}."
                    )
    return grouped

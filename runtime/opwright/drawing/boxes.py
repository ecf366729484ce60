"""Decides what a drawing shows: which operations get a box, what it says, and the arrows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from opwright.dtypes import dtype_name
from opwright.ir.nodes import Operation
from opwright.ir.traversal import without_kernels
from opwright.registry.core_ops import CONST, PLACEHOLDER, identity_kernel
from opwright.shapes import shape_text
from opwright.spec import counted

Kind = Literal["op", "input", "scope", "missing"]

_MAX_LABEL = 36
_MAX_SCOPE_DEPTH = 12


class Box(NamedTuple):
    kind: Kind
    lines: tuple[str, ...]
    tooltip: str


class Arrow(NamedTuple):
    source: int
    target: int
    is_control: bool


class Diagram(NamedTuple):
    """Boxes, each after the first box that it reads from, and arrows between their positions."""

    boxes: list[Box]
    arrows: list[Arrow]
    note: str


def diagram_of(ops: Sequence[Operation], max_boxes: int) -> Diagram:
    ops = _worth_drawing(ops)
    groups = _folded(ops, max_boxes)
    note = ""
    if len(groups) > max_boxes:
        left_out = sum(map(len, list(groups.values())[max_boxes:]))
        note = f"{counted(left_out, 'later operation')} left out"
        groups = dict(list(groups.items())[:max_boxes])
    places = {op: place for place, members in enumerate(groups.values()) for op in members}
    is_control: dict[tuple[int, int], bool] = {}
    for op, target in places.items():
        for source in op.control_inputs:
            is_control.setdefault((places.get(source, target), target), True)
        for x in op.inputs:
            is_control[places.get(x.op, target), target] = False
    boxes = [_box(name, members, places) for name, members in groups.items()]
    return Diagram(boxes, [Arrow(*e, flag) for e, flag in is_control.items() if e[0] != e[1]], note)


def _worth_drawing(ops: Sequence[Operation]) -> list[Operation]:
    """All but the constants, and plain copies of them, that other operations read."""
    read = {x.op for op in ops for x in op.inputs}
    fixed: set[Operation] = set()
    for op in ops:
        is_copy = op.call.kernel is identity_kernel and all(x.op in fixed for x in op.inputs)
        if op in read and (op.op_type is CONST or is_copy):
            fixed.add(op)
    return [op for op in ops if op not in fixed]


def _folded(ops: Sequence[Operation], max_boxes: int) -> dict[str, list[Operation]]:
    """The operations by the longest start of their names that gives few enough boxes."""
    groups = {op.name: [op] for op in ops}
    for depth in range(_MAX_SCOPE_DEPTH, 0, -1):
        if len(groups) <= max_boxes:
            break
        groups = {}
        for op in ops:
            groups.setdefault("/".join(op.name.split("/")[:depth]), []).append(op)
    return groups


def _box(name: str, members: Sequence[Operation], drawn: dict[Operation, int]) -> Box:
    op = members[0]
    if len(members) > 1:
        counts = Counter(member.type for member in members).most_common()
        tooltip = "\n".join([name, *(f"{count} {op_type}" for op_type, count in counts)])
        lines = name.rpartition("/")[2], name, counted(len(members), "operation")
        kind: Kind = "missing" if without_kernels(members) else "scope"
    else:
        types = [f"{dtype_name(y.dtype)}{shape_text(y.shape)}" for y in op.outputs]
        constants = [x for x in op.inputs if x.op not in drawn]
        details = [f"constant {dtype_name(x.dtype)}{shape_text(x.shape)}" for x in constants]
        tooltip = "\n".join(filter(None, [op.name, op.device, *details, *types]))
        lines = op.type, op.name, ", ".join(types)
        kind = "input" if op.op_type is PLACEHOLDER else "op"
        kind = "missing" if without_kernels(members) else kind
    return Box(kind, (_start(lines[0]), _end(lines[1]), _start(lines[2])), tooltip)


def _start(text: str) -> str:
    return text if len(text) <= _MAX_LABEL else f"{text[: _MAX_LABEL - 1]}…"


def _end(text: str) -> str:
    return text if len(text) <= _MAX_LABEL else f"…{text[1 - _MAX_LABEL :]}"

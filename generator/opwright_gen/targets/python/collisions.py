"""Finds the names in an op set that Python could not tell apart, or needs for itself."""

from __future__ import annotations

import keyword
import sys
from collections.abc import Sequence

from opwright_gen.model import Arg, Attr, Enum, Group, Op, OpSetDef, Struct
from opwright_gen.problems import Position, Report
from opwright_gen.targets.python.names import (
    MODULE_NAMES,
    Members,
    OpNames,
    class_name,
    endpoints,
    facade_member,
    facade_name,
    field_names,
)

_NEEDED_PACKAGES = {"numpy", "opwright", "typing_extensions", *sys.stdlib_module_names}


def is_reserved(package: str) -> bool:
    parts = package.split(".")
    return parts[0] in _NEEDED_PACKAGES or any(map(keyword.iskeyword, parts))


def check_names(op_set: OpSetDef, report: Report) -> None:
    """Report each pair of things that would get one Python name."""
    for key, package in (("package", op_set.package), ("kernels", op_set.kernels)):
        if package and is_reserved(package):
            problem = f'{key} cannot be "{package}": Python or the runtime needs that name.'
            report.error(op_set.key_positions[key], problem)
    owners: dict[tuple[str, Group, str], tuple[str, Position]] = {}

    def claim(space: str, group: Group, name: str, owner: str, at: Position, fix: str) -> None:
        first, first_at = owners.setdefault((space, group, name), (owner, at))
        if first != owner or first_at != at:
            place = f"the {space} of {'.'.join(group) or 'the root'}"
            clash = f'{owner} and {first} ({first_at}) would both be "{name}" in {place}.'
            report.error(at, f"{clash} {fix}")

    for group, at in sorted(op_set.group_positions.items()):
        owner, fix = f"the group {'.'.join(group)}", "Rename the group."
        claim("module", group, facade_name(group), owner, at, fix)
        if group and group[-1] in MODULE_NAMES:
            report.error(at, f'a group cannot be called "{group[-1]}": Python needs that name.')
        elif group:
            claim("module", group[:-1], group[-1], owner, at, fix)
            claim("facade", group[:-1], facade_member(group), owner, at, fix)
    named: list[tuple[str, Enum | Struct]] = [("enum", each) for each in op_set.enums.values()]
    for kind, each in named + [("struct", each) for each in op_set.structs.values()]:
        if each.name in MODULE_NAMES:
            report.error(
                each.position, f'no {kind} can be called "{each.name}": Python needs that name.'
            )
        else:
            claim("module", (), each.name, f"the {kind} {each.name}", each.position, "Rename one.")
    for struct in op_set.structs.values():
        # The runtime reads a field by its own name, so that too must be free.
        members = field_names(struct)
        own = [(each.name, each) for each in struct.fields if (each.name, each) not in members]
        _check_distinct(struct.name, [members + own], report)
    for op in sorted(op_set.ops, key=lambda op: op.position.order):
        claim("module", op.group, class_name(op), op.name, op.position, "Set a `class_name`.")
        for index, end in enumerate(endpoints(op)):
            owner = f"an alias of {op.name}" if index else op.name
            fix = "Drop the alias." if index else "Set a `python_name`."
            claim("facade", end.group, end.method, owner, end.position, fix)
            if end.class_alias:
                claim("module", end.group, end.class_alias, owner, end.position, fix)
        _check_members(op, report)


def _check_members(op: Op, report: Report) -> None:
    parts: list[Arg | Attr] = [*op.inputs, *op.outputs, *op.attrs]
    # Distinct names stay distinct unless one is renamed, or looks like another's escape.
    if not any(part.python_name or part.name[-1] == "_" for part in parts):
        return
    names = OpNames(op)
    spaces = [names.parameters, names.fields, names.outputs, names.setters + names.getters]
    _check_distinct(op.name, spaces, report)


def _check_distinct(owner: str, spaces: Sequence[Members], report: Report) -> None:
    for members in spaces:
        seen: dict[str, Arg | Attr] = {}
        for name, part in members:
            first = seen.get(name)
            seen[name] = part
            # Two parts of one name have been reported as such.
            if first is part or (first and first.name != part.name):
                clash = f'{first.name} and {part.name} would both be "{name}" in Python.'
                report.error(part.position, f"{owner}: {clash} Give one a `python_name`.")
                return

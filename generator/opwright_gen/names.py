"""The one place that turns the names in definitions into Python names.

Case is kept. A keyword, or a name that its namespace has already, gains a trailing `_`. No name
made here starts with `_`, which leaves all such names free for the generated code's own use.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opwright_gen.model import Arg, Attr, Deprecation, Group, Op
from opwright_gen.problems import Position, Report

_KEYWORDS = frozenset(keyword.kwlist)
_CREATE = _KEYWORDS | {"scope", "attrs", "name"}
_INPUTS = _KEYWORDS | {"op", "outputs"}
_INPUTS |= {f"attribute_{what}" for what in ("names", "value", "values", "metadata")}
_WRAPPER = _KEYWORDS | {"op", "create", "OP_NAME", "Attrs", "Inputs"}
_WRAPPER_BY_BASE = {
    "NoOutput": _WRAPPER,
    "MultiOutput": _WRAPPER,
    "SingleOutput": _WRAPPER | {"dtype", "shape", "as_output", "numpy"},
    "ListOutput": _WRAPPER | {"index", "count"},
}
_FACADE = _KEYWORDS | {"create", "scope"}
_FACADE |= {f"with_{what}" for what in ("sub_scope", "name", "device", "control_dependencies")}
_MODULE = _KEYWORDS | {"annotations", "TYPE_CHECKING", "Ops", "op_class", "op_names"}

_word_start = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^_])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    """TensorFlow's rule, which gives `conv2d`, `top_kv2` and `hsv_to_rgb`."""
    return _word_start.sub("_", name).lower()


def camel_case(words: Iterable[str]) -> str:
    return "".join(part[:1].upper() + part[1:] for word in words for part in word.split("_"))


def _escape(name: str, taken: frozenset[str]) -> str:
    return f"{name}_" if name in taken else name


def bare_name(op_name: str) -> str:
    """An op's name without the marks that make it internal or put it in a namespace."""
    return op_name.lstrip("_").replace(">", "")


def class_name(op: Op) -> str:
    return _escape(op.class_name or bare_name(op.name), _MODULE)


def method_name(op: Op) -> str:
    return _escape(op.python_name or snake_case(bare_name(op.name)), _FACADE)


def facade_name(group: Group) -> str:
    return f"{camel_case(group)}Ops"


def facade_member(group: Group) -> str:
    """The property by which the parent's facade gives this group's."""
    return _escape(group[-1], _FACADE)


def base_name(op: Op) -> str:
    if len(op.outputs) == 1 and not op.outputs[0].optional:
        return "ListOutput" if op.is_list(op.outputs[0]) else "SingleOutput"
    return "MultiOutput" if op.outputs else "NoOutput"


class Endpoint(NamedTuple):
    """One way to reach an op through the facade."""

    op: Op
    group: Group
    method: str
    class_alias: str | None
    deprecated: Deprecation | None
    position: Position

    @property
    def path(self) -> str:
        """What follows `ops.`, such as `nn.bias_add`."""
        groups = (self.group[: end + 1] for end in range(len(self.group)))
        return ".".join([*map(facade_member, groups), self.method])


def endpoints(op: Op) -> Iterator[Endpoint]:
    """The op's own facade method, then those of its aliases. A hidden op has none."""
    if op.hidden:
        return
    yield Endpoint(op, op.group, method_name(op), None, op.deprecated, op.position)
    for alias in op.aliases:
        is_class = alias.name[0].isupper()
        method = _escape(snake_case(alias.name) if is_class else alias.name, _FACADE)
        other = _escape(alias.name, _MODULE) if is_class and alias.group == op.group else None
        deprecated = alias.deprecated or op.deprecated
        yield Endpoint(op, alias.group, method, other, deprecated, alias.position)


Members = list[tuple[str, Arg | Attr]]


class OpNames:
    """The members of one op's namespaces, each with the input, output or attr that it stands for.

    A part with a `python_name` comes again at the end under its own name, where that is free.
    """

    def __init__(self, op: Op) -> None:
        optional = op.optional_attrs
        self.parameters = _members([*op.inputs, *op.required_attrs, *optional], _CREATE)
        self.fields = _members([*op.inputs, *op.attrs], _INPUTS)
        taken = _WRAPPER_BY_BASE[base_name(op)]
        self.outputs = _members(op.outputs, taken)
        self.setters = _members(optional, _KEYWORDS)
        self.getters: Members = [(f"{name}_", attr) for name, attr in self.setters]
        outputs = {name for name, _ in self.outputs}
        self.shortcuts = [m for m in self.setters if m[0] not in taken and m[0] not in outputs]


def _members(parts: Sequence[Arg | Attr], taken: frozenset[str]) -> Members:
    members: Members = []
    renamed = []
    for part in parts:
        members.append((_escape(part.python_name or part.name, taken), part))
        if part.python_name:
            renamed.append((_escape(part.name, taken), part))
    used = {name for name, _ in members} if renamed else set()
    for own, part in renamed:
        if own not in used:
            used.add(own)
            members.append((own, part))
    return members


def check_names(ops: Sequence[Op], groups: Mapping[Group, Position], report: Report) -> None:
    """Report each pair of things that would get one Python name."""
    owners: dict[tuple[str, Group, str], tuple[str, Position]] = {}

    def claim(space: str, group: Group, name: str, owner: str, at: Position, fix: str) -> None:
        first, first_at = owners.setdefault((space, group, name), (owner, at))
        if first != owner or first_at != at:
            place = f"the {space} of {'.'.join(group) or 'the root'}"
            clash = f'{owner} and {first} ({first_at}) would both be "{name}" in {place}.'
            report.error(at, f"{clash} {fix}")

    for group, at in sorted(groups.items()):
        owner, fix = f"the group {'.'.join(group)}", "Rename the group."
        claim("module", group, facade_name(group), owner, at, fix)
        if group and group[-1] in _MODULE:
            report.error(at, f'a group cannot be called "{group[-1]}": Python needs that name.')
        elif group:
            claim("folder", group[:-1], group[-1].lower(), owner, at, fix)
            claim("module", group[:-1], group[-1], owner, at, fix)
            claim("facade", group[:-1], facade_member(group), owner, at, fix)
    for op in ops:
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
    for members in (names.parameters, names.fields, names.outputs, names.setters + names.getters):
        seen: dict[str, Arg | Attr] = {}
        for name, part in members:
            first = seen.get(name)
            seen[name] = part
            # Two parts of one name have been reported as such.
            if first is part or (first and first.name != part.name):
                clash = f'{first.name} and {part.name} would both be "{name}" in Python.'
                report.error(part.position, f"{op.name}: {clash} Give one a `python_name`.")
                return

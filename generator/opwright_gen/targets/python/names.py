"""The one place that turns the names in definitions into Python names.

Case is kept. A keyword, or a name that its namespace has already, gains a trailing `_`. No name
made here starts with `_`, which leaves all such names free for the generated code's own use.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from opwright.spec import DTypeMap, EnumType, StructType

from opwright_gen.model import Arg, Attr, Deprecation, Group, Op, Struct
from opwright_gen.problems import Position

_KEYWORDS = frozenset(keyword.kwlist)
_CREATE = _KEYWORDS | {"scope", "attrs", "name"}
_INPUTS = _KEYWORDS | {"op", "outputs", "wrapper", "attributes"}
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
MODULE_NAMES = _KEYWORDS | {"annotations", "TYPE_CHECKING", "Ops", "op_class", "op_names"}

_word_start = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^_])(?=[A-Z][a-z])")


@lru_cache(maxsize=4096)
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
    return _escape(op.class_name or bare_name(op.name), MODULE_NAMES)


def method_name(op: Op) -> str:
    return _escape(op.python_name or snake_case(bare_name(op.name)), _FACADE)


def facade_name(group: Group) -> str:
    return f"{camel_case(group)}Ops"


def facade_member(group: Group) -> str:
    """The property by which the parent's facade gives this group's."""
    return _escape(group[-1], _FACADE)


def definition_name(value: EnumType | StructType | DTypeMap) -> str:
    """The private constant that holds the definition of an enum, a struct or a dtype map."""
    return f"_{value.name}_{'MAP' if isinstance(value, DTypeMap) else 'TYPE'}"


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
        other = _escape(alias.name, MODULE_NAMES) if is_class and alias.group == op.group else None
        deprecated = alias.deprecated or op.deprecated
        yield Endpoint(op, alias.group, method, other, deprecated, alias.position)


Part = TypeVar("Part", bound=Arg | Attr)
Members = Sequence[tuple[str, Arg | Attr]]


class OpNames:
    """The members of one op's namespaces, each with the input, output or attr that it stands for.

    A part with a `python_name` comes again at the end under its own name, where that is free.
    """

    def __init__(self, op: Op) -> None:
        optional = op.optional_attrs
        self.parameters: Members = _members([*op.inputs, *op.required_attrs, *optional], _CREATE)
        self.fields: Members = _members([*op.inputs, *op.attrs], _INPUTS)
        taken = _WRAPPER_BY_BASE[base_name(op)]
        self.outputs = _members(op.outputs, taken)
        self.setters = _members(optional, _KEYWORDS)
        self.getters = [(f"{name}_", attr) for name, attr in self.setters]
        outputs = {name for name, _ in self.outputs}
        self.shortcuts = [m for m in self.setters if m[0] not in taken and m[0] not in outputs]


def field_names(struct: Struct) -> list[tuple[str, Attr]]:
    """A struct's properties. As in `OpNames`, a renamed field comes again at the end."""
    return _members(struct.fields, _KEYWORDS)


def _members(parts: Sequence[Part], taken: frozenset[str]) -> list[tuple[str, Part]]:
    members: list[tuple[str, Part]] = []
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

"""Builds attrs, and the fields of structs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from opwright.errors import did_you_mean
from opwright.spec import UNSET, AttrDef, AttrType, DTypeMap, ListType, StructLiteral, StructType
from opwright.spec.attrs import SCALAR_TYPES

from opwright_gen.definitions.kinds import Fields, read_items
from opwright_gen.definitions.language import MISTAKEN_TYPES
from opwright_gen.definitions.nodes import Fault, Node
from opwright_gen.definitions.ordering import MAX_NESTING
from opwright_gen.definitions.values import DTypeSets, is_no_value, read_dtypes, read_value
from opwright_gen.model import Attr
from opwright_gen.problems import Report

MAX_STRUCT_SIZE = 2000
"""The fields of a struct and the items of their defaults, with nested structs written out."""


@dataclass
class Declarations:
    """The names that `opset.yaml` gives to all files. A faulty one, once reported, is `None`."""

    sets: DTypeSets = field(default_factory=dict)
    types: dict[str, AttrType | None] = field(default_factory=lambda: {t: t for t in SCALAR_TYPES})
    dtype_maps: Mapping[str, DTypeMap | None] = field(default_factory=dict)
    is_complete: bool = True
    """Whether `opset.yaml` could be read. If not, an unknown name may well be in it."""


def split_type(written: str) -> tuple[str, int]:
    """The name inside all lists, and the number of lists."""
    written, depth = written.replace(" ", ""), 0
    while written.startswith("list[") and written.endswith("]") and depth <= MAX_NESTING:
        written, depth = written[5:-1], depth + 1
    return written, depth


def _read_type(fields: Fields, declared: Declarations, report: Report) -> AttrType | None:
    name, depth = split_type(fields["type"])
    subject = f"the type of {fields['name']}"
    if depth > MAX_NESTING:
        problem = f"{subject} is nested deeper than the limit of {MAX_NESTING} levels."
    elif name not in declared.types:
        if not declared.is_complete:
            return None
        problem = f"{subject}, {fields.node.value['type']}, is unknown."
        problem += _type_hint(fields["type"][:200], declared)
    elif name == "func" and depth > 1:
        problem = f"{subject} can be func or list[func], but no deeper list of them."
    else:
        attr_type = declared.types[name]
        for _ in range(depth):
            attr_type = attr_type and ListType(attr_type)
        return attr_type
    report.error(fields.at("type"), problem)
    return None


def _type_hint(written: str, declared: Declarations) -> str:
    *lists, name = re.findall(r"\w+", written) or [""]
    name = MISTAKEN_TYPES.get(name, name)
    if hint := did_you_mean(name, declared.types):
        return re.sub(r'"(.*)"', rf'"{"list[" * len(lists)}\1{"]" * len(lists)}"', hint)
    return f" There are {', '.join(SCALAR_TYPES)}, list[...], and opset.yaml's enums and structs."


def build_attr(fields: Fields, declared: Declarations, report: Report) -> Attr | None:
    """The attr, without any limit or default that is faulty; `None` if its type is."""
    attr_type = declared.types.get(fields["type"]) or _read_type(fields, declared, report)
    if attr_type is None:
        return None
    values: dict[str, Any] = dict(fields, type=attr_type, position=fields.at("name"))
    for key in _LIMITS.keys() & fields.keys():
        try:
            if not (node := values.pop(key)).is_null:
                bare = _bare(fields["name"], attr_type)
                values[key] = _LIMITS[key](node, key, bare, declared, report)
        except Fault as fault:
            report.error(fault.node.position, str(fault))
    for low, high in (("minimum", "maximum"), ("min_length", "max_length")):
        if high in values and low in values and not values[low] <= values[high]:
            problem = f"the {high} of {fields['name']} is below its {low}, {values[low]}."
            report.error(fields.at(high), problem)
            del values[high]
    if "default" in values:
        values.pop("optional", None)
        return _with_default(values.pop("default"), values, report)
    if "default_from" in values:
        values["optional"] = True
    return Attr(**values)


@lru_cache(maxsize=1024)
def _bare(name: str, attr_type: AttrType) -> AttrDef:
    """An attr without limits. Most are alike, such as `T`, and making each would slow loading."""
    return AttrDef(name, attr_type)


def _with_default(node: Node, values: dict[str, Any], report: Report) -> Attr:
    label = f"the default of {values['name']}"
    try:
        if node.is_null and is_no_value(node, attr := Attr(**values)):
            quoting = "For text, add quotes. " if attr.kind == "string" else ""
            raise Fault(node, f"{label} is null. {quoting}For no value, use `optional: true`.")
        attr = Attr(**values, default=read_value(node, values["type"], label, report))
        if attr.kind == "struct" and is_too_large(attr.default):
            raise Fault(node, f"{label} has more than the limit of {MAX_STRUCT_SIZE:,} parts.")
        if violation := attr.violation(attr.default):
            raise Fault(node, f"{attr.name} defaults to {attr.show(attr.default)}; {violation}.")
    except Fault as fault:
        report.error(fault.node.position, str(fault))
        return Attr(**values, optional=True)
    return attr


def is_too_large(value: object) -> bool:
    """Whether a struct, or a value with structs, is past the limit. It stops counting there."""

    def parts(value: object) -> Iterator[bool]:
        yield True
        inner: Any = value if isinstance(value, tuple) else ()
        if isinstance(value, StructType):
            inner = value.fields
        elif isinstance(value, StructLiteral):
            inner = vars(value).values()
        elif isinstance(value, AttrDef):
            inner = [value.element] * (value.kind == "struct")
            inner += [value.default] * (value.default is not UNSET)
        for each in inner:
            yield from parts(each)

    return any(islice(parts(value), MAX_STRUCT_SIZE + 1, None))


def _allowed(node: Node, key: str, attr: AttrDef, declared: Declarations, report: Report) -> Any:
    label = f"the allowed values of {attr.name}"
    if attr.kind == "type":
        values = read_dtypes(node, label, declared.sets, report)
    elif attr.kind in ("int", "float", "string"):
        items = read_items(node, key)
        values = tuple(read_value(item, attr.element, f"one of {label}", report) for item in items)
        for item in items if attr.choices else ():
            if item.value not in (choices := attr.choices or ()):
                hint = did_you_mean(item.value, choices)
                raise Fault(item, f"{item} is not a value of {attr.element}.{hint}")
    else:
        raise Fault(node, f"{attr.name} is of type {attr.type}, which cannot have `allowed`.")
    if not node.value:
        raise Fault(node, f"{attr.name} allows no value at all. To allow any, drop `allowed`.")
    return tuple(dict.fromkeys(values))


def _bound(node: Node, key: str, attr: AttrDef, declared: Declarations, report: Report) -> Any:
    if attr.kind not in ("int", "float"):
        advice = f" For a list's length, use `{key[:3]}_length`." if attr.is_list else ""
        raise Fault(node, f"{attr.name} holds no numbers, so it cannot have a {key}.{advice}")
    return read_value(node, attr.element, f"the {key} of {attr.name}", report)


def _length(node: Node, key: str, attr: AttrDef, declared: Declarations, report: Report) -> Any:
    length = read_value(node, "int", key, report)
    if not attr.is_list or length < 0:
        problem = "is negative" if attr.is_list else "is only for lists"
        raise Fault(node, f"the {key} of {attr.name} {problem}.")
    return length


_LIMITS = {
    "allowed": _allowed,
    "minimum": _bound,
    "maximum": _bound,
    "min_length": _length,
    "max_length": _length,
}

"""Builds what `opset.yaml` declares for all files: dtype sets and maps, enums and structs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from opwright.spec import DTypeMap
from opwright.spec.dtypes import DTYPES

from opwright_gen.definitions.attrs import (
    MAX_STRUCT_SIZE,
    Declarations,
    build_attr,
    is_too_large,
    split_type,
)
from opwright_gen.definitions.kinds import Fields, expected
from opwright_gen.definitions.language import MISTAKEN_TYPES
from opwright_gen.definitions.nodes import Fault, Node
from opwright_gen.definitions.ops import check_unique
from opwright_gen.definitions.ordering import dependency_order
from opwright_gen.definitions.values import DTypeSets, read_dtypes, read_value
from opwright_gen.model import Enum, Struct
from opwright_gen.problems import Report


def build_declarations(header: Mapping[str, Any], report: Report) -> Declarations:
    sets = _sets(header.get("types", {}), report)
    declared = Declarations(sets, dtype_maps=_maps(header.get("dtype_maps", {}), sets, report))
    enums, structs = (_claim(header.get(key, {}), declared, report) for key in ("enums", "structs"))
    for name, fields in enums.items():
        with _reporting(report):
            declared.types[name] = _enum(name, fields)
    uses = {
        name: [(split_type(f.get("type", ""))[0], f.at("type")) for f in fields.get("fields", ())]
        for name, fields in structs.items()
    }
    for name in dependency_order(uses, "structs", report):
        del declared.types[name]  # to add it after the structs that it uses
        report.subject = name
        declared.types[name] = _struct(name, structs[name], declared, report)
        report.subject = ""
    return declared


@contextmanager
def _reporting(report: Report) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        report.error(fault.node.position, str(fault))


def _claim(named: dict[str, Fields], declared: Declarations, report: Report) -> dict[str, Fields]:
    """Those whose names are free. They count as faulty until they are built."""
    free = {}
    for name, fields in named.items():
        if name in declared.types or name in MISTAKEN_TYPES:
            report.error(
                fields.key_position, f"{name} is taken, or is reserved as the name of a type."
            )
        else:
            declared.types[name], free[name] = None, fields
    return free


def _sets(named: dict[str, Node], report: Report) -> dict[str, tuple[str, ...]]:
    sets: dict[str, tuple[str, ...]] = {}
    for name, members in named.items():
        with _reporting(report):
            if name in DTYPES:
                raise Fault(members.key, f"{name} is a dtype, so no set can have that name.")
            earlier = dict(sets)
            sets[name] = tuple(DTYPES)  # if the set is faulty, its users need not be reported
            if not members.value:
                raise Fault(members, f"the set {name} is empty.")
            sets[name] = read_dtypes(members, f"the set {name}", earlier, report)
    return sets


def _maps(named: dict[str, Node], sets: DTypeSets, report: Report) -> dict[str, DTypeMap | None]:
    maps: dict[str, DTypeMap | None] = dict.fromkeys(named)
    for name, node in named.items():
        label, pairs = f"the map {name}", dict[str, str]()
        with _reporting(report):
            if type(node.value) is not dict:
                raise expected(node, label, "a mapping of dtypes, such as {complex64: float32}")
            for child in node.value.values():
                result = read_value(child, "type", f"a result of {label}", report)
                for dtype in read_dtypes(child.key, label, sets, report):
                    if pairs.setdefault(dtype, result) != result:
                        raise Fault(child.key, f"{label} has two results for {dtype}.")
            maps[name] = DTypeMap(name, tuple(pairs.items()))
    return maps


def _enum(name: str, fields: Fields) -> Enum | None:
    values: dict[str, Node] = {}
    for node in fields.get("values", ()):
        if values.setdefault(node.value, node) is not node:
            raise Fault(node, f"{name} has the value {node} twice.")
    if fields.get("values") == []:
        raise Fault(fields.node, f"the enum {name} has no values.")
    doc = fields.get("doc", "")
    return Enum(name, tuple(values), doc=doc, position=fields.key_position) if values else None


def _struct(name: str, written: Fields, declared: Declarations, report: Report) -> Struct | None:
    parts, errors_before = written.get("fields", ()), report.error_count
    built = [build_attr(part, declared, report) for part in parts if {"name", "type"} <= {*part}]
    fields = tuple(filter(None, built))
    check_unique(fields, report)
    for field in fields:
        if field.kind in ("tensor", "func"):
            problem = (
                f"the field {field.name} cannot hold a {field.kind}; make it an attr of the op."
            )
            report.error(field.position, problem)
    struct = Struct(name, fields, doc=written.get("doc", ""), position=written.key_position)
    if parts == []:
        report.error(written.at("fields"), "it has no fields.")
    elif is_too_large(struct):
        problem = f"written out, it has more than the limit of {MAX_STRUCT_SIZE:,} parts."
        report.error(written.key_position, problem)
    elif fields and len(fields) == len(parts) and report.error_count == errors_before:
        return struct
    return None

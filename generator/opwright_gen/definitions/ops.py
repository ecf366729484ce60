"""Builds ops, and checks that the parts of each agree with each other."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any

from opwright.errors import did_you_mean
from opwright.spec import Constraint, ListType, counted, switch_name
from opwright.spec.dtypes import DTYPES
from opwright.spec.operators import OPERATORS

from opwright_gen.definitions.attrs import Declarations, build_attr
from opwright_gen.definitions.contracts import check_contracts
from opwright_gen.definitions.kinds import Fields
from opwright_gen.definitions.values import dtype_hint
from opwright_gen.model import Alias, Arg, Attr, Deprecation, Group, Op
from opwright_gen.problems import Position, Report

_PARTS = {"inputs": "an input", "outputs": "an output", "attrs": "an attr"}
_DTYPE_ATTRS = ("type", ListType("type"))
_mapped_type = re.compile(r"(\w+) *\( *(\w+) *\)").fullmatch


def build_op(fields: Fields, group: Group, declared: Declarations, report: Report) -> Op:
    """The op, as far as its parts could be read. What is wrong goes to `report`."""
    report.subject = fields.get("name", "")
    inputs, outputs, attr_fields = [_typed_parts(fields, key, report) for key in _PARTS]
    attrs = build_attrs(fields, declared, report)
    by_name = {attr.name: attr for attr in attrs}
    # An attr whose type was unreadable has been reported; its users need not be.
    unread = {part.get("name", "") for part in fields.get("attrs", ())} - by_name.keys()
    for part in attr_fields:
        if "default_from" in part and not {part["name"], part["default_from"]} & unread:
            _check_default_from(part, by_name, report)
        if "signature" in part and part["name"] not in unread:
            _check_signature(part, by_name, unread, report)

    values: dict[str, Any] = {"name": "", **fields}
    values.pop("extends", None)
    for key, parts in (("inputs", inputs), ("outputs", outputs)):
        values[key] = tuple([_arg(part, by_name, unread, declared, report) for part in parts])
    values["attrs"] = (*attrs, *_switches(values["outputs"], by_name, report))
    values["constraints"] = tuple(
        [Constraint(**each) for each in fields.get("constraints", ()) if "check" in each]
    )
    values["deprecated"] = _deprecation(fields)
    values["aliases"] = tuple(_alias(a, group) for a in fields.get("aliases", ()) if "name" in a)
    values["traits"] = tuple(fields.get("traits", ()))
    symbols = values.pop("operator", ())
    backed = (_operator(s, fields, values["inputs"], values["outputs"], report) for s in symbols)
    values["operators"] = tuple(dict.fromkeys(filter(None, backed)))
    op = Op(**values, group=group, position=fields.at("name"))
    check_unique([*op.inputs, *op.attrs], report)
    check_unique(op.outputs, report)
    if len(inputs) == len(fields.get("inputs", ())):
        check_contracts(op, fields, unread, report)
    _check_inferable(op, report)
    if op.operators and (op.outputs[0].optional or op.is_list(op.outputs[0])):
        problem = f"to back {symbols[0]}, its output can be neither optional nor a list."
        report.error(fields.at("operator"), problem)
    report.subject = ""
    return op


def build_attrs(fields: Fields, declared: Declarations, report: Report) -> list[Attr]:
    """The attrs of an op or base, without those that have no name or no sound type."""
    parts = (part for part in fields.get("attrs", ()) if "name" in part and "type" in part)
    return [attr for part in parts if (attr := build_attr(part, declared, report))]


def _typed_parts(fields: Fields, key: str, report: Report) -> list[Fields]:
    parts = fields.get(key, ())
    typed = [part for part in parts if "name" in part and "type" in part]
    for part in parts if len(typed) < len(parts) else ():
        if "type" not in part and not part.is_faulty("type"):
            others = [each["name"] for each in typed] if "extends" in fields else []
            hint = did_you_mean(part.get("name", ""), others)
            report.error(part.node.position, f'{_PARTS[key]} needs a "type".{hint}')
    return typed


def _arg(
    part: Fields,
    attrs: dict[str, Attr],
    unread: Collection[str],
    declared: Declarations,
    report: Report,
) -> Arg:
    values, name, count = dict(part), part["name"], part.get("count")
    if "(" in part["type"] and (mapped := _mapped_type(part["type"])):
        values["type"], values["dtype_map"] = mapped[2], declared.dtype_maps.get(mapped[1])
        if mapped[1] not in declared.dtype_maps and declared.is_complete:
            hint = did_you_mean(mapped[1], declared.dtype_maps)
            problem = f'the type of {name} uses "{mapped[1]}", which is not in `dtype_maps`.'
            report.error(part.at("type"), problem + hint)
        elif mapped[2] in DTYPES and mapped[2] not in attrs:
            problem = f"in the type of {name}, {mapped[1]} must be given an attr, not a dtype."
            report.error(part.at("type"), problem)
    attr = attrs.get(values["type"])
    if values["type"] not in unread and not (attr and attr.type == "type"):
        _check_dtype(values["type"], f"the type of {name}", part.at("type"), attrs, report)
    if count and count not in unread:
        if count not in attrs or attrs[count].type != "int":
            hint = did_you_mean(count, [each.name for each in attrs.values() if each.type == "int"])
            report.error(part.at("count"), f'the count of {name}, "{count}", is no int attr.{hint}')
        elif attr and attr.is_list:
            report.error(part.at("count"), f"{name} needs no count: {attr.name} gives its length.")
    return Arg(**values, position=part.at("name"))


def _check_dtype(
    word: str, subject: str, position: Position, attrs: dict[str, Attr], report: Report
) -> None:
    attr = attrs.get(word)
    if attr is None and word not in DTYPES:
        hint = dtype_hint(word, [each.name for each in attrs.values() if each.kind == "type"])
        if not hint and word.isidentifier():
            hint = f" To declare it, add the attr {{name: {word}, type: type}}."
        problem = f'{subject}, "{word}", is neither a dtype nor an attr of this op.'
        report.error(position, problem + hint)
    elif attr and attr.type not in _DTYPE_ATTRS:
        problem = f"{subject} is the attr {word}, which is of type {attr.type}"
        report.error(position, f"{problem}; it must be of type type or list[type].")


def _check_signature(
    attr: Fields, attrs: dict[str, Attr], unread: Collection[str], report: Report
) -> None:
    name, signature, position = attr["name"], attr["signature"], attr.at("signature")
    if attrs[name].kind != "func":
        report.error(position, f"{name} is not a func, so it cannot have a signature.")
        return
    zipped = {each for side in signature for word in side if type(word) is tuple for each in word}
    for word in (word for word in signature.names if word not in unread):
        if word in zipped and not (word in attrs and attrs[word].is_list):
            problem = f'in the signature of {name}, zip takes list[type] attrs, not "{word}".'
            report.error(position, problem)
        else:
            _check_dtype(word, f"a type in the signature of {name}", position, attrs, report)


def _check_default_from(attr: Fields, attrs: dict[str, Attr], report: Report) -> None:
    name, source = attr["name"], attr["default_from"]
    sources = [
        a.name for a in attrs.values() if a.type in ("type", "tensor") and not a.default_from
    ]
    if attrs[name].type != "type" or "default" in attr:
        problem = f"{name} can have default_from only if it is a type attr with no default."
        report.error(attr.at("default_from"), problem)
    elif source not in sources:
        problem = f'"{source}" must be a type or tensor attr with no default_from of its own.'
        report.error(attr.at("default_from"), problem + did_you_mean(source, sources))


def _switches(outputs: Sequence[Arg], attrs: dict[str, Attr], report: Report) -> list[Attr]:
    """The attrs that ask for optional outputs, where the author has not declared them."""
    added = []
    for output in (output for output in outputs if output.optional):
        name, doc = switch_name(output), f"Whether to compute `{output.name}`."
        if name not in attrs:
            added.append(Attr(name, "bool", False, doc=doc, position=output.position))
        elif attrs[name].type != "bool":
            problem = f"{name} asks for the optional output {output.name}, so it must be a bool."
            report.error(attrs[name].position, problem)
    return added


def _deprecation(fields: Fields) -> Deprecation | None:
    given = fields.get("deprecated")
    if given is None:
        return None
    flag = given.get("message", "").lower() if len(given) == 1 else ""
    if flag in ("true", "yes", "false", "no"):
        return Deprecation() if flag in ("true", "yes") else None
    return Deprecation(**given)


def _alias(fields: Fields, own_group: Group) -> Alias:
    *path, name = fields["name"].split(".")
    group = tuple(filter(None, path)) if path else own_group
    return Alias(group, name, _deprecation(fields), fields.at("name"))


def _operator(
    written: str, fields: Fields, inputs: Sequence[Arg], outputs: Sequence[Arg], report: Report
) -> str | None:
    names = [name for name, each in OPERATORS.items() if written in (name, each.symbol)]
    needed = sum(not arg.optional for arg in inputs)
    for name in names:
        fits = needed <= OPERATORS[name].arity <= len(inputs) or (inputs and name == "getitem")
        if fits and len(outputs) == 1:
            return name
    wanted = counted(OPERATORS[names[0]].arity, "input")
    report.error(fields.at("operator"), f"to back {written}, an op needs {wanted} and 1 output.")
    return None


def check_unique(parts: Sequence[Arg | Attr], report: Report) -> None:
    seen: dict[str, Arg | Attr] = {}
    for part in parts:
        first = seen.setdefault(part.name, part)
        if first is not part:
            report.error(part.position, f'"{part.name}" is used twice; first at {first.position}.')


def _check_inferable(op: Op, report: Report) -> None:
    may_be_zero = {attr.name for attr in op.attrs if attr.type == "int" and attr.minimum == 0}
    for attr in op.attrs if may_be_zero else ():
        sources = [arg for arg in op.inputs if arg.type == attr.name and not arg.dtype_map]
        if sources and attr.required and all(arg.count in may_be_zero for arg in sources):
            problem = f"{attr.name} is only known from {sources[0].name}, which may be empty."
            report.error(attr.position, f"{problem} Give it a default.")

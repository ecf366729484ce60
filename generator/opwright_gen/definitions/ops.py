"""Builds ops, and checks that the parts of each agree with each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright.errors import did_you_mean
from opwright.spec import counted, switch_name
from opwright.spec.contracts import Axis, parse_contract
from opwright.spec.dtypes import DTYPES
from opwright.spec.operators import OPERATORS

from opwright_gen.definitions.attrs import DTypeSets, build_attr, dtype_hint
from opwright_gen.definitions.kinds import Fields
from opwright_gen.model import Alias, Arg, Attr, Deprecation, Group, Op
from opwright_gen.problems import Report


def build_op(fields: Fields, group: Group, sets: DTypeSets, report: Report) -> Op:
    """The op, as far as its parts could be read. What is wrong goes to `report`."""
    report.subject = fields.get("name", "")
    inputs, outputs, attr_fields = (
        [part for part in fields.get(key, ()) if "name" in part and "type" in part]
        for key in ("inputs", "outputs", "attrs")
    )
    attrs = [build_attr(part, sets, report) for part in attr_fields]
    by_name = {attr.name: attr for attr in attrs}
    # An attr whose type was unreadable has been reported; its users need not be.
    unread = {part.get("name") for part in fields.get("attrs", ())} - by_name.keys()
    for part in (*inputs, *outputs):
        if part["type"] not in unread and part.get("count", "") not in unread:
            _check_references(part, by_name, report)
    for part in attr_fields:
        if "default_from" in part and part["default_from"] not in unread:
            _check_default_from(part, by_name, report)
    _check_contracts(inputs, outputs, by_name, report)

    values: dict[str, Any] = {"name": "", **fields}
    for key, parts in (("inputs", inputs), ("outputs", outputs)):
        values[key] = tuple([Arg(**part, position=part.at("name")) for part in parts])
    values["attrs"] = (*attrs, *_switches(values["outputs"], by_name, report))
    values["deprecated"] = _deprecation(fields)
    values["aliases"] = tuple(_alias(a, group) for a in fields.get("aliases", ()) if "name" in a)
    values["traits"] = tuple(fields.get("traits", ()))
    if "operator" in fields:
        values["operator"] = _operator(fields, values["inputs"], values["outputs"], report)
    op = Op(**values, group=group, position=fields.at("name"))
    _check_unique([*op.inputs, *op.attrs], report)
    _check_unique(op.outputs, report)
    _check_inferable(op, report)
    if op.operator and (op.outputs[0].optional or op.is_list(op.outputs[0])):
        problem = f"to back {fields['operator']}, its output can be neither optional nor a list."
        report.error(fields.at("operator"), problem)
    report.subject = ""
    return op


def _check_references(arg: Fields, attrs: dict[str, Attr], report: Report) -> None:
    name, written = arg["name"], arg["type"]
    attr = attrs.get(written)
    if attr is None and written not in DTYPES:
        hint = dtype_hint(written, [each.name for each in attrs.values() if each.kind == "type"])
        problem = f'the type of {name}, "{written}", is neither a dtype nor an attr of this op.'
        declare = f" To declare it, add the attr {{name: {written}, type: type}}."
        report.error(arg.at("type"), problem + (hint or declare))
    elif attr and attr.kind != "type":
        problem = f"the type of {name} is the attr {written}, which is of type {attr.type}"
        report.error(arg.at("type"), f"{problem}; it must be of type type or list[type].")
    if count := arg.get("count"):
        if count not in attrs or attrs[count].type != "int":
            hint = did_you_mean(count, [each.name for each in attrs.values() if each.type == "int"])
            report.error(arg.at("count"), f'the count of {name}, "{count}", is no int attr.{hint}')
        elif attr and attr.is_list:
            report.error(arg.at("count"), f"{name} needs no count: {written} gives its length.")


def _check_default_from(attr: Fields, attrs: dict[str, Attr], report: Report) -> None:
    name, source = attr["name"], attr["default_from"]
    sources = [
        a.name for a in attrs.values() if a.type in ("type", "tensor") and not a.default_from
    ]
    if attr["type"] != "type" or "default" in attr:
        problem = f"{name} can have default_from only if it is a type attr with no default."
        report.error(attr.at("default_from"), problem)
    elif source not in sources:
        problem = f'"{source}" must be a type or tensor attr with no default_from of its own.'
        report.error(attr.at("default_from"), problem + did_you_mean(source, sources))


def _check_contracts(
    inputs: list[Fields], outputs: list[Fields], attrs: dict[str, Attr], report: Report
) -> None:
    axes: list[tuple[Fields, Axis]] = []
    for arg in (*inputs, *outputs):
        if "shape" in arg:
            try:
                axes += [(arg, axis) for axis in parse_contract(arg["shape"])]
            except ValueError as error:
                report.error(arg.at("shape"), f"the shape of {arg['name']} is wrong: {error}.")
    if not axes:
        return
    is_variadic = {name: False for name, attr in attrs.items() if attr.type == "int"}
    sizes = {*is_variadic, *(a.name for arg, a in axes if arg in inputs and not a.variadic)}
    for arg, axis in axes:
        subject, attr = f'"{axis.text}" in the shape of {arg["name"]}', attrs.get(axis.name or "")
        if axis.name and is_variadic.setdefault(axis.name, axis.variadic) != axis.variadic:
            report.error(arg.at("shape"), f"{subject} is one axis here and several elsewhere.")
        elif axis.variadic and attr and attr.is_list and attr.kind != "int":
            report.error(arg.at("shape"), f"{subject} names an attr that holds no sizes.")
        for name in axis.formula.names if axis.formula else ():
            if name not in sizes:
                hint = did_you_mean(name, filter(None, sizes))
                problem = f"{subject} needs {name}, which is no input's axis and no int attr."
                report.error(arg.at("shape"), problem + hint)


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
    fields: Fields, inputs: Sequence[Arg], outputs: Sequence[Arg], report: Report
) -> str | None:
    written = fields["operator"]
    names = [name for name, each in OPERATORS.items() if written in (name, each.symbol)]
    needed = sum(not arg.optional for arg in inputs)
    for name in names:
        fits = needed <= OPERATORS[name].arity <= len(inputs) or (inputs and name == "getitem")
        if fits and len(outputs) == 1:
            return name
    wanted = counted(OPERATORS[names[0]].arity, "input")
    report.error(fields.at("operator"), f"to back {written}, an op needs {wanted} and 1 output.")
    return None


def _check_unique(parts: Sequence[Arg | Attr], report: Report) -> None:
    seen: dict[str, Arg | Attr] = {}
    for part in parts:
        first = seen.setdefault(part.name, part)
        if first is not part:
            report.error(part.position, f'"{part.name}" is used twice; first at {first.position}.')


def _check_inferable(op: Op, report: Report) -> None:
    may_be_zero = {attr.name for attr in op.attrs if attr.type == "int" and attr.minimum == 0}
    for attr in op.attrs if may_be_zero else ():
        sources = [arg for arg in op.inputs if arg.type == attr.name]
        if sources and attr.required and all(arg.count in may_be_zero for arg in sources):
            problem = f"{attr.name} is only known from {sources[0].name}, which may be empty."
            report.error(attr.position, f"{problem} Give it a default.")

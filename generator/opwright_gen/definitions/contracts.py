"""Checks an op's shape contracts and constraints against its inputs and attrs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from opwright.spec import ListType
from opwright.spec.contracts import ITEM, Axis, parse_contract
from opwright.spec.expressions import Expression, parse_expression

from opwright_gen.definitions.expression_types import (
    SIZES,
    ExpressionTypeError,
    ListOf,
    Names,
    Type,
    type_of,
)
from opwright_gen.definitions.kinds import Fields
from opwright_gen.model import Op
from opwright_gen.problems import Position, Report


def check_contracts(op: Op, written: Fields, unread: Collection[str], report: Report) -> None:
    """`unread` names the parts that were faulty. What reads one of them is not reported."""
    axes = [
        (part, axis)
        for key in ("inputs", "outputs")
        for part in written.get(key, ())
        if "shape" in part and "name" in part
        for axis in parse_contract(part["shape"])
    ]
    if axes:
        _check_axes(op, axes, report)
    lists = {arg.name for arg in op.outputs if op.is_list(arg)}
    itemized = [
        part.at("shape")
        for part in written.get("outputs", ())
        if "shape" in part and part.get("name") in lists
    ]
    expressions: list[tuple[Expression, Type, Position, str]] = [
        (axis.formula, SIZES if axis.variadic else "int", part.at("shape"), _subject(part, axis))
        for part, axis in axes
        if axis.formula and not axis.text.isdecimal()
    ]
    expressions += [
        (parse_expression(each["check"]), "bool", each.at("check"), "a constraint")
        for each in written.get("constraints", ())
        if "check" in each
    ]
    if not expressions or any(part.is_faulty("shape") for part in written.get("inputs", ())):
        return
    names = _names(op, inherits="extends" in written)
    item = {} if ITEM in names.inputs else {ITEM: "int"}
    with_item = replace(names, values={**item, **names.values})
    for expression, wanted, position, subject in expressions:
        try:
            if not any(name in unread for name in expression.names):
                (with_item if position in itemized else names).require(expression.tree, wanted)
        except ExpressionTypeError as error:
            report.error(position, f"{subject} is wrong: {error}")


def _subject(arg: Fields, axis: Axis) -> str:
    text = axis.text if len(axis.text) < 60 else f"{axis.text[:57]}..."
    return f'"{text}" in the shape of {arg["name"]}'


def _check_axes(op: Op, axes: list[tuple[Fields, Axis]], report: Report) -> None:
    is_variadic = {attr.name: False for attr in op.attrs if attr.type == "int"}
    for part, axis in axes:
        attr = op.attr_by_name.get(axis.name or "")
        if axis.name and is_variadic.setdefault(axis.name, axis.variadic) != axis.variadic:
            problem = "is one axis here and several elsewhere."
        elif axis.variadic and attr and attr.is_list and attr.type != ListType("int"):
            problem = "names an attr that holds no sizes."
        else:
            continue
        report.error(part.at("shape"), f"{_subject(part, axis)} {problem}")


def _names(op: Op, *, inherits: bool) -> Names:
    # A base's constraint may mention a string that only some of its heirs allow.
    attrs = [replace(attr, allowed=None) for attr in op.attrs] if inherits else op.attrs
    values = {attr.name: type_of(attr) for attr in attrs}
    values |= {name: SIZES if variadic else "int" for name, variadic in op.axes.items()}
    inputs = {arg.name: ListOf("input") if op.is_list(arg) else "input" for arg in op.inputs}
    optional = {attr.name for attr in op.attrs if attr.optional and attr.name not in op.axes}
    return Names(values, inputs, optional | {arg.name for arg in op.inputs if arg.optional})

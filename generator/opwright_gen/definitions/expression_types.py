"""Checks the types in an expression, so that evaluating it can only fail on a value."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from opwright.errors import did_you_mean
from opwright.spec import AttrDef, AttrType, EnumType, ListType, StructType
from opwright.spec.attrs import INT64_RANGE
from opwright.spec.dtypes import DTYPES


class ExpressionTypeError(Exception):
    """Its text is a sentence or two."""


@dataclass(frozen=True)
class ListOf:
    item: Type

    def __str__(self) -> str:
        return f"list[{self.item}]"


class _Row(NamedTuple):
    """An item of a `zip` of lists that differ in type. It can only be unpacked."""

    items: tuple[Type, ...]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.items))})"


Type: TypeAlias = str | ListOf | EnumType | StructType | _Row
"""A word is a scalar type, `input`, or `nothing` for the items of `[]`."""

SIZES = ListOf("int")
_DTYPE = EnumType("dtype", tuple(DTYPES))
_NUMBERS = ("int", "float")
_ARITIES = {"index": (2, 2), "range": (1, 3), "zip": (2, 16), "min": (1, 16), "max": (1, 16)}


def type_of(attr: AttrDef) -> Type:
    def convert(attr_type: AttrType) -> Type:
        if isinstance(attr_type, ListType):
            return ListOf(convert(attr_type.item))
        if attr_type == "string" and attr.allowed:
            return EnumType("string", attr.allowed)
        return SIZES if attr_type == "shape" else _DTYPE if attr_type == "type" else attr_type

    return convert(attr.type)


@dataclass(frozen=True)
class Names:
    """What an op's expressions can read."""

    values: Mapping[str, Type]
    """Attrs, axes and loop variables."""
    inputs: Mapping[str, Type]
    optional: Collection[str]

    def require(self, node: ast.expr, *wanted: Type) -> Type:
        """The type of `node`, which must be one of those wanted."""
        found = self.infer(node)
        if not any(_common(found, each) == each for each in wanted):
            raise _mistyped(node, found, " or ".join(map(str, wanted)))
        return found

    def infer(self, node: ast.expr) -> Type:
        match node:
            case ast.Constant(value):
                if type(value) in (bool, float, str) or (
                    type(value) is int and value in INT64_RANGE
                ):
                    return "string" if type(value) is str else type(value).__name__
            case ast.Name(name):
                if found := self.values.get(name) or self.inputs.get(name):
                    return found
                hint = did_you_mean(name, [*self.values, *self.inputs, "True", "False"])
                enums = (each for each in self.values.values() if isinstance(each, EnumType))
                if any(name in each.values for each in enums):
                    hint = f' For the value, write "{name}" in quotes.'
                problem = f"it needs {name}, which is no attr, input or input's axis."
                raise ExpressionTypeError(problem + hint)
            case ast.List(items) | ast.Tuple(items):
                return ListOf(self._alike(items))
            case ast.Attribute():
                return type_of(self._field(node))
            case ast.Subscript(sequence, ast.Slice(lower, upper, step)):
                for bound in filter(None, (lower, upper, step)):
                    self.require(bound, "int")
                return ListOf(self._item(sequence))
            case ast.Subscript(sequence, index):
                self.require(index, "int")
                return self._item(sequence)
            case ast.UnaryOp(ast.Not(), operand):
                return self.require(operand, "bool")
            case ast.UnaryOp(_, operand):
                return self.require(operand, *_NUMBERS)
            case ast.BinOp(left, op, right):
                return self._arithmetic(left, op, right)
            case ast.BoolOp(_, operands):
                for operand in operands:
                    self.require(operand, "bool")
                return "bool"
            case ast.Compare(left, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return self._absence(left)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, body, otherwise):
                self.require(test, "bool")
                return self._alike([body, otherwise])
            case ast.GeneratorExp(item, loops) | ast.ListComp(item, loops):
                inner = self
                for loop in loops:
                    inner = inner._bound(loop.target, inner._item(loop.iter))
                    for test in loop.ifs:
                        inner.require(test, "bool")
                return ListOf(inner.infer(item))
            case ast.Call(ast.Name(function), arguments):
                return self._call(function, arguments)
        hint = " To test for absence, write `x is None`." if ast.unparse(node) == "None" else ""
        raise ExpressionTypeError(f"{_quoted(node)} cannot stand here.{hint}")

    def _item(self, node: ast.expr) -> Type:
        if not isinstance(found := self.infer(node), ListOf):
            raise _mistyped(node, found, "a list")
        return found.item

    def _alike(self, nodes: list[ast.expr]) -> Type:
        common: Type = "nothing"
        for node in nodes:
            common = _joined(node, self.infer(node), common)
        return common

    def _field(self, node: ast.Attribute) -> AttrDef:
        if not isinstance(struct := self.infer(node.value), StructType):
            raise _mistyped(node.value, struct, "a struct")
        fields = {field.name: field for field in struct.fields}
        if node.attr not in fields:
            hint = did_you_mean(node.attr, fields) or f" It has {', '.join(fields)}."
            raise ExpressionTypeError(f'{struct} has no field "{node.attr}".{hint}')
        return fields[node.attr]

    def _bound(self, target: ast.expr, value: Type) -> Names:
        """The names, with a loop's variables."""
        if isinstance(target, ast.Name):
            inputs = {name: each for name, each in self.inputs.items() if name != target.id}
            return Names({**self.values, target.id: value}, inputs, {*self.optional} - {target.id})
        parts = target.elts if isinstance(target, ast.Tuple | ast.List) else []
        items = value.items if isinstance(value, _Row) else ()
        items = (value.item,) * len(parts) if isinstance(value, ListOf) else items
        if not parts or len(parts) != len(items):
            raise ExpressionTypeError(f"{_quoted(target)} cannot take an item of type {value}.")
        names = self
        for part, item in zip(parts, items, strict=True):
            names = names._bound(part, item)
        return names

    def _arithmetic(self, left: ast.expr, op: ast.operator, right: ast.expr) -> Type:
        found = self.infer(left)
        if isinstance(op, ast.Add) and isinstance(found, ListOf):
            return _joined(right, self.infer(right), found)
        wanted = ("int",) if isinstance(op, ast.FloorDiv | ast.Mod) else _NUMBERS
        if found not in wanted:
            raise _mistyped(left, found, " or ".join(wanted))
        return _joined(right, self.require(right, *wanted), found)

    def _absence(self, node: ast.expr) -> Type:
        if isinstance(node, ast.Attribute):
            is_optional = self._field(node).optional
        else:
            self.infer(node)
            is_optional = isinstance(node, ast.Name) and node.id in self.optional
        if not is_optional:
            raise ExpressionTypeError(f"{_quoted(node)} is not optional, so it is never None.")
        return "bool"

    def _comparison(self, node: ast.Compare) -> Type:
        operands = [(each, self.infer(each)) for each in (node.left, *node.comparators)]
        for op, (left, first), (right, second) in zip(
            node.ops, operands, operands[1:], strict=False
        ):
            if isinstance(op, ast.Is | ast.IsNot):
                raise ExpressionTypeError("`is` can only ask `x is None`. To compare, use ==.")
            if isinstance(op, ast.In | ast.NotIn):
                if not isinstance(second, ListOf):
                    raise _mistyped(right, second, "a list")
                second = second.item
            elif not isinstance(op, ast.Eq | ast.NotEq) and first not in _NUMBERS:
                raise _mistyped(left, first, "int or float")
            _check_comparable(left, first, right, second)
        return "bool"

    def _call(self, function: str, arguments: list[ast.expr]) -> Type:
        least, most = _ARITIES.get(function, (1, 1))
        if not least <= len(arguments) <= most:
            wanted = least if least == most else f"{least} to {most}"
            raise ExpressionTypeError(f"{function} takes {wanted} arguments, not {len(arguments)}.")
        first = arguments[0]
        match function:
            case "rank" | "shape":
                found = self.inputs.get(getattr(first, "id", "")) or self.infer(first)
                if found != "input":
                    raise _mistyped(first, found, "one input")
                return "int" if function == "rank" else SIZES
            case "range":
                for argument in arguments:
                    self.require(argument, "int")
                return SIZES
            case "zip":
                items = tuple(map(self._item, arguments))
                if any(isinstance(_innermost(item), _Row) for item in items):
                    # Rows of rows would let a short expression have a type of exponential size.
                    raise ExpressionTypeError(
                        "zip cannot take a zip; give it all the lists at once."
                    )
                return ListOf(ListOf(items[0]) if len(set(items)) == 1 else _Row(items))
            case "abs" | "min" | "max" if function == "abs" or len(arguments) > 1:
                types = [self.require(argument, *_NUMBERS) for argument in arguments]
                return "float" if "float" in types else "int"
        item = self._item(first)
        match function:
            case "len":
                return "int"
            case "all" | "any" if item in ("bool", "nothing"):
                return "bool"
            case "distinct" if item in _NUMBERS or _is_text(item):
                return "bool"
            case "index" if item in _NUMBERS or _is_text(item):
                _check_comparable(first, item, arguments[1], self.infer(arguments[1]))
                return "int"
            case "sum" if item == "bool":
                return "int"
            case "min" | "max" | "sum" | "prod" | "sorted" if item in _NUMBERS:
                return ListOf(item) if function == "sorted" else item
        raise ExpressionTypeError(f"{function} cannot take {_quoted(first)}, a list[{item}].")


def _innermost(found: Type) -> Type:
    return _innermost(found.item) if isinstance(found, ListOf) else found


def _is_text(found: Type) -> bool:
    return found == "string" or isinstance(found, EnumType)


def _common(first: Type, second: Type) -> Type | None:
    """The type that holds the values of both, if there is one."""
    if first == second or "nothing" in (first, second):
        return second if first == "nothing" else first
    if isinstance(first, ListOf) and isinstance(second, ListOf):
        item = _common(first.item, second.item)
        return item and ListOf(item)
    if first in _NUMBERS and second in _NUMBERS:
        return "float"
    return "string" if _is_text(first) and _is_text(second) else None


def _joined(node: ast.expr, found: Type, other: Type) -> Type:
    if (common := _common(found, other)) is None:
        raise _mistyped(node, found, str(other))
    return common


def _check_comparable(left: ast.expr, first: Type, right: ast.expr, second: Type) -> None:
    for node, found, other in ((left, first, right), (right, second, left)):
        inner = _innermost(found)
        if inner in ("input", "tensor", "func") or isinstance(inner, StructType | _Row):
            raise _mistyped(node, found, "something that can be compared")
        for word in _words(other) if isinstance(inner, EnumType) else ():
            if isinstance(inner, EnumType) and word not in inner.values:
                hint = did_you_mean(word, inner.values)
                raise ExpressionTypeError(f'{_quoted(node)} is never "{word}".{hint}')
    _joined(right, second, first)


def _words(node: ast.expr) -> list[str]:
    """The strings of a literal."""
    if isinstance(node, ast.List | ast.Tuple):
        return [word for item in node.elts for word in _words(item)]
    return [node.value] if isinstance(node, ast.Constant) and type(node.value) is str else []


def _quoted(node: ast.expr) -> str:
    text = ast.unparse(node)
    return f"`{text}`" if len(text) < 60 else f"`{text[:57]}...`"


def _mistyped(node: ast.expr, found: Type, wanted: str) -> ExpressionTypeError:
    if found == "input":
        advice = "Expressions cannot read an input's values, only its shape(...) and rank(...)."
        return ExpressionTypeError(f"{_quoted(node)} is an input, but must be {wanted}. {advice}")
    return ExpressionTypeError(f"{_quoted(node)} is of type {found}, but must be {wanted}.")

"""The static types of an attr or a struct's field: what it takes, and what reading it gives."""

from __future__ import annotations

from opwright.spec import AttrDef, EnumType, ListType, StructType

from opwright_gen.targets.python.source import literal
from opwright_gen.targets.python.views.symbols import Symbols

_SCALARS = {"int": "int", "float": "float", "bool": "bool", "string": "str"}


def parameter_type(attr: AttrDef, py: Symbols, known: str | None = None) -> str:
    """`known` is the dtype of a `type` or `tensor` attr, or the callable of a `func` attr."""
    match attr.kind:
        case "type":
            item = f"{py['DTypeLike']}[{known or _only_dtype(attr, py) or py['Any']}]"
        case "tensor":
            item = f"{py['OperandLike']}[{known or py['Any']}]"
        case "shape":
            item = py["ShapeLike"]
        case "func":
            body = known or (
                f"{py['Callable']}[{py['Concatenate']}[{py['Scope']}, ...], {py['object']}]"
            )
            item = f"{body} | {_plain(attr, py)}"
        case _:
            item = _plain(attr, py)
    inner = attr.type
    while isinstance(inner, ListType):
        item, inner = f"{py['Sequence']}[{item}]", inner.item
    return item


def value_type(attr: AttrDef, py: Symbols, dtype: str | None = None) -> str:
    match attr.kind:
        case "type":
            dtype = dtype or _only_dtype(attr, py)
            item = f"{py['type']}[{dtype}]" if dtype else py["DType"]
        case "tensor":
            item = py["Array"]
        case "shape":
            item = py["Shape"]
        case _:
            item = _plain(attr, py)
    inner = attr.type
    while isinstance(inner, ListType):
        item, inner = f"{py['tuple']}[{item}, ...]", inner.item
    return f"{item} | None" if attr.optional and attr.type != "shape" else item


def omissible(attr: AttrDef, annotation: str, py: Symbols) -> str:
    """The annotation and default of a parameter that can be left out."""
    if attr.type == "shape":  # `None` is a shape
        return f"{annotation} | {py['Unset']} = {py['UNSET']}"
    return f"{annotation} | None = None"


def _plain(attr: AttrDef, py: Symbols) -> str:
    kind = attr.kind
    if kind == "func":
        return f"{py['Function']} | {py['str']}"
    if kind == "string" and attr.allowed:
        return f"{py['Literal']}[{', '.join(map(literal, attr.allowed))}]"
    if isinstance(attr.element, (EnumType, StructType)):
        return py.named_type(attr.element.name)
    return py[_SCALARS[kind]]


def _only_dtype(attr: AttrDef, py: Symbols) -> str | None:
    return py.dtype(attr.allowed[0]) if attr.allowed and len(attr.allowed) == 1 else None

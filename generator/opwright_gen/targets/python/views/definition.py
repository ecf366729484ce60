"""An op's definition as the data that its generated class hands to the runtime."""

from __future__ import annotations

import math
from typing import Any

from opwright.spec import UNSET, AttrType, ListType, TensorLiteral

from opwright_gen.model import Arg, Attr, Op
from opwright_gen.targets.python.source import Brackets, Code, literal, tuple_of
from opwright_gen.targets.python.views.symbols import Symbols


def definition_source(op: Op, py: Symbols) -> Brackets:
    items: list[Code] = [f'"{op.name}"']
    for key, args in (("inputs", op.inputs), ("outputs", op.outputs)):
        if args:
            items.append(tuple_of([_arg(arg, py) for arg in args], f"{key}="))
    if op.attrs:
        items.append(tuple_of([_attr(attr, py) for attr in op.attrs], "attrs="))
    items += ["stateful=True"] * op.stateful + ["differentiable=False"] * (not op.differentiable)
    if op.gradient:
        items.append(f'gradient="{op.gradient}"')
    return Brackets(f"{py['OpDef']}(", items)


def _arg(arg: Arg, py: Symbols) -> str:
    count = f', count="{arg.count}"' if arg.count else ""
    shape = "" if arg.shape is None else f", shape={literal(arg.shape)}"
    flags = ", optional=True" * arg.optional + ", ref=True" * arg.ref
    return f'{py["ArgDef"]}("{arg.name}", "{arg.type}"{count}{shape}{flags})'


def _attr(attr: Attr, py: Symbols) -> Brackets:
    items = [f'"{attr.name}"', _type(attr.type, py)]
    if attr.default is not UNSET:
        items.append(f"default={_value(attr.default, py)}")
    if attr.allowed:
        is_dtypes = attr.kind == "type"
        items.append(
            f"allowed={py.dtype_names(attr.allowed) if is_dtypes else _value(attr.allowed, py)}"
        )
    if attr.minimum is not None:
        items.append(f"minimum={_value(attr.minimum, py)}")
    if attr.min_length is not None:
        items.append(f"min_length={attr.min_length}")
    if attr.default_from:
        items.append(f'default_from="{attr.default_from}"')
    return Brackets(f"{py['AttrDef']}(", items + ["optional=True"] * attr.optional)


def _type(attr_type: AttrType, py: Symbols) -> str:
    if isinstance(attr_type, ListType):
        return f"{py['ListType']}({_type(attr_type.item, py)})"
    return f'"{attr_type}"'


def _value(value: Any, py: Symbols) -> str:
    if isinstance(value, tuple):
        items = [_value(item, py) for item in value]
        if isinstance(value, TensorLiteral):
            return str(Brackets(f"{py['TensorLiteral']}(", items))
        return str(tuple_of(items))
    if isinstance(value, complex):
        return f"{py['complex']}({_value(value.real, py)}, {_value(value.imag, py)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f'{py["float"]}("{value}")'
    return literal(value)

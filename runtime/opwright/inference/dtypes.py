"""Infers the attrs that inputs determine, and the outputs' dtypes and list lengths."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from opwright.dtypes import DType, dtype_name, dtype_named, dtype_of_storage
from opwright.errors import ArgumentError, DTypeError
from opwright.inference.attrs import default_value
from opwright.inference.literals import conversion_advice
from opwright.ir.layout import SINGLE, Layout, flat_args, regroup
from opwright.spec import ArgDef, AttrDef, OpDef, counted, switch_name

MAX_LIST_LENGTH = 1_000_000

_Found = dict[str, tuple[Any, str]]
"""For each inferred attr, its value and the first input that gave it."""


def infer_attrs(
    definition: OpDef, passed: Mapping[str, Any], layout: Layout, dtypes: Sequence[DType]
) -> dict[str, Any]:
    """Every attr, given those that were passed. Inputs that disagree with one are refused."""
    found: _Found = {}
    known = definition.attr_by_name
    for arg, group in zip(definition.inputs, regroup(layout, dtypes), strict=True):
        if group is not None and arg.count:
            _bind(found, known[arg.count], arg.name, len(group))
        if group is not None and definition.is_mixed(arg) and not arg.dtype_map:
            _bind(found, known[arg.type], arg.name, group)
    flat = list(zip(flat_args(definition.inputs, layout), dtypes, strict=True))
    for (arg, label), dtype in flat:
        if arg.type in known and not (arg.dtype_map or definition.is_mixed(arg)):
            _bind(found, known[arg.type], label, dtype)
    values = {name: value for name, (value, _) in found.items()} | dict(passed)
    attrs = {
        a.name: values[a.name] if a.name in values else default_value(a) for a in known.values()
    }
    _borrow_dtypes(definition, attrs)
    for arg, length in zip(definition.inputs, layout, strict=True):
        if length is not None and (arg.dtype_map or arg.type not in known):
            given = [(label, dtype) for (each, label), dtype in flat if each is arg]
            _require_dtypes(arg, given, _dtypes_of(definition, attrs, arg))
    return attrs


def _bind(found: _Found, attr: AttrDef, label: str, value: Any) -> None:
    first, first_label = found.setdefault(attr.name, (value, label))
    is_length = attr.kind == "int"
    error_class = ArgumentError if is_length else DTypeError

    def said(subject: str, value: Any) -> str:
        if is_length:
            return f"{subject} has {counted(value, 'item')}"
        return f"{subject} {'has dtypes' if attr.is_list else 'is'} {attr.show(value)}"

    if value != first:
        advice = "" if is_length or attr.is_list else conversion_advice(label, value, first)
        raise error_class(
            f"{said(label, value)}, but {said(first_label, first)} and both must have the same "
            f"{'length' if is_length else 'dtype'} ({attr.name}).{advice}"
        )
    if label == first_label and (violation := attr.violation(value)):
        raise error_class(f"{said(label, value)}; {violation}.")


def _require_dtypes(arg: ArgDef, given: list[tuple[str, DType]], wanted: list[DType]) -> None:
    if len(given) != len(wanted):
        problem = f"{arg.name} has {counted(len(given), 'item')}, but must have {len(wanted)}"
        raise ArgumentError(f"{problem} ({arg.written_type}).")
    for (label, dtype), right in zip(given, wanted, strict=True):
        if dtype is not right:
            reason = f", which is {arg.written_type}" if arg.dtype_map else ""
            problem = f"{label} is {dtype_name(dtype)}, but must be {dtype_name(right)}{reason}."
            raise DTypeError(problem + conversion_advice(label, dtype, right))


def _borrow_dtypes(definition: OpDef, attrs: dict[str, Any]) -> None:
    """Fill in each attr that was left out and has a `default_from`."""
    for attr in definition.attrs:
        if attr.default_from and attrs[attr.name] is None:
            source = attrs[attr.default_from]
            is_tensor = source is not None and not isinstance(source, type)
            dtype = dtype_of_storage(source.dtype) if is_tensor else source
            if dtype is not None and (violation := attr.violation(dtype)):
                raise DTypeError(
                    f"{attr.name} was left out, so it is {dtype_name(dtype)} like "
                    f"{attr.default_from}; {violation}."
                )
            attrs[attr.name] = dtype


def infer_outputs(definition: OpDef, attrs: Mapping[str, Any]) -> tuple[Layout, list[DType]]:
    """The layout of the outputs, and the dtype of each."""
    layout: list[int | None] = []
    dtypes: list[DType] = []
    for arg in definition.outputs:
        is_absent = arg.optional and not attrs[switch_name(arg)]
        items = [] if is_absent else _dtypes_of(definition, attrs, arg)
        layout.append(None if is_absent else len(items) if definition.is_list(arg) else SINGLE)
        dtypes += items
    return tuple(layout), dtypes


def _dtypes_of(definition: OpDef, attrs: Mapping[str, Any], arg: ArgDef) -> list[DType]:
    role = f"the {'output' if arg in definition.outputs else 'input'} {arg.name}"
    length = _needed(definition, attrs, arg.count, role) if arg.count else 1
    if not 0 <= length <= MAX_LIST_LENGTH:
        raise ArgumentError(f"{arg.count} is {length}; allowed are 0 to {MAX_LIST_LENGTH}.")
    items = named_dtypes(definition, attrs, arg.type, role) if length else []
    return [mapped_dtype(arg, dtype) for dtype in items] * length


def mapped_dtype(arg: ArgDef, dtype: DType) -> DType:
    """The dtype of `arg` when its attr is `dtype`."""
    return dtype_named(arg.dtype_map(dtype_name(dtype))) if arg.dtype_map else dtype


def named_dtypes(definition: OpDef, attrs: Mapping[str, Any], name: str, user: str) -> list[DType]:
    """What the name of a dtype, a `type` attr or a `list[type]` attr stands for."""
    if name not in attrs:
        return [dtype_named(name)]
    value = _needed(definition, attrs, name, user)
    return list(value) if isinstance(value, tuple) else [value]


def _needed(definition: OpDef, attrs: Mapping[str, Any], name: str, user: str) -> Any:
    if attrs[name] is None:
        cause = "was not passed"
        if name in definition.inferred:
            sources = [arg.name for arg in definition.inputs if name in (arg.type, arg.count)]
            cause = f"cannot be inferred while {' and '.join(sources)} is empty or absent"
        raise ArgumentError(f"{user} needs {name}, which {cause}.")
    return attrs[name]

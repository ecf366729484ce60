"""Infers the attrs that inputs determine, and the outputs' dtypes and list lengths."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opwright.building.tensor import SINGLE, Layout, Tensor, regroup, tensor_count
from opwright.checking.attr_values import default_value
from opwright.dtypes import DType, dtype_name, dtype_named, dtype_of_storage
from opwright.errors import ArgumentError, DTypeError
from opwright.spec import ArgDef, AttrDef, OpDef, counted, switch_name

MAX_LIST_LENGTH = 1_000_000


def item_label(arg: ArgDef, index: int) -> str:
    """What messages call one item of a list argument or, for `SINGLE`, the argument."""
    return arg.name if index == SINGLE else f"{arg.name}[{index}]"


def labelled(arg: ArgDef, group: Any) -> Iterator[tuple[str, Any]]:
    """Each value of one argument, with the name that messages give it."""
    if isinstance(group, (list, tuple)):
        yield from ((item_label(arg, index), item) for index, item in enumerate(group))
    elif group is not None:
        yield arg.name, group


def flat_labels(args: Sequence[ArgDef], layout: Layout) -> list[str]:
    """The name that messages give each tensor of a call's inputs, or of its outputs."""
    return [
        item_label(arg, SINGLE if length == SINGLE else index)
        for arg, length in zip(args, layout, strict=True)
        for index in range(tensor_count(length))
    ]


def infer_attrs(definition: OpDef, layout: Layout, inputs: Sequence[Tensor]) -> dict[str, Any]:
    """The value of each inferred attr. Inputs that disagree, or break a limit, are refused."""
    found: dict[str, tuple[Any, str]] = {}
    for arg, group in zip(definition.inputs, regroup(layout, inputs), strict=True):
        if group is None:
            continue
        attr = definition.attr_by_name.get(arg.type)
        if arg.count:
            _bind_length(found, definition.attr_by_name[arg.count], arg, len(group))
        if attr and attr.is_list:
            _bind_dtypes(found, attr, arg, tuple(tensor.type[0] for tensor in group))
            continue
        for label, tensor in labelled(arg, group):
            if attr:
                _bind_dtype(found, attr, label, tensor.type[0])
            elif (given := dtype_name(tensor.type[0])) != arg.type:
                raise DTypeError(
                    f"{label} is {given}, but must be {arg.type}.{_convert(label, arg.type)}"
                )
    return {
        attr.name: found[attr.name][0] if attr.name in found else default_value(attr)
        for attr in definition.attrs
        if attr.name in definition.inferred
    }


def borrow_dtypes(definition: OpDef, attrs: dict[str, Any]) -> None:
    """Fill in each attr that was left out and has a `default_from`."""
    for attr in definition.attrs:
        if attr.default_from and attrs[attr.name] is None:
            source = attrs[attr.default_from]
            is_tensor = source is not None and not isinstance(source, type)
            dtype = dtype_of_storage(source.dtype) if is_tensor else source
            if dtype is not None and (violation := attr.violation(dtype_name(dtype))):
                raise DTypeError(
                    f"{attr.name} was left out, so it is {dtype_name(dtype)} like "
                    f"{attr.default_from}; {violation}."
                )
            attrs[attr.name] = dtype


def _convert(label: str, dtype: str) -> str:
    return f"\n  Convert it first; for an array, {label}.astype({dtype!r})."


def _bind_dtype(found: dict[str, Any], attr: AttrDef, label: str, dtype: DType) -> None:
    first, first_label = found.setdefault(attr.name, (dtype, label))
    if dtype is not first:
        raise DTypeError(
            f"{label} is {dtype_name(dtype)}, but {first_label} is {dtype_name(first)} and both "
            f"must have the same dtype ({attr.name}).{_convert(label, dtype_name(first))}"
        )
    if violation := attr.violation(dtype_name(dtype)):
        raise DTypeError(f"{label} is {dtype_name(dtype)}; {violation}.")


def _bind_dtypes(
    found: dict[str, Any], attr: AttrDef, arg: ArgDef, dtypes: tuple[DType, ...]
) -> None:
    first, first_label = found.setdefault(attr.name, (dtypes, arg.name))
    names = tuple(map(dtype_name, dtypes))
    if dtypes != first:
        raise DTypeError(
            f"{arg.name} has dtypes {attr.show(names)}, but {first_label} has "
            f"{attr.show(map(dtype_name, first))} and both must have the same ({attr.name})."
        )
    if violation := attr.violation(names):
        raise DTypeError(f"{arg.name} has dtypes {attr.show(names)}; {violation}.")


def _bind_length(found: dict[str, Any], attr: AttrDef, arg: ArgDef, length: int) -> None:
    first, first_label = found.setdefault(attr.name, (length, arg.name))
    if length != first:
        raise ArgumentError(
            f"{arg.name} has {counted(length, 'item')}, but {first_label} has {first} and both "
            f"must have the same length ({attr.name})."
        )
    if violation := attr.violation(length):
        raise ArgumentError(f"{arg.name} has {counted(length, 'item')}; {violation}.")


def infer_outputs(definition: OpDef, attrs: Mapping[str, Any]) -> tuple[Layout, list[DType]]:
    """The layout of the outputs, and the dtype of each."""
    layout: list[int | None] = []
    dtypes: list[DType] = []
    for arg in definition.outputs:
        if arg.optional and not attrs[switch_name(arg)]:
            layout.append(None)
            continue
        length = _needed(definition, attrs, arg, arg.count) if arg.count else 1
        if not 0 <= length <= MAX_LIST_LENGTH:
            raise ArgumentError(f"{arg.count} is {length}; allowed are 0 to {MAX_LIST_LENGTH}.")
        if arg.type not in attrs:
            items = [dtype_named(arg.type)] * length
        elif definition.is_mixed(arg):
            items = list(_needed(definition, attrs, arg, arg.type))
        else:
            items = [_needed(definition, attrs, arg, arg.type) for _ in range(length)]
        layout.append(len(items) if definition.is_list(arg) else SINGLE)
        dtypes += items
    return tuple(layout), dtypes


def _needed(definition: OpDef, attrs: Mapping[str, Any], output: ArgDef, name: str) -> Any:
    if attrs[name] is None:
        cause = "was not passed"
        if name in definition.inferred:
            sources = [arg.name for arg in definition.inputs if name in (arg.type, arg.count)]
            cause = f"cannot be inferred while {' and '.join(sources)} is empty or absent"
        raise ArgumentError(f"the output {output.name} needs {name}, which {cause}.")
    return attrs[name]

"""Turns whatever a caller passed for an op's inputs into a flat run of tensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, ValuesView
from typing import Any

from numpy import ndarray

from opwright.builder.ambient import AMBIENT, operators_in
from opwright.builder.scope import Scope
from opwright.dtypes import DType, dtype_name, dtype_named
from opwright.errors import ArgumentError, DTypeError, OpwrightError, attributed
from opwright.inference.attrs import comparable
from opwright.inference.cache import CACHE, remember
from opwright.inference.dtypes import mapped_dtype
from opwright.inference.literals import Literal, from_numpy, natural_dtype
from opwright.ir.call import OpType
from opwright.ir.layout import SINGLE, Layout, flat_args
from opwright.ir.nodes import OpBacked, Operand, Tensor
from opwright.spec import MAX_RANK, UNSET, ArgDef, OpDef

__opwright_plumbing__ = True

_LONGEST_KEY = 16


def as_operand(scope: Scope, value: Any, dtype: DType | None = None) -> Operand[Any]:
    """Whatever can be an op's input, as an operand of the scope's environment."""
    if isinstance(value, Operand):
        return scope.env.adopt(value)
    try:
        return _unnamed(scope).constant(value, dtype)
    except OpwrightError:
        if (stacked := _stacked(scope, value)) is None:
            raise
        return stacked


def gather(scope: Scope, op_type: OpType, values: Sequence[Any]) -> tuple[Layout, list[Tensor]]:
    """Arrays and literals become tensors that belong to no graph yet.

    Programs pass the same few numbers and axes over and over, so their conversion is remembered.
    """
    key: list[object] = [op_type]
    given: list[Tensor] = []
    definition, graph = op_type.definition, scope.env.graph
    for position, value in enumerate(values):
        is_list = op_type.flat_layout is None and definition.is_list(definition.inputs[position])
        if not _describe(graph, value, is_list, key, given):
            return _convert(scope, definition, values)[:2]
    if (recipe := CACHE.get(tuple(key))) is None:
        layout, tensors, literals = _convert(scope, definition, values)
        fixed = [(at, tensors[at].type, tensors[at].value) for at in sorted(literals)]
        remember(tuple(key), (layout, fixed), 0)
        return layout, tensors
    for position, tensor_type, array in recipe[1]:
        given.insert(position, Tensor(tensor_type, array))
    return recipe[0], given


def _describe(
    graph: object, value: Any, is_list: bool, key: list[object], given: list[Tensor]
) -> bool:
    """Add to `key` all that the conversion of a simple value depends on. False for any other."""
    kind = type(value)
    if kind is int or kind is float or kind is bool or value is None:
        key.append(comparable(value))
    elif kind is list or kind is tuple:
        key += (list, len(value))
        for item in value:
            is_simple = type(item) is int or (is_list and isinstance(item, Operand))
            if len(key) > _LONGEST_KEY or not (
                is_simple and _describe(graph, item, False, key, given)
            ):
                return False
    elif kind is ndarray and value.dtype.kind in "biufc":
        given.append(_array_tensor(value))
        key.append(given[-1].type[0])
    elif isinstance(value, Operand) and value._tensor.graph is graph:
        given.append(value._tensor)
        key += (Operand, value._tensor.type[0])
    else:
        return False
    return True


def _convert(
    scope: Scope, definition: OpDef, values: Sequence[Any]
) -> tuple[Layout, list[Tensor], set[int]]:
    """Also gives the positions of the tensors that were made from literals."""
    groups = [_items(definition, *pair) for pair in zip(definition.inputs, values, strict=True)]
    layout = tuple(
        None if value is None else len(group) if definition.is_list(arg) else SINGLE
        for arg, value, group in zip(definition.inputs, values, groups, strict=True)
    )
    args = flat_args(definition.inputs, layout)
    items = [pair for group in groups for pair in enumerate(group)]
    tensors: list[Any] = []
    decided: dict[tuple[Any, ...], DType] = {}
    literals: dict[tuple[Any, ...], list[int]] = {}
    for (arg, label), (index, value) in zip(args, items, strict=True):
        slot = arg.type, index if definition.is_mixed(arg) else 0, arg.dtype_map
        try:
            tensor = _as_tensor(scope, value)
        except OpwrightError as error:
            raise attributed(error, label) from None
        if isinstance(tensor, Literal):
            literals.setdefault(slot, []).append(len(tensors))
            if tensor.dtype:
                decided.setdefault(slot, tensor.dtype)
        elif slot not in decided or tensor.graph is not None:
            decided[slot] = tensor.type[0]
        tensors.append(tensor)

    # A dtype that is mapped from an attr comes after the literals that may decide the attr.
    for slot, positions in sorted(literals.items(), key=lambda item: bool(item[0][2])):
        arg, source = args[positions[0]][0], (*slot[:2], None)
        attr = definition.attr_by_name.get(arg.type)
        dtype = decided.get(slot) if attr else dtype_named(arg.type)
        if dtype is None and source in decided:
            dtype = mapped_dtype(arg, decided[source])
        if attr and dtype is None:
            default = None if attr.is_list or attr.default is UNSET else attr.default
            dtype = natural_dtype(
                [tensors[at] for at in positions], definition.dtypes(arg), default
            )
        for position in positions:
            array = None if dtype is None else tensors[position].to_array(dtype)
            if dtype is None or array is None:
                allowed = definition.dtypes(arg) if attr else None
                raise _misfit(args[position][1], tensors[position], dtype, allowed)
            tensors[position], decided[slot] = Tensor((dtype, array.shape), array), dtype
    return layout, tensors, {at for positions in literals.values() for at in positions}


def _items(definition: OpDef, arg: ArgDef, value: Any) -> list[Any]:
    if value is None:
        if not arg.optional:
            raise ArgumentError(f"{arg.name} is None, but it is not optional.")
        return []
    if not definition.is_list(arg):
        return [value]
    if isinstance(value, (Sequence, ValuesView, Iterator)) and not isinstance(value, (str, bytes)):
        return list(value)
    is_one = hasattr(value, "__array__") or isinstance(value, (int, float, complex, str, bytes))
    advice = f"\n  For a list of one, write [{arg.name}]." if is_one else ""
    given = type(value).__name__
    raise DTypeError(f"{arg.name} must be a list of tensors, not one {given}.{advice}")


def _as_tensor(scope: Scope, value: Any) -> Tensor | Literal:
    if isinstance(value, Operand):
        return scope.env.adopt(value)._tensor
    if isinstance(value, OpBacked):
        raise DTypeError(f"{value!r} does not have exactly one output; pass the one you mean.")
    if hasattr(value, "__array__"):
        return _array_tensor(value)
    try:
        return Literal(value)
    except OpwrightError:
        if (stacked := _stacked(scope, value)) is None:
            raise
        return stacked._tensor


def _stacked(scope: Scope, value: Any) -> Operand[Any] | None:
    """A nested list that holds operands as one operand, made by the op that backs `[x, y]`."""
    rows = [value]
    for _ in range(MAX_RANK):
        lists = {id(row): row for row in rows if isinstance(row, (list, tuple))}
        rows = [item for row in lists.values() for item in row]
        for owner in (item for item in rows if isinstance(item, Operand)):
            with operators_in(_unnamed(scope), *AMBIENT.get()[1:]):
                stacked: Operand[Any] = scope.env.apply_operator("stack", owner, list(value))
            return stacked
    return None


def _unnamed(scope: Scope) -> Scope:
    """An input that is made on the way must not take the name that is meant for the op."""
    return Scope(scope.env, scope.prefix, None, scope.device, scope.control_inputs)


def _array_tensor(value: Any) -> Tensor:
    array, dtype = from_numpy(value)
    return Tensor((dtype, array.shape), array)


def _misfit(
    label: str, literal: Literal, dtype: DType | None, allowed: Sequence[str] | None
) -> DTypeError:
    choices = f"allowed are {', '.join(allowed)}" if allowed else "it is allowed any"
    if dtype is None:
        return DTypeError(f"{label} is {literal}, which fits no dtype that it may have; {choices}.")
    also = f" In general, {choices}." if allowed else ""
    return DTypeError(
        f"{label} is {literal}, which does not fit {dtype_name(dtype)}, the dtype that it must "
        f"have here.{also}"
    )

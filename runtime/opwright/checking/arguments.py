"""Turns whatever a caller passed for an op's inputs into a flat run of tensors."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from numpy import ndarray

from opwright.building.operand import OpBacked, Operand
from opwright.building.tensor import SINGLE, Layout, Tensor, TensorType
from opwright.checking.inference import item_label
from opwright.checking.literals import Literal, from_numpy, natural_dtype
from opwright.dtypes import Array, DType, dtype_name, dtype_named
from opwright.errors import ArgumentError, DTypeError, OpwrightError, attributed
from opwright.spec import UNSET, ArgDef, OpDef

if TYPE_CHECKING:
    from opwright.building.environment import Environment
    from opwright.opsets.opset import OpType


_Recipe = tuple[Layout, list[tuple[TensorType, Array] | None]]
"""How a call was converted: for each flat input, a literal's type and value, or `None`."""

_RECIPES: dict[Hashable, _Recipe] = {}
_RECIPES_KEPT = 4096
_LONGEST_KEY = 16


def gather(env: Environment, op_type: OpType, values: Sequence[Any]) -> tuple[Layout, list[Tensor]]:
    """Arrays and literals become tensors that belong to no graph yet.

    Programs pass the same few numbers and axes over and over, so their conversion is remembered.
    """
    key: list[object] = [op_type]
    given: list[Tensor] = []
    for value in values:
        if not _describe(env, value, key, given):
            return _convert(env, op_type.definition, values)[:2]
    recipe = _RECIPES.get(tuple(key))
    if recipe is None:
        layout, tensors, literals = _convert(env, op_type.definition, values)
        if len(_RECIPES) > _RECIPES_KEPT:
            _RECIPES.clear()
        fixed = [(t.type, t.value) if at in literals else None for at, t in enumerate(tensors)]
        _RECIPES[tuple(key)] = layout, fixed
        return layout, tensors
    if len(given) < len(recipe[1]):
        for position, literal in enumerate(recipe[1]):
            if literal:
                given.insert(position, Tensor(*literal))
    return recipe[0], given


def _describe(env: Environment, value: Any, key: list[object], given: list[Tensor]) -> bool:
    """Add to `key` all that the conversion of a simple value depends on. False for any other."""
    kind = type(value)
    # A float zero has a sign that `==` ignores.
    if kind is int or kind is bool or value is None or (kind is float and value):
        key += (kind, value)
    elif kind is list or kind is tuple:
        key += (list, len(value))
        for item in value:
            if len(key) > _LONGEST_KEY or not (type(item) is int or isinstance(item, Operand)):
                return False
            if not _describe(env, item, key, given):
                return False
    elif kind is ndarray and value.dtype.kind in "biufc":
        given.append(_array_tensor(value))
        key.append(given[-1].type[0])
    elif isinstance(value, Operand) and value._tensor.graph is env.graph:
        given.append(value._tensor)
        key += (Operand, value._tensor.type[0])
    else:
        return False
    return True


def _convert(
    env: Environment, definition: OpDef, values: Sequence[Any]
) -> tuple[Layout, list[Tensor], set[int]]:
    """Also gives the positions of the tensors that were made from literals."""
    layout: list[int | None] = []
    items: list[tuple[ArgDef, int, Any]] = []
    for arg, value in zip(definition.inputs, values, strict=True):
        if value is None:
            if not arg.optional:
                raise ArgumentError(f"{arg.name} is None, but it is not optional.")
            layout.append(None)
        elif not definition.is_list(arg):
            layout.append(SINGLE)
            items.append((arg, SINGLE, value))
        elif isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
            layout.append(len(value))
            items += [(arg, index, item) for index, item in enumerate(value)]
        else:
            raise DTypeError(
                f"{arg.name} must be a list of tensors, not one {type(value).__name__}.\n"
                f"  For a list of one, write [{arg.name}]."
            )

    tensors: list[Any] = []
    decided: dict[object, DType] = {}
    literals: dict[object, list[int]] = {}
    for arg, index, value in items:
        slot: object = (
            (arg.type, index) if index != SINGLE and definition.is_mixed(arg) else arg.type
        )
        try:
            tensor = _as_tensor(env, value)
        except OpwrightError as error:
            raise attributed(error, item_label(arg, index)) from None
        if isinstance(tensor, Literal):
            literals.setdefault(slot, []).append(len(tensors))
            if tensor.dtype:
                decided.setdefault(slot, tensor.dtype)
        elif slot not in decided or tensor.graph is not None:
            decided[slot] = tensor.type[0]
        tensors.append(tensor)

    for slot, positions in literals.items():
        arg = items[positions[0]][0]
        attr = definition.attr_by_name.get(arg.type)
        dtype = decided.get(slot) if attr else dtype_named(arg.type)
        if attr and dtype is None:
            default = None if attr.is_list or attr.default is UNSET else attr.default
            dtype = natural_dtype([tensors[at] for at in positions], attr.allowed, default)
        for position in positions:
            array = None if dtype is None else tensors[position].to_array(dtype)
            if dtype is None or array is None:
                label = item_label(*items[position][:2])
                raise _misfit(label, tensors[position], dtype, attr.allowed if attr else None)
            tensors[position] = Tensor((dtype, array.shape), array)
    return tuple(layout), tensors, {at for positions in literals.values() for at in positions}


def _as_tensor(env: Environment, value: Any) -> Tensor | Literal:
    if isinstance(value, Operand):
        return env.adopt(value)
    if isinstance(value, OpBacked):
        raise DTypeError(f"{value!r} does not have exactly one output; pass the one you mean.")
    if hasattr(value, "__array__"):
        return _array_tensor(value)
    return Literal(value)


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

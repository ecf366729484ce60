"""Turns whatever a caller passed for an op's inputs into a flat run of tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from opwright.dtypes import DType, dtype_name, dtype_named
from opwright.errors import ArgumentError, DTypeError, OpwrightError, attributed
from opwright.literals import Literal, from_numpy, natural_dtype
from opwright.operand import OpBacked, Operand
from opwright.spec import UNSET, ArgDef, OpDef
from opwright.tensor import SINGLE, Layout, Tensor

if TYPE_CHECKING:
    from opwright.environment import Environment


def gather(
    env: Environment, definition: OpDef, values: Sequence[Any]
) -> tuple[Layout, list[Tensor]]:
    """Arrays and literals become tensors that belong to no graph yet."""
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
            raise attributed(error, _label(arg, index)) from None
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
            dtype = _natural(tuple([tensors[at] for at in positions]), attr.allowed, default)
        for position in positions:
            array = None if dtype is None else _converted(tensors[position], dtype)
            if dtype is None or array is None:
                label = _label(*items[position][:2])
                raise _misfit(label, tensors[position], dtype, attr.allowed if attr else None)
            tensors[position] = Tensor((dtype, array.shape), array)
    return tuple(layout), tensors


def _label(arg: ArgDef, index: int) -> str:
    return arg.name if index == SINGLE else f"{arg.name}[{index}]"


def _as_tensor(env: Environment, value: Any) -> Tensor | Literal:
    if isinstance(value, Operand):
        return env.adopt(value)
    if type(value) in (int, bool) or (type(value) is float and value):
        return _number(value)
    if isinstance(value, OpBacked):
        raise DTypeError(f"{value!r} does not have exactly one output; pass the one you mean.")
    if hasattr(value, "__array__"):
        array, dtype = from_numpy(value)
        return Tensor((dtype, array.shape), array)
    return Literal(value)


# Programs pass the same few numbers over and over. Each has one `Literal`, so that the caches
# below can recognise it. A float zero is left out, as it has a sign that `==` ignores.
_number = lru_cache(maxsize=1024, typed=True)(Literal)
_natural_number_dtype = lru_cache(maxsize=1024)(natural_dtype)
_converted_number: Callable[[Literal, Any], Any] = lru_cache(maxsize=1024)(Literal.to_array)


def _natural(
    literals: tuple[Literal, ...], allowed: tuple[str, ...] | None, default: str | None
) -> DType | None:
    small = len(literals) < 4 and all(literal.is_number for literal in literals)
    return (_natural_number_dtype if small else natural_dtype)(literals, allowed, default)


def _converted(literal: Literal, dtype: DType) -> Any:
    return _converted_number(literal, dtype) if literal.is_number else literal.to_array(dtype)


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

"""Nested tuples, lists and dicts of operands, taken apart for an op and put together again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from opwright import ArgumentError, DTypeError, Operand, Operation, Scope
from opwright.dtypes import dtype_name
from opwright.extend import FunctionGraph, OpBacked, as_operand

from opwright_flow.tensor_list import TensorList

__opwright_plumbing__ = True


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """`value` with `change` applied to each leaf. Dicts are visited in the order of their keys."""
    if isinstance(value, dict):
        changed = {key: mapped(change, value[key]) for key in sorted(value, key=repr)}
        return {key: changed[key] for key in value}
    if isinstance(value, (list, tuple)):
        items = [mapped(change, item) for item in value]
        return items if isinstance(value, list) else getattr(value, "_make", tuple)(items)
    return change(value)


def leaves(value: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, value)
    return found


def is_effect(leaf: object) -> bool:
    """Whether `leaf` is an op that stands only for its having run, such as a write."""
    return isinstance(leaf, Operation) or (isinstance(leaf, OpBacked) and not leaf.op.outputs)


def adopted(scope: Scope, value: Any) -> Any:
    """`value` with its numbers, arrays and operands as operands of the scope's environment."""

    def adopt(leaf: Any) -> Any:
        if leaf is None:
            return leaf
        if is_effect(leaf):
            _require_inside(scope, leaf if isinstance(leaf, Operation) else leaf.op)
            return leaf
        if isinstance(leaf, TensorList):
            return leaf.with_handle(as_operand(scope, leaf.handle))
        if isinstance(leaf, OpBacked) and not isinstance(leaf, Operand):
            return tuple(as_operand(scope, output) for output in leaf.op.outputs)
        return as_operand(scope, leaf)

    return mapped(adopt, value)


def _require_inside(scope: Scope, op: Operation) -> None:
    if isinstance(scope.env, FunctionGraph) and op.env is not scope.env:
        raise ArgumentError(
            f"a traced function gives {op.type} {op.name!r}, which is not part of it and would not "
            "run with it.\n  Create that op inside the function, in the scope that it is given."
        )


def operands_of(value: Any) -> list[Operand[Any]]:
    handles = (leaf.handle if isinstance(leaf, TensorList) else leaf for leaf in leaves(value))
    return [leaf for leaf in handles if isinstance(leaf, Operand)]


def rebuilt(value: Any, operands: Iterable[Any], op: Operation | None = None) -> Any:
    """`value` with the first of `operands` in place of its own, and `op` for each effect."""
    remaining = iter(operands)

    def replace(leaf: Any) -> Any:
        if isinstance(leaf, TensorList):
            return leaf.with_handle(next(remaining))
        if isinstance(leaf, Operand):
            return next(remaining)
        return op if op is not None and is_effect(leaf) else leaf

    return mapped(replace, value)


def _outline(value: Any) -> Hashable:
    """The nesting of `value`, with the kind of each leaf. Lists count as plain tuples."""
    if isinstance(value, dict):
        return frozenset((key, _outline(item)) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return getattr(value, "_fields", None), *map(_outline, value)
    return _kind(value)


class _Kind(str):
    __repr__ = str.__str__


def _kind(leaf: Any) -> _Kind:
    if isinstance(leaf, TensorList):
        return _Kind(f"TensorList({dtype_name(leaf.dtype)}, {leaf.element_shape})")
    if isinstance(leaf, Operand):
        return _Kind(dtype_name(leaf.dtype))
    return _Kind("None" if leaf is None else "an operation")


def require_alike(first: Any, first_label: str, second: Any, second_label: str) -> None:
    if _outline(first) != _outline(second):
        raise DTypeError(
            f"{first_label} {mapped(_kind, first)!r}, but {second_label} {mapped(_kind, second)!r};"
            " both must have the same structure and dtypes."
        )

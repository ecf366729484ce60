"""Conditionals: traced into If and Case in a graph, and plain Python in eager mode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from opwright import (
    ArgumentError,
    DType,
    DTypeError,
    Function,
    Operand,
    OperandLike,
    Operation,
    Scope,
    ShapeError,
)
from opwright.dtypes import dtype_name
from opwright.extend import as_operand, call_body, operators_in, require_scope

from opwright_flow.body import Body, Operands, close
from opwright_flow.function_ops import add_case, add_if
from opwright_flow.structure import adopted, operands_of, rebuilt, require_alike

__opwright_plumbing__ = True

R = TypeVar("R")


def cond(
    scope: Scope,
    condition: OperandLike[np.bool_],
    if_true: Callable[[Scope], R],
    if_false: Callable[[Scope], R],
) -> R:
    """The result of `if_true` or of `if_false`. Only the chosen branch runs.

    Each branch gets the scope for its ops, and may use any operand from outside. Both return
    operands of the same dtypes, nested in the same way in tuples, lists and dicts.
    """
    require_scope(scope, "cond")
    chooser = scalar(scope, condition, np.bool_, "cond: condition")
    if scope.env.graph is None:
        return _taken(scope, "cond", if_true if chooser else if_false)
    return _traced(scope, "cond", chooser, {"if_true": if_true, "if_false": if_false}, add_if)


def switch(
    scope: Scope, index: OperandLike[np.int32], branches: Sequence[Callable[[Scope], R]]
) -> R:
    """The result of `branches[index]`, or of the last branch if `index` is out of range."""
    require_scope(scope, "switch")
    if not branches:
        raise ArgumentError("switch: branches is empty, but needs at least one function.")
    chooser = scalar(scope, index, np.int32, "switch: index")
    if scope.env.graph is None:
        position = int(chooser) if 0 <= int(chooser) < len(branches) else -1
        return _taken(scope, "switch", branches[position])
    labelled = {f"branch_{position}": branch for position, branch in enumerate(branches)}
    return _traced(scope, "switch", chooser, labelled, add_case)


def scalar(scope: Scope, value: Any, dtype: DType, label: str) -> Operand[Any]:
    operand = as_operand(scope, value)
    if operand.dtype is not dtype:
        raise DTypeError(
            f"{label} is {dtype_name(operand.dtype)}, but must be {dtype_name(dtype)}."
        )
    if operand.shape not in ((), None):
        raise ShapeError(f"{label} has shape {operand.shape}, but must be a scalar.")
    return operand


def _taken(scope: Scope, helper: str, branch: Callable[[Scope], R]) -> R:
    result: R = adopted(scope, call_body(f"{helper}: each branch", branch, scope))
    return result


def _traced(
    scope: Scope,
    helper: str,
    chooser: Operand[Any],
    branches: dict[str, Callable[[Scope], R]],
    add: Callable[[Scope, Operand[Any], Sequence[Function], Operands], Operation],
) -> R:
    bodies, results = [], []
    for label, branch in branches.items():
        body = Body(scope.env, f"{helper}_{label}")
        with operators_in(body.scope):
            results.append(_taken(body.scope, helper, branch))
        first = f"{helper}: {next(iter(branches))} gives"
        require_alike(results[0], first, results[-1], f"{label} gives")
        body.outputs = operands_of(results[-1])
        bodies.append(body)
    caller, functions, captured = close(scope, bodies)
    op = add(caller, chooser, functions, captured)
    result: R = rebuilt(results[0], op.outputs, op)
    return result

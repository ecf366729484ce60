"""Loops: traced into While in a graph, and plain Python in eager mode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVarTuple

import numpy as np
from opwright import DTypeError, Operand, OperandLike, Scope, Shape
from opwright.extend import call_body, operators_in, require_scope
from opwright.shapes import common

from opwright_flow.body import Body, close
from opwright_flow.branches import scalar
from opwright_flow.function_ops import add_while
from opwright_flow.structure import adopted, operands_of, rebuilt, require_alike

__opwright_plumbing__ = True

Ts = TypeVarTuple("Ts")


def while_loop(
    scope: Scope,
    condition: Callable[[Scope, *Ts], OperandLike[np.bool_]],
    body: Callable[[Scope, *Ts], tuple[*Ts]],
    values: tuple[*Ts],
) -> tuple[*Ts]:
    """Replace `values` by `body(scope, *values)` for as long as `condition(scope, *values)`.

    The values keep their structure and dtypes from step to step. Their shapes may change: the
    body is then traced again, with those sizes unknown.
    """
    require_scope(scope, "while_loop")
    if not isinstance(values, (tuple, list)):
        raise DTypeError(f"while_loop: values must be a tuple, not {values!r}.")
    state: Any = adopted(scope, tuple(values))
    if scope.env.graph is None:
        while _test(scope, condition, state):
            state = _step(scope, body, state)
        return tuple(state)

    first = operands_of(state)
    shapes = [x.shape for x in first]
    while True:
        step, inside = _opened(scope, "while_body", state, shapes)
        with operators_in(step.scope):
            step.outputs = operands_of(_step(step.scope, body, inside))
        looser = [common(shape, y.shape) for shape, y in zip(shapes, step.outputs, strict=True)]
        if looser == shapes:
            break
        shapes = looser
    test, inside = _opened(scope, "while_condition", state, shapes)
    with operators_in(test.scope):
        test.outputs = [_test(test.scope, condition, inside)]
    caller, functions, captured = close(scope, [test, step], passing_on=step)
    op = add_while(caller, functions[0], functions[1], first + captured)
    return tuple(rebuilt(state, op.outputs))


def _opened(scope: Scope, name: str, state: Any, shapes: Sequence[Shape]) -> tuple[Body, Any]:
    body = Body(scope.env, name)
    return body, rebuilt(state, map(body.input_like, operands_of(state), shapes))


def _test(scope: Scope, condition: Callable[..., Any], state: Any) -> Operand[Any]:
    result = call_body("while_loop: condition", condition, scope, *state)
    return scalar(scope, result, np.bool_, "while_loop: the condition's result")


def _step(scope: Scope, body: Callable[..., Any], state: Any) -> Any:
    result = call_body("while_loop: body", body, scope, *state)
    result = adopted(scope, tuple(result) if isinstance(result, tuple) else result)
    require_alike(state, "while_loop: values are", result, "body gives")
    return result

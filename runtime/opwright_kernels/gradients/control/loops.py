"""The gradient of a loop is a loop that goes back through the recorded steps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from opwright import Function, Gradients, Operand, Scope, gradient
from opwright.extend import add_n, carries_gradient, function_operations, wanted_inputs, zeros_like
from opwright.shapes import common
from opwright_flow.body import Body, Operands, close
from opwright_flow.function_ops import add_while, history, is_invariant
from opwright_flow.tensor_list import encoded
from opwright_ops.control import StatelessWhile, While
from opwright_ops.lists import TensorListGetItem, TensorListLength
from opwright_ops.math import Greater, Sub

from opwright_kernels.gradients.control.backward import (
    Backward,
    acting_operations,
    callee,
    given_gradients,
    require_repeatable,
    spread,
    zero_gradient,
)


@gradient(While, StatelessWhile)
def while_gradient(
    scope: Scope, inputs: While.Inputs, grads: Sequence[Operand[Any] | None]
) -> Gradients:
    loop, given = inputs.op, given_gradients(grads)
    cond, body = callee(loop, inputs.cond), callee(loop, inputs.body)
    wanted = {position for position, flag in enumerate(wanted_inputs()) if flag}
    active = _active_variables(body, wanted, set(given))
    if not active:
        return {}
    if not history(loop, body):
        require_repeatable(next(acting_operations([cond, body]), None))
        loop = add_while(scope, cond, body, inputs.input, record=True)
        body = loop.attrs["body"]
    records = history(loop, body)
    steps = TensorListLength.create(scope, next(iter(records.values())))

    back = Backward(scope.env, body)
    index = Sub.create(back.scope, back.input_like(steps, ()), 1)
    for theirs, items in records.items():
        back.supply(theirs, partial(_recorded, back, items, index, theirs))
    invariant = [k for k in range(len(inputs.input)) if is_invariant(body, k)]
    for k in invariant:
        back.supply_from_outside(body.inputs[k], inputs.input[k])

    # A variable that changes hands its gradient back from step to step.
    changing = sorted(active.difference(invariant))
    first = [given[k] if k in given else zeros_like(scope, inputs.outputs[k]) for k in changing]
    seeds = {
        k: back.input_like(grad, common(body.inputs[k].shape, body.outputs[k].shape))
        for k, grad in zip(changing, first, strict=True)
    }
    summed = sorted(active.intersection(invariant))
    found = dict(zip(changing + summed, back.differentiate(seeds, changing + summed), strict=True))
    back.outputs = [index]
    back.outputs += [
        zeros_like(back.scope, body.inputs[k]) if found[k] is None else found[k] for k in changing
    ]
    # The gradient of one that does not change is the sum over all steps.
    summed = [k for k in summed if found[k] is not None]
    for k in summed:
        first.append(
            given[k] if k in given else zero_gradient(scope, inputs.input[k], found[k].dtype)
        )
        back.outputs.append(
            add_n(back.scope, [back.input_like(first[-1], first[-1].shape), found[k]])
        )

    test = Body(scope.env, f"{cond.name}_gradient")
    remaining, *_ = [test.input_like(x, x.shape) for x in back.inputs]
    test.outputs = [Greater.create(test.scope, remaining, 0)]
    caller, functions, captured = close(scope, [test, back], passing_on=back)
    outputs = add_while(caller, functions[0], functions[1], [steps, *first, *captured]).outputs
    result = spread(len(inputs.input), changing + summed, outputs[1:])
    return {
        "input": [given.get(k) if k in invariant and g is None else g for k, g in enumerate(result)]
    }


def _recorded(
    back: Body, items: Operand[Any], index: Operand[Any], like: Operand[Any]
) -> Operand[Any]:
    return TensorListGetItem.create(back.scope, items, index, encoded(like.shape), like.dtype)


def _active_variables(body: Function, wanted: set[int], given: set[int]) -> set[int]:
    """The loop's variables that depend on a wanted one, and on which a given one depends."""
    ops = [op for op in function_operations(body) if op.definition.differentiable]
    xs, ys = body.inputs, body.outputs
    forward = [(op.inputs, op.outputs) for op in ops]
    backward = [(outputs, inputs) for inputs, outputs in reversed(forward)]
    return _closure(wanted, xs, forward, ys) & _closure(given, ys, backward, xs)


def _closure(
    positions: set[int],
    starts: Operands,
    edges: Sequence[tuple[Operands, Operands]],
    ends: Operands,
) -> set[int]:
    """`positions`, and all that any number of passes along `edges` lead to from there."""
    while True:
        reached = {starts[position] for position in positions}
        for sources, targets in edges:
            if not reached.isdisjoint(sources):
                reached.update(y for y in targets if carries_gradient(y.dtype))
        more = positions | {position for position, end in enumerate(ends) if end in reached}
        if more == positions:
            return positions
        positions = more

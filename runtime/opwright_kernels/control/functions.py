"""The kernels that run functions. They skip the work for outputs that nothing reads."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from opwright import Array, Context, Function, kernel
from opwright.extend import operations_for

from opwright_kernels.control.shapes import Callee


@kernel("If", "StatelessIf")
def if_(
    cond: Array, input: list[Array], *, then_branch: Callee, else_branch: Callee, context: Context
) -> list[Array]:
    return call(input, f=then_branch if _is_true(cond) else else_branch, context=context)


@kernel("Case", "StatelessCase")
def case(
    branch_index: Array, input: list[Array], *, branches: Sequence[Callee], context: Context
) -> list[Array]:
    index = int(branch_index)
    return call(input, f=branches[index if 0 <= index < len(branches) else -1], context=context)


@kernel("PartitionedCall", "StatefulPartitionedCall")
def call(args: list[Array], *, f: Callee, context: Context) -> list[Array]:
    function, unused = context.function(f), context.unused_outputs
    if not unused:
        return context.prepare(function)(args)
    if unused not in function.derived:
        outputs = [y for position, y in enumerate(function.outputs) if position not in unused]
        function.derived[unused] = function.with_outputs(outputs)
    results = iter(context.prepare(function.derived[unused])(args))
    return [
        context.stand_in(position) if position in unused else next(results)
        for position in range(len(function.outputs))
    ]


@kernel("While", "StatelessWhile")
def while_(input: list[Array], *, cond: Callee, body: Callee, context: Context) -> list[Array]:
    test, step, unused = context.function(cond), context.function(body), context.unused_outputs
    if unused:
        if (test, unused) not in step.derived:
            step.derived[test, unused] = _without_idle_variables(test, step, unused)
        step = step.derived[test, unused]
    go_on, advance = context.prepare(test), context.prepare(step)
    values = input
    while _is_true(go_on(values)[0]):
        values = advance(values)
    return values


def _is_true(cond: Array) -> bool:
    return bool(cond.item() if cond.ndim == 0 else np.size(cond))


def _without_idle_variables(cond: Function, body: Function, unused: frozenset[int]) -> Function:
    """A body that leaves alone each variable on which no result, effect or test depends."""
    live = set(range(len(body.inputs))) - unused | _inputs_read(cond)
    while True:
        pairs = enumerate(zip(body.inputs, body.outputs, strict=True))
        pruned = body.with_outputs([y if position in live else x for position, (x, y) in pairs])
        read = _inputs_read(body.with_outputs([body.outputs[position] for position in live]))
        if read <= live:
            return pruned
        live |= read


def _inputs_read(function: Function) -> set[int]:
    read = set(function.outputs)
    for op in operations_for(function.outputs, targets=function.effects):
        read.update(op.inputs)
    return {position for position, x in enumerate(function.inputs) if x in read}

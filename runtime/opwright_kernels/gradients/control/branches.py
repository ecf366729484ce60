"""The gradient of a call or a branch is the same kind of op, around its functions' gradients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from opwright import Function, Gradients, Operand, Operation, Scope, gradient
from opwright.extend import wanted_inputs
from opwright_flow.body import Operands, close
from opwright_flow.calls import CustomFunction
from opwright_flow.function_ops import add_call, add_case, add_if, with_residuals
from opwright_ops.control import (
    Case,
    If,
    PartitionedCall,
    StatefulPartitionedCall,
    StatelessCase,
    StatelessIf,
)

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.control.backward import (
    Backward,
    callee,
    given_gradients,
    spread,
    zero_gradient,
)

Grads = Sequence[Operand[Any] | None]


@gradient(PartitionedCall, StatefulPartitionedCall)
def call_gradient(scope: Scope, inputs: PartitionedCall.Inputs, grads: Grads) -> Gradients:
    if isinstance(inputs.f, CustomFunction) and inputs.f.has_gradient_rule:
        return {"args": inputs.f.apply_rule(scope, inputs.args, grads, wanted_inputs())}

    def add(scope: Scope, functions: Sequence[Function], arguments: Operands) -> Operation:
        return add_call(scope, with_residuals(functions)[0], arguments)

    return {"args": _through(scope, inputs.op, inputs.args, [inputs.f], grads, add)}


@gradient(If, StatelessIf)
def if_gradient(scope: Scope, inputs: If.Inputs[T], grads: Grads) -> Gradients:
    def add(scope: Scope, functions: Sequence[Function], arguments: Operands) -> Operation:
        return add_if(scope, inputs.cond, functions, arguments)

    branches = [inputs.then_branch, inputs.else_branch]
    return {"input": _through(scope, inputs.op, inputs.input, branches, grads, add)}


@gradient(Case, StatelessCase)
def case_gradient(scope: Scope, inputs: Case.Inputs, grads: Grads) -> Gradients:
    def add(scope: Scope, functions: Sequence[Function], arguments: Operands) -> Operation:
        return add_case(scope, inputs.branch_index, functions, arguments)

    return {"input": _through(scope, inputs.op, inputs.input, inputs.branches, grads, add)}


def _through(
    scope: Scope,
    op: Operation,
    arguments: Operands,
    functions: Sequence[Function | str],
    grads: Grads,
    add: Callable[[Scope, Sequence[Function], Operands], Operation],
) -> Grads | None:
    """The gradients for `arguments`, on which `op` ran one of `functions`."""
    flags = wanted_inputs()[len(op.inputs) - len(arguments) :]
    wanted = [position for position, flag in enumerate(flags) if flag]
    bodies, found = [], []
    for function in (callee(op, each) for each in functions):
        body = Backward(scope.env, function)
        pairs = zip(function.inputs + function.outputs, (*arguments, *op.outputs), strict=True)
        for theirs, outside in pairs:
            body.supply_from_outside(theirs, outside)
        seeds = {
            position: body.capture_as(grad, function.outputs[position])
            for position, grad in given_gradients(grads).items()
        }
        bodies.append(body)
        found.append(dict(zip(wanted, body.differentiate(seeds, wanted), strict=True)))

    dtypes = {k: grad.dtype for each in found for k, grad in each.items() if grad is not None}
    if not dtypes:
        return None
    for body, each in zip(bodies, found, strict=True):
        body.outputs = [
            zero_gradient(body.scope, body.forward.inputs[k], dtype) if each[k] is None else each[k]
            for k, dtype in dtypes.items()
        ]
    return spread(len(arguments), list(dtypes), add(*close(scope, bodies)).outputs)

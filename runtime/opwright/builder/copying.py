"""Builds operations again in another place: as they are, or as the ops that they stand for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from opwright.builder.ambient import operators_in
from opwright.builder.graph import FunctionGraph
from opwright.builder.scope import Scope, refusal
from opwright.errors import OpwrightError
from opwright.inference.cache import rechecked
from opwright.inference.tracing import expanded_outputs, trace_expansion
from opwright.ir.call import Rule
from opwright.ir.nodes import Function, Operand, Operation, Output, Tensor
from opwright.ir.traversal import operations_for
from opwright.registry.core_ops import CONST, PLACEHOLDER

__opwright_plumbing__ = True


def copy_operation(
    scope: Scope, op: Operation, inputs: Sequence[Operand[Any]], name: str | None = None
) -> Operation:
    """Create `op` again in `scope`, with other flat inputs."""
    env = scope.env
    if op.op_type is CONST:
        return env.add_constant(scope, Tensor(op.output_tensors[0].type, op.attrs["value"]), name)
    try:
        tensors = [env.adopt(operand)._tensor for operand in inputs]
        return env.add(scope, rechecked(op.call, tensors, env), tensors, name)
    except OpwrightError as error:
        raise refusal(error, scope, op.op_type, name) from error.__cause__


def replay(
    scope: Scope, ops: Iterable[Operation], given: Mapping[Operand[Any], Operand[Any]]
) -> dict[Operand[Any], Operand[Any]]:
    """Copy `ops`, in order, into `scope`. The result maps each old output to its copy."""
    # By tensor, as comparing operands is slow.
    copies = {old._tensor: new for old, new in given.items()}
    copied: dict[Operation, Operation] = {}
    for op in ops:
        if op.op_type is PLACEHOLDER:
            continue
        controls = [copied[control] for control in op.control_inputs if control in copied]
        place = scope.with_control_dependencies(controls) if controls else scope
        place = place.with_device(op.device) if op.device else place
        copied[op] = copy_operation(place, op, [copies[x] for x in op.input_tensors], op.name)
        for old, new in zip(op.output_tensors, copied[op].outputs, strict=True):
            copies.setdefault(old, new)
    return {Output(old.op, old): new for old, new in copies.items()}


def inline(
    scope: Scope,
    body: FunctionGraph,
    outputs: Sequence[Operand[Any] | None],
    arguments: Mapping[Operand[Any], Operand[Any]],
) -> list[Any]:
    """Create in `scope` only the ops of `body` that `outputs` need, given its parameters."""
    present = [None if output is None else body.adopt(output) for output in outputs]
    given = {inside: outside for outside, inside in body.captures.items()} | dict(arguments)
    copies = replay(scope, operations_for(y for y in present if y is not None), given)
    return [None if output is None else copies[output] for output in present]


def _expansion_rule(op: Operation, to: str | None) -> Rule | None:
    return op.op_type.find("composite") if to is None else op.op_type.find("lowering", to)


def expand(
    scope: Scope, op: Operation, inputs: Sequence[Operand[Any]], to: str | None = None
) -> Sequence[Operand[Any]] | None:
    """The outputs of the op's composite, or of its lowering `to` a package, for flat `inputs`."""
    if (rule := _expansion_rule(op, to)) is None:
        return None
    with operators_in(scope, to or op.op_type):
        return expanded_outputs(op.call, rule, scope, *inputs)


def expansion_of(op: Operation, to: str | None = None) -> Function | None:
    """The op's composite, or its lowering `to` a package, as a function of its flat inputs."""
    rule = _expansion_rule(op, to)
    return None if rule is None else trace_expansion(op.call, rule, op.env, to)

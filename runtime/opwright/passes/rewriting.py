"""Applies what op sets have registered: composites and `@rewrite` functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright.builder.ambient import operators_in
from opwright.builder.copying import replay
from opwright.builder.scope import environment_of
from opwright.builder.views import inputs_view
from opwright.errors import KernelError, OpwrightError
from opwright.ir.nodes import Operand, Operation, Tensor
from opwright.ir.traversal import failure_of, function_operations
from opwright.shapes import compatible


def expanded(op: Operation) -> Sequence[Tensor] | None:
    """A composite op as the ops that it stands for."""
    body = op.call.expansion
    if body is None:
        return None
    arguments: dict[Operand[Any], Operand[Any]] = dict(zip(body.inputs, op.inputs, strict=True))
    copies = replay(environment_of(op.env).scope, function_operations(body), arguments)
    return [copies[output]._tensor for output in body.outputs]


def rewritten(op: Operation) -> Sequence[Tensor] | None:
    rule = op.op_type.find("rewrite")
    if rule is None:
        return None
    scope = environment_of(op.env).scope
    try:
        with operators_in(scope, op.op_type):
            answer = rule(scope, inputs_view(op))
        if answer is None:
            return None
        tensors = [each._tensor for each in ([answer] if isinstance(answer, Operand) else answer)]
        for new, old in zip(tensors, op.output_tensors, strict=True):
            if new.type[0] is not old.type[0] or not compatible(new.type[1], old.type[1]):
                raise TypeError("it changes the dtype or the shape of an output.")
    except OpwrightError:
        return None  # the inputs do not fit, which the run will say in the op's own terms
    except Exception as error:
        problem = KernelError(f"its @rewrite failed with {type(error).__name__}: {error}")
        raise failure_of(op, problem) from error
    return tensors


def forwarded(op: Operation) -> Sequence[Tensor] | None:
    """Only the rewrites that hand on an input, and so cannot round differently."""
    tensors = rewritten(op)
    return tensors if tensors and set(tensors).issubset(op.input_tensors) else None

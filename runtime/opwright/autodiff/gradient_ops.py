"""The ops that the backward pass creates itself: the core's, and those that definitions name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright.builder.dispatch import create_operation
from opwright.builder.scope import Scope
from opwright.builder.views import BaseInputs
from opwright.ir.call import OpType, Rule
from opwright.ir.layout import regroup
from opwright.ir.nodes import Operand
from opwright.registry.core_ops import ADD_N, ONES_LIKE, ZEROS_LIKE
from opwright.registry.op_set import op_set_of

__opwright_plumbing__ = True


def ones_like(scope: Scope, x: Operand[Any]) -> Operand[Any]:
    return create_operation(scope, ONES_LIKE, [x]).outputs[0]


def zeros_like(scope: Scope, x: Operand[Any]) -> Operand[Any]:
    return create_operation(scope, ZEROS_LIKE, [x]).outputs[0]


def add_n(scope: Scope, terms: Sequence[Operand[Any]]) -> Operand[Any]:
    return terms[0] if len(terms) == 1 else create_operation(scope, ADD_N, [terms]).outputs[0]


def gradient_rule(op_type: OpType) -> Rule | None:
    """The op's registered rule or, if its definition names a `gradient` op, one that calls that."""
    return op_type.find("gradient") or (_by_gradient_op if op_type.definition.gradient else None)


def _by_gradient_op(scope: Scope, inputs: BaseInputs, *grads: Any) -> dict[str, Any]:
    """Its inputs, attrs and outputs are all matched with this op's by name."""
    op = inputs.op
    other = op_set_of(op.op_type).op_type(op.definition.gradient or "")
    sources = op.definition.gradient_sources(
        regroup(op.call.layout, op.inputs), regroup(op.call.output_layout, op.outputs), grads
    )
    definition = other.definition
    shared = (attr.name for attr in definition.settable if op.attrs.get(attr.name) is not None)
    arguments = [sources[arg.name] for arg in definition.inputs]
    made = create_operation(scope, other, arguments, {name: op.attrs[name] for name in shared})
    results = regroup(made.call.output_layout, made.outputs)
    return {arg.name: result for arg, result in zip(definition.outputs, results, strict=True)}

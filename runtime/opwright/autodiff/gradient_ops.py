"""The gradient rule of every op whose definition names a `gradient` op."""

from __future__ import annotations

from typing import Any

from opwright.building.dispatch import create_operation
from opwright.building.scope import Scope
from opwright.building.tensor import regroup
from opwright.wrappers.views import BaseInputs

__opwright_plumbing__ = True


def by_gradient_op(scope: Scope, inputs: BaseInputs, *grads: Any) -> dict[str, Any]:
    """Call that op. Its inputs, attrs and outputs are all matched with this op's by name."""
    op, signature = inputs.op, inputs.op.signature
    other = op.op_type.op_set.op_type(signature.definition.gradient or "")
    sources = signature.definition.gradient_sources(
        regroup(signature.layout, op.inputs), regroup(signature.output_layout, op.outputs), grads
    )
    definition = other.definition
    shared = (attr.name for attr in definition.settable if op.attrs.get(attr.name) is not None)
    arguments = [sources[arg.name] for arg in definition.inputs]
    made = create_operation(scope, other, arguments, {name: op.attrs[name] for name in shared})
    results = regroup(made.signature.output_layout, made.outputs)
    return {arg.name: result for arg, result in zip(definition.outputs, results, strict=True)}

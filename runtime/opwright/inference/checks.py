"""Checks a call, in the same way for a graph, for eager mode, and for a session that has learnt
shapes which were unknown while the graph was built."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from opwright.errors import ArgumentError, DTypeError, KernelError, OpwrightError, ShapeError
from opwright.inference.attrs import value_of
from opwright.inference.contracts import Bindings, Claim
from opwright.inference.dtypes import infer_attrs, infer_outputs
from opwright.inference.results import apply_rule, bound
from opwright.inference.static import Static, is_complete
from opwright.inference.tracing import trace_expansion, traced_attr
from opwright.ir.call import Call, OpType
from opwright.ir.layout import SINGLE, Layout, flat_args, regroup, tensor_count
from opwright.ir.nodes import Function, Owner, Tensor
from opwright.registry.calling import names_keyword
from opwright.shapes import Shape, is_known, merge
from opwright.spec import MAX_RANK, UNSET, OpDef
from opwright.spec.contracts import parse_contract


def check_call(
    op_type: OpType, passed: Sequence[Any], layout: Layout, inputs: Sequence[Tensor], tracer: Owner
) -> Call[Function]:
    """`passed` has a value, or its absence, for each attr that the inputs do not determine."""
    definition, types = op_type.definition, [tensor.type for tensor in inputs]
    values = {a.name: value_of(a, v) for a, v in zip(definition.settable, passed, strict=True)}
    attrs = infer_attrs(definition, values, layout, [dtype for dtype, _ in types])
    output_layout, dtypes = infer_outputs(definition, attrs)
    # Rules and tracing need all of the call but its outputs' shapes, which they help to find.
    draft: Call = Call(op_type, attrs, layout, types, output_layout, [(t, None) for t in dtypes])
    shapes = _declared_shapes(draft)

    reads: dict[int, None] = {}
    statics = [Static(tensor, reads, position) for position, tensor in enumerate(inputs)]
    functions = []
    for attr in definition.attrs:
        if attr.kind == "func" and attrs[attr.name] is not None:
            attrs[attr.name] = traced_attr(draft, attr, statics, tracer)
            functions += [f for f in attr.elements(attrs[attr.name]) if isinstance(f, Function)]
    if rule := op_type.find("shape_rule"):
        shapes = list(map(merge, shapes, map(_as_shape, apply_rule(draft, rule, statics))))
    kernel = op_type.find("kernel")
    expansion = None if kernel else _expansion(draft, tracer)
    if expansion:
        shapes = list(map(merge, shapes, [y.shape for y in expansion.outputs]))
    rank = max([len(shape) for shape in (*(t[1] for t in types), *shapes) if shape], default=0)
    if rank > MAX_RANK:
        raise ShapeError(f"an input or output has {rank} axes, but the limit is {MAX_RANK}.")

    def takes(name: str) -> bool:
        return bool(kernel and name not in attrs and names_keyword(kernel, len(layout), name))

    has_checks = _checks_shapes(definition) or op_type.details("shape_rule")
    saw_all = all(is_known(t[1]) for t in types) and all(is_complete(inputs[k]) for k in reads)
    is_single = output_layout == (SINGLE,)
    return replace(
        draft,
        output_types=list(zip(dtypes, shapes, strict=True)),
        storage=np.dtype(dtypes[0]) if is_single else None,
        functions=functions,
        expansion=expansion,
        kernel=kernel and bound(draft, kernel),
        takes_context=takes("context"),
        takes_out=is_single and takes("out"),
        has_state=definition.stateful or bool(expansion and expansion.effects),
        is_pure=bool(kernel) and not (definition.stateful or functions or takes("context")),
        reads=tuple(reads),
        is_settled=saw_all or not has_checks,
    )


def _checks_shapes(definition: OpDef) -> bool:
    """Whether the definition could refuse an input once more is known of its shape."""
    axes = [axis for arg in definition.outputs for axis in parse_contract(arg.shape or "")]
    has_formulas = any(axis.formula and axis.formula.names for axis in axes)
    has_contracts = any(arg.shape is not None for arg in definition.inputs)
    return has_contracts or has_formulas or bool(definition.constraints)


def _declared_shapes(call: Call) -> list[Shape]:
    """The outputs' shapes by their contracts, if the inputs keep theirs and the constraints."""
    definition, shapes = call.op_type.definition, [shape for _, shape in call.input_types]
    labelled = zip(flat_args(definition.inputs, call.layout), shapes, strict=True)
    claims = [Claim(label, a.shape, shape) for (a, label), shape in labelled if a.shape is not None]
    groups = zip(definition.inputs, call.layout, regroup(call.layout, shapes), strict=True)
    inputs = {arg.name: UNSET if length is None else group for arg, length, group in groups}
    bindings = Bindings(claims, definition.expression_values(call.attrs), inputs)
    for constraint in definition.constraints:
        if constraint.holds(bindings.values, inputs) is False:
            error_class = _error_class(definition, constraint.expression.names)
            raise error_class(constraint.explain(bindings.values, inputs))
    return [
        None if arg.shape is None else bindings.shape(arg.shape, item)
        for arg, length in zip(definition.outputs, call.output_layout, strict=True)
        for item in range(tensor_count(length))
    ]


def _error_class(definition: OpDef, names: Sequence[str]) -> type[OpwrightError]:
    """The error for a failed constraint that reads these names."""
    attrs = definition.attr_by_name
    if not attrs.keys() >= set(names):
        return ShapeError
    return DTypeError if {attrs[name].type for name in names} == {"type"} else ArgumentError


def _expansion(call: Call, tracer: Owner) -> Function | None:
    """What an op with no kernel stands for. A lowering may refuse a call that the op allows."""
    if composite := call.op_type.find("composite"):
        return trace_expansion(call, composite, tracer)
    for to, lowering in call.op_type.op_set.rules("lowering", call.op_type.name).items():
        with suppress(ArgumentError, DTypeError, ShapeError):
            return trace_expansion(call, lowering, tracer, to)
    return None


def _as_shape(answer: Any) -> Shape:
    if answer is None:
        return None
    try:
        sizes = tuple([None if size is None else int(size) for size in answer])
    except TypeError:
        raise KernelError(f"its shape rule returned {answer!r}, which is not a shape.") from None
    if any(size is not None and size < 0 for size in sizes):
        raise ShapeError(f"the result would have shape {sizes}, but no size may be negative.")
    return sizes

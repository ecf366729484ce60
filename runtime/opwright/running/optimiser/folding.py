"""Computes ahead of the runs what does not depend on them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from opwright.building.operation import Operation
from opwright.building.tensor import Tensor
from opwright.checking.static import is_complete, known_value
from opwright.dtypes import Array, dtype_kind
from opwright.errors import OpwrightError
from opwright.running.context import State
from opwright.running.optimiser.rebuilding import Rebuild
from opwright.running.plan import Plan, Request
from opwright.running.quiet import quietly
from opwright.shapes import element_count

_SPARE_BYTES = 64 << 20
"""Folded values may take this much more memory than twice the constants that they come from."""


def static_value(op: Operation) -> Sequence[Tensor] | None:
    """Constants for outputs that shape inference knows already, such as a known shape's."""
    inputs, outputs = op.input_tensors, op.output_tensors
    # A value rule assumes valid inputs, so an op with checks still to make has to run.
    if not (inputs and outputs and op.signature.is_settled):
        return None
    # Short of constant inputs, only a tensor's shape can tell anything new.
    if any(tensor.value is None for tensor in inputs) and not (
        dtype_kind(outputs[0].type[0]) == "int" and op.op_type.find("value_rule")
    ):
        return None
    if not all(_can_keep(t) and is_complete(t) for t in outputs):
        return None
    constants = [Tensor(tensor.type, _frozen(known_value(tensor))) for tensor in outputs]
    for constant in constants:
        op.env.add_constant(op.env.scope, constant)
    return constants


def fold_constants(request: Request, state: State) -> Request:
    """Give a value to each constant tensor that the runs read. All that leads to it falls away.

    They are computed together, by one plan, so that no intermediate value is kept.
    """
    ops = request.operations()
    graph = ops[0].env if ops else None
    if not isinstance(graph, Rebuild):
        return request
    varying = (op for op in ops if graph.constant.isdisjoint(op.output_tensors))
    read = [*request.fetches, *(tensor for op in varying for tensor in op.input_tensors)]
    read += [tensor for op in request.targets for tensor in op.output_tensors]
    budget = _SPARE_BYTES + 2 * sum(
        op.output_tensors[0].value.nbytes for op in ops if op.is_constant
    )
    chosen = []
    for tensor in dict.fromkeys(read):
        if tensor in graph.constant and tensor.value is None and _can_keep(tensor):
            size = (element_count(tensor.type[1]) or 0) * np.dtype(tensor.type[0]).itemsize
            if size <= budget:
                budget -= size
                chosen.append(tensor)
    try:
        values = quietly().run(Plan(state, Request((), chosen)).run, ()) if chosen else []
    except OpwrightError:
        return request  # the run will fail in the same way, after all that comes before it
    for tensor, value in zip(chosen, values, strict=True):
        graph.settle(tensor, _frozen(value))
    done = set(chosen)
    targets = [op for op in request.targets if done.isdisjoint(op.output_tensors)]
    return request._replace(targets=targets)


def _can_keep(tensor: Tensor) -> bool:
    dtype, shape = tensor.type
    return element_count(shape) is not None and dtype_kind(dtype) != "opaque"


def _frozen(value: Array | None) -> Array:
    view = np.asarray(value).view()
    view.setflags(write=False)
    return view

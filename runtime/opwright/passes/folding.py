"""Constant folding: computes ahead of the runs what does not depend on them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from weakref import WeakValueDictionary

import numpy as np

from opwright.dtypes import Array, dtype_kind
from opwright.errors import OpwrightError
from opwright.inference.static import is_complete, known_value
from opwright.ir.nodes import Operation, Tensor
from opwright.ir.traversal import Request
from opwright.passes.rebuilding import Rebuild
from opwright.shapes import element_count

_SPARE_BYTES = 64 << 20


class FoldingBudget:
    """Bounds all of a session's folded values: `_SPARE_BYTES`, and twice its graph's constants."""

    def __init__(self) -> None:
        self._sources: WeakValueDictionary[int, Array] = WeakValueDictionary()
        self._folded: WeakValueDictionary[int, Array] = WeakValueDictionary()

    def allow_for(self, ops: Iterable[Operation]) -> None:
        """Count the constants among operations that the user wrote."""
        values = (tensor.value for op in ops for tensor in op.output_tensors)
        self._sources.update({id(value): value for value in values if value is not None})

    def spend(self, value: Array) -> None:
        """Count a folded value for as long as a plan holds it."""
        self._folded[id(value)] = value

    def remaining(self) -> int:
        sources, folded = (
            sum(getattr(ref(), "nbytes", 0) for ref in arrays.valuerefs())
            for arrays in (self._sources, self._folded)
        )
        return _SPARE_BYTES + 2 * sources - folded


def static_value(op: Operation) -> Sequence[Tensor] | None:
    """Constants for outputs that shape inference knows already, such as a known shape's."""
    inputs, outputs = op.input_tensors, op.output_tensors
    # A value rule assumes valid inputs, so an op with checks still to make has to run.
    if not (inputs and outputs and op.call.is_settled):
        return None
    # Short of constant inputs, only a tensor's shape can tell anything new.
    if any(tensor.value is None for tensor in inputs) and not (
        dtype_kind(outputs[0].type[0]) == "int" and op.op_type.find("value_rule")
    ):
        return None
    if not all(_can_keep(t) and is_complete(t) for t in outputs):
        return None
    assert isinstance(op.env, Rebuild)
    constants = [Tensor(tensor.type, _frozen(known_value(tensor))) for tensor in outputs]
    for constant in constants:
        op.env.add_constant(op.env.scope, constant)
    return constants


def fold_constants(graph: Rebuild, request: Request, budget: FoldingBudget) -> Request:
    """Give a value to each constant tensor that the runs read. All that leads to it falls away.

    They are computed together, by one plan, so that no intermediate value is kept.
    """
    varying = (op for op in request.operations() if graph.constant.isdisjoint(op.output_tensors))
    read = [*request.fetches, *(tensor for op in varying for tensor in op.input_tensors)]
    read += [tensor for op in request.targets for tensor in op.output_tensors]
    foldable = [t for t in dict.fromkeys(read) if t in graph.constant and t.value is None]
    chosen, remaining = [], budget.remaining() if foldable else 0
    for tensor in filter(_can_keep, foldable):
        size = (element_count(tensor.type[1]) or 0) * np.dtype(tensor.type[0]).itemsize
        if size <= remaining:
            remaining -= size
            chosen.append(tensor)
    try:
        values = graph.evaluate(Request((), chosen)) if chosen else []
    except OpwrightError:
        return request  # the run will fail in the same way, after all that comes before it
    for tensor, value in zip(chosen, map(_frozen, values), strict=True):
        budget.spend(value)
        graph.settle(tensor, value)
    done = set(chosen)
    targets = [op for op in request.targets if done.isdisjoint(op.output_tensors)]
    return request._replace(targets=targets)


def _can_keep(tensor: Tensor) -> bool:
    dtype, shape = tensor.type
    return element_count(shape) is not None and dtype_kind(dtype) != "opaque"


def _frozen(value: Array | None) -> Array:
    array = np.asarray(value)
    # A small view would keep all of a large intermediate alive.
    array = array.copy() if getattr(array.base, "nbytes", 0) > array.nbytes else array.view()
    array.setflags(write=False)
    return array

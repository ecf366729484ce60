"""Finds the operations that a result needs. Nothing here recurses over the depth of a graph."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from opwright.errors import OpwrightError, attributed
from opwright.ir.call import OpType
from opwright.ir.nodes import Function, Operand, Operation, Tensor


class Request(NamedTuple):
    """To compute `fetches` and run `targets`, given arrays for `feeds`."""

    feeds: Sequence[Tensor]
    fetches: Sequence[Tensor]
    targets: Sequence[Operation] = ()
    wanted: Sequence[Tensor] = ()
    """Outputs whose readers were optimised away. A call must still do the work behind them."""

    @staticmethod
    def of(
        feeds: Iterable[Operand[Any]], fetches: Iterable[Operand[Any]], targets: Iterable[Operation]
    ) -> Request:
        return Request([x._tensor for x in feeds], [y._tensor for y in fetches], list(targets))

    def operations(self) -> list[Operation]:
        """What must run, in order."""
        fed = set(self.feeds)
        pending = [*(tensor.op for tensor in self.fetches if tensor not in fed), *self.targets]
        needed: set[Operation] = set()
        while pending:
            op = pending.pop()
            if op not in needed:
                needed.add(op)
                pending += [tensor.op for tensor in op.input_tensors if tensor not in fed]
                pending += op.control_inputs
        # A placeholder that is fed has nothing left to do, even as a control input.
        for op in (tensor.op for tensor in fed):
            if not (op.input_tensors or len(op.output_tensors) > 1 or op.call.has_state):
                needed.discard(op)
        return sorted(needed, key=lambda op: op.position)


def operations_for(
    outputs: Iterable[Operand[Any]],
    fed: Iterable[Operand[Any]] = (),
    targets: Iterable[Operation] = (),
) -> list[Operation]:
    """What a run computes, in order, for `outputs` and `targets` when it has values for `fed`."""
    return Request.of(fed, outputs, targets).operations()


def function_operations(function: Function) -> list[Operation]:
    """What a call of `function` runs, in order."""
    return operations_for(function.outputs, function.inputs, function.effects)


def with_called(ops: Iterable[Operation], expansions: bool = False) -> list[Operation]:
    """`ops`, and then those of each function that they call, once; also of those they expand to."""
    found, seen = list(ops), set()
    for op in found:
        for function in (*op.call.functions, op.call.expansion if expansions else None):
            if function and function not in seen:
                seen.add(function)
                found += function_operations(function)
    return found


def without_kernels(ops: Sequence[Operation]) -> list[Operation]:
    """For each op that cannot run, its first use in `ops` or in what they call or expand to."""
    first: dict[OpType, Operation] = {}
    for op in with_called(ops, expansions=True):
        first.setdefault(op.call.op_type, op)
    return [
        op
        for op_type, op in first.items()
        if not (op_type.find("kernel") or op_type.find("composite") or op_type.details("lowering"))
    ]


def failure_of(op: Operation, error: Exception) -> OpwrightError:
    """`error`, with the operation that it came from and the line that created that."""
    origin = f"\n  It was created at {op.created_at}."
    return attributed(error, f"{op.type} {op.name!r}", "" if origin in str(error) else origin)

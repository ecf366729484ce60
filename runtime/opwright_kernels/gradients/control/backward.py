"""The body of a function's gradient, in which the rules can use the function's own operands."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from opwright import DType, Function, GradientError, Operand, Operation, Resource, Scope, is_zero
from opwright.extend import (
    CONST,
    Environment,
    backpropagate,
    copy_operation,
    environment_of,
    function_in,
    function_operations,
    zeros_like,
)
from opwright_flow.body import Body, Operands, stateful_operations
from opwright_ops.state import ReadVariableOp

# Running one of these again gives the same result, as long as nothing writes in between.
_OBSERVERS = frozenset(
    [
        "Assert",
        "HashTableV2",
        "LookupTableFindV2",
        "LookupTableSizeV2",
        "ReadVariableOp",
        "ResourceGather",
        "ResourceGatherNd",
        "VarHandleOp",
        "VarIsInitializedOp",
        "VariableShape",
    ]
    # Each element of a tensor array is written once, and before it is read.
    + [f"TensorArray{verb}V3" for verb in ("Concat", "Gather", "Read", "Scatter", "Write")]
    # A loaded loop pushes for its file's own gradient, which has popped before ours begins.
    + ["StackPushV2"]
)
_ASSIGNMENTS = ("AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp")

Supplier = Callable[[], Operand[Any]]


class Backward(Body):
    """Asked for an operand of `forward`, it calls that operand's supplier, or computes it again."""

    def __init__(self, outer: Environment, forward: Function) -> None:
        super().__init__(outer, f"{forward.name}_gradient")
        self.forward = forward
        self.suppliers: dict[Operand[Any], Supplier] = {}
        self._ops = function_operations(forward)
        self._theirs = {*forward.inputs, *(y for op in self._ops for y in op.outputs)}
        self._ours: dict[Operand[Any], Operand[Any]] = {}

    def supply_from_outside(self, theirs: Operand[Any], outside: Operand[Any]) -> None:
        """Let the value of `theirs` come from an operand beside the forward op."""

        def supplier() -> Operand[Any]:
            if theirs.shape == outside.shape:
                return self.adopt(outside)
            return self.capture_as(outside, theirs)

        self.supply(theirs, supplier)

    def supply(self, theirs: Operand[Any], supplier: Supplier) -> None:
        # A constant is better made again, for shape rules to see.
        if theirs.op.op_type is not CONST:
            self.suppliers.setdefault(theirs, supplier)

    def capture_as(self, outside: Operand[Any], model: Operand[Any]) -> Operand[Any]:
        """`outside`, which is known to have the shape of `model` whenever this body runs."""
        if model.dtype is Resource:
            return self.adopt(outside)  # a handle's gradient is like its variable, not like it
        assert self.outer is not None
        outside = self.outer.adopt(outside)
        if outside not in self.captures:
            self.captures[outside] = self.parameter(model.dtype, model.shape, name="captured")
        return self.captures[outside]

    def adopt(self, operand: Operand[Any]) -> Operand[Any]:
        if operand not in self._theirs:
            return super().adopt(operand)
        pending = [operand]
        while pending:
            theirs = pending[-1]
            if theirs in self._ours:
                pending.pop()
            elif theirs in self.suppliers:
                self._ours[theirs] = self.suppliers[theirs]()
            elif missing := [x for x in theirs.op.inputs if x not in self._ours]:
                pending += missing
            else:
                self._repeat(theirs.op)
        return self._ours[operand]

    def _repeat(self, op: Operation) -> None:
        if op.call.has_state and op.type != "VarHandleOp":
            require_repeatable(self._obstacle(op))
        copy = copy_operation(self.scope, op, [self._ours[x] for x in op.inputs])
        for theirs, ours in zip(op.outputs, copy.outputs, strict=True):
            self._ours.setdefault(theirs, ours)

    def _obstacle(self, op: Operation) -> Operation | None:
        """What may make `op` give another result. Handles may be aliases, but not across dtypes."""
        own = {op, *_all_stateful(op.call.functions)}
        read = {each.attrs.get("dtype") for each in own}
        for acting in self._acting_operations:
            if acting in own or acting.type not in _ASSIGNMENTS or acting.attrs["dtype"] in read:
                return acting
        return None

    @cached_property
    def _acting_operations(self) -> list[Operation]:
        return list(acting_operations([self.forward]))

    def differentiate(self, seeds: Mapping[int, Operand[Any]], wanted: Sequence[int]) -> list[Any]:
        """The gradients for some inputs of `forward`, given those of some outputs, by position."""
        ys = [self.forward.outputs[position] for position in seeds]
        xs = [self.forward.inputs[position] for position in wanted]
        found = backpropagate(self.scope, self._ops, ys, xs, list(seeds.values()))
        self.effects = []  # what was repeated for nothing need not run
        return [None if grad is None else self.adopt(grad) for grad in found]


def _all_stateful(functions: Sequence[Function]) -> Iterator[Operation]:
    """The ops with state in `functions`, with those that each call runs in its place."""
    for op in stateful_operations(functions):
        yield from _all_stateful(op.call.functions) if op.call.functions else [op]


def acting_operations(functions: Sequence[Function]) -> Iterator[Operation]:
    """The ops that write or draw random numbers, in `functions` or in those that they call."""
    return (op for op in _all_stateful(functions) if op.type not in _OBSERVERS)


def require_repeatable(acting: Operation | None) -> None:
    if acting is not None:
        raise GradientError(
            f"its function would have to run again, but {acting.type} {acting.name!r} changes "
            "state.\n  Build the op with opwright_flow, which keeps what the gradient needs."
        )


def callee(op: Operation, function: Function | str) -> Function:
    return function_in(environment_of(op.env).functions, function)


def given_gradients(grads: Sequence[Operand[Any] | None]) -> dict[int, Operand[Any]]:
    return {k: grad for k, grad in enumerate(grads) if grad is not None and not is_zero(grad)}


def zero_gradient(scope: Scope, x: Operand[Any], dtype: DType) -> Operand[Any]:
    """Zeros like `x` or, if that is a handle, like its variable, which is of `dtype`."""
    return zeros_like(scope, ReadVariableOp.create(scope, x, dtype) if x.dtype is Resource else x)


def spread(count: int, positions: Sequence[int], grads: Operands) -> list[Operand[Any] | None]:
    """`count` gradients, of which those at `positions` are the first of `grads`."""
    by_position = dict(zip(positions, grads, strict=False))
    return [by_position.get(position) for position in range(count)]

"""The body of a function's gradient, in which the rules can use the function's own operands."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from opwright import DType, Function, GradientError, Operand, Operation, Resource, Scope, is_zero
from opwright.autodiff.backward import backpropagate
from opwright.building.environment import Environment
from opwright.building.tensor import Tensor
from opwright.building.tracing import copy_operation
from opwright.opsets.core_ops import zeros_like
from opwright.running.context import function_in
from opwright.running.plan import function_operations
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
        self.suppliers: dict[Tensor, Supplier] = {}
        self._ops = function_operations(forward)
        self._theirs = {y for op in self._ops for y in op.output_tensors}
        self._theirs.update(x._tensor for x in forward.inputs)
        self._ours: dict[Tensor, Tensor] = {}

    def supply_from_outside(self, theirs: Operand[Any], outside: Operand[Any]) -> None:
        """Let the value of `theirs` come from an operand beside the forward op."""

        def supplier() -> Operand[Any]:
            if theirs.shape == outside.shape:
                return self.capture(outside)
            return self.capture_as(outside, theirs)

        if theirs._tensor.value is None:  # a constant is better made again, for shape rules to see
            self.suppliers.setdefault(theirs._tensor, supplier)

    def capture_as(self, outside: Operand[Any], model: Operand[Any]) -> Operand[Any]:
        """`outside`, which is known to have the shape of `model` whenever this body runs."""
        if model.dtype is Resource:
            return self.capture(outside)  # a handle's gradient is like its variable, not like it
        assert self.outer is not None
        outside = self.outer.output_for(self.outer.adopt(outside))
        if outside not in self.captures:
            inside: Operand[Any] = self.scope.placeholder(model.dtype, model.shape, name="captured")
            self.captures[outside] = inside
            self._adopted[outside._tensor] = inside._tensor
        return self.captures[outside]

    def adopt(self, operand: Operand[Any]) -> Tensor:
        if operand._tensor not in self._theirs:
            return super().adopt(operand)
        pending = [operand._tensor]
        while pending:
            tensor = pending[-1]
            if tensor in self._ours:
                pending.pop()
            elif tensor in self.suppliers:
                self._ours[tensor] = self.suppliers[tensor]()._tensor
            elif missing := [x for x in tensor.op.input_tensors if x not in self._ours]:
                pending += missing
            else:
                self._repeat(tensor.op)
        return self._ours[operand._tensor]

    def _repeat(self, op: Operation) -> None:
        if op.signature.has_state and op.type != "VarHandleOp":
            require_repeatable(self._obstacle(op))
        inputs = [self.output_for(self._ours[x]) for x in op.input_tensors]
        copy = copy_operation(self.scope, op, inputs)
        for theirs, ours in zip(op.output_tensors, copy.output_tensors, strict=True):
            self._ours.setdefault(theirs, ours)

    def _obstacle(self, op: Operation) -> Operation | None:
        """What may make `op` give another result. Handles may be aliases, but not across dtypes."""
        own = {op, *_all_stateful(op.signature.functions)}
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
        return [None if grad is None else self.capture(grad) for grad in found]


def _all_stateful(functions: Sequence[Function]) -> Iterator[Operation]:
    """The ops with state in `functions`, with those that each call runs in its place."""
    for op in stateful_operations(functions):
        yield from _all_stateful(op.signature.functions) if op.signature.functions else [op]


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
    return function_in(getattr(op.env, "functions", {}), function)


def given_gradients(grads: Sequence[Operand[Any] | None]) -> dict[int, Operand[Any]]:
    return {k: grad for k, grad in enumerate(grads) if grad is not None and not is_zero(grad)}


def zero_gradient(scope: Scope, x: Operand[Any], dtype: DType) -> Operand[Any]:
    """Zeros like `x` or, if that is a handle, like its variable, which is of `dtype`."""
    return zeros_like(scope, ReadVariableOp.create(scope, x, dtype) if x.dtype is Resource else x)


def spread(count: int, positions: Sequence[int], grads: Operands) -> list[Operand[Any] | None]:
    """`count` gradients, of which those at `positions` are the first of `grads`."""
    by_position = dict(zip(positions, grads, strict=False))
    return [by_position.get(position) for position in range(count)]

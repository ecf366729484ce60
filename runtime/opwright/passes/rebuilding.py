"""Copies operations into a new graph, and lets passes replace each as it arrives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from opwright.builder.graph import Graph
from opwright.builder.scope import Scope, environment_of
from opwright.dtypes import Array, Resource
from opwright.errors import OpwrightError
from opwright.inference.cache import rechecked
from opwright.inference.static import Static, known_value
from opwright.ir.call import Call
from opwright.ir.nodes import Operand, Operation, Tensor, Tensors
from opwright.ir.references import reference_outputs
from opwright.ir.traversal import Request, with_called
from opwright.registry.core_ops import PLACEHOLDER
from opwright.shapes import Shape

Evaluator: TypeAlias = Callable[[Request], list[Array]]
"""Runs a request that has no feeds."""
Pass: TypeAlias = Callable[[Operation], Sequence[Tensor] | None]
"""Gives tensors to stand for a pure operation's outputs, or `None` to leave it."""

_MAX_DEPTH = 8
"""How often the result of a pass is offered to the passes again. Rewrites could loop forever."""


class Rebuild(Graph):
    """The new graph. It needs no control edges, as a plan keeps to the order of creation."""

    def __init__(self, passes: Sequence[Pass], evaluate: Evaluator) -> None:
        super().__init__()
        self._passes, self.evaluate = passes, evaluate
        self._references: set[Tensor] = set()
        self.origin: Operation
        """The operation that is being copied."""
        self._created: list[Operation] = []
        self.has_new_ops = False
        """Whether a pass has built anything but constants."""
        self.pure: set[Operation] = set()
        self.constant: set[Tensor] = set()
        """The tensors that depend on no feed and no state."""
        self.uses: Counter[Tensor] = Counter()
        """About how many readers each tensor has. It only guides what is worth doing."""

    def _append(
        self, scope: Scope, call: Call, inputs: Tensors, outputs: Tensors, name: str | None
    ) -> Operation:
        # State is keyed by name, and errors should point at what the user wrote.
        op = Operation(scope, self.origin.name, call, inputs, outputs)
        op.join(next(self._positions), self.origin.site)
        if not inputs:
            self.constant.update(tensor for tensor in outputs if tensor.value is not None)
        self._created.append(op)
        return op

    def copy(self, request: Request, shapes: Sequence[Shape]) -> Request:
        """The request in this graph, for feeds of these shapes."""
        copies = {
            old: self._placeholder(old, shape)
            for old, shape in zip(request.feeds, shapes, strict=True)
        }
        ops = request.operations()
        awaited = {*request.targets, *(control for op in ops for control in op.control_inputs)}
        uses = _count_uses(ops, [*request.fetches, *request.wanted])
        targets, read = [], []
        for op in ops:
            self.origin, self.operators = op, environment_of(op.env).operators
            new, outputs = self._copy(op, copies, uses, 0)
            if new not in self.pure:
                targets.append(new)
                pairs = zip(op.output_tensors, outputs, strict=True)
                read += [tensor for old, tensor in pairs if uses[old] and op.call.functions]
            elif op in awaited:  # it is run for the error that it may raise
                is_check = op.input_tensors and not outputs
                targets += [new] if is_check else [tensor.op for tensor in outputs]
        feeds = [copies[tensor] for tensor in request.feeds]
        return Request(feeds, [copies[tensor] for tensor in request.fetches], targets, read)

    def settle(self, tensor: Tensor, value: Array) -> None:
        """Make `tensor` the output of a new `Const`, ahead of all that reads it."""
        self.origin, tensor.value = tensor.op, value
        self.add_constant(self.scope, tensor).position = -1

    def _placeholder(self, old: Tensor, shape: Shape) -> Tensor:
        self.origin = old.op
        new: Tensor = self.scope.placeholder(old.type[0], shape)._tensor
        if old.type[0] is Resource and old.op.op_type is PLACEHOLDER:
            new.known = known_value(old)  # what the handle is declared to hold
        return new

    def _copy(
        self, op: Operation, copies: dict[Tensor, Tensor], uses: Counter[Tensor], depth: int
    ) -> tuple[Operation, Sequence[Tensor]]:
        """The plain copy of `op`, and the best tensors for its outputs."""
        inputs = [copies.get(tensor, tensor) for tensor in op.input_tensors]
        if not inputs:
            call, made = op.call, [Tensor(t.type, t.value) for t in op.output_tensors]
        else:
            call = rechecked(op.call, inputs, self)
            made = list(map(Tensor, call.output_types))
        new = self._append(self.scope, call, inputs, made, None)
        self._references.update(reference_outputs(new))
        outputs: Sequence[Tensor] = made
        # What a reference holds depends on when it is read.
        if _is_pure(call) and self._references.isdisjoint([*inputs, *made]):
            self.pure.add(new)
            if self.constant.issuperset(inputs):
                self.constant.update(made)
            if depth < _MAX_DEPTH:
                outputs = self._improve(new, depth)
        elif (
            call.functions
            and not any(each.call.has_state for each in with_called([new]))
            and depth < _MAX_DEPTH
        ):
            # It is never folded, as a loop may not end, but a rewrite may see through it.
            outputs = self._improve(new, depth) if self._references.isdisjoint(inputs) else made
            if outputs is not made:
                self.pure.add(new)
        passed_on = () if outputs is made else set(inputs)
        for old, tensor in zip(op.output_tensors, outputs, strict=True):
            copies.setdefault(old, tensor)
            self.uses[tensor] += uses[old] - (tensor in passed_on)
        return new, outputs

    def _improve(self, op: Operation, depth: int) -> Sequence[Tensor]:
        for improve in self._passes:
            created = self._created = []
            outputs = improve(op)
            if outputs is not None:
                self._created = []
                self.has_new_ops |= any(each.input_tensors for each in created)
                copies: dict[Tensor, Tensor] = {}
                uses = _count_uses(created, ())
                for each in created:
                    self._copy(each, copies, uses, depth + 1)
                return [copies.get(tensor, tensor) for tensor in outputs]
        return op.output_tensors


def _is_pure(call: Call) -> bool:
    return call.is_pure if call.expansion is None else not call.has_state


def _count_uses(ops: Sequence[Operation], fetches: Sequence[Tensor]) -> Counter[Tensor]:
    return Counter([*fetches, *(tensor for op in ops for tensor in op.input_tensors)])


def is_constant(operand: Operand[Any]) -> bool:
    """In a rewrite: whether the operand, and all that is computed from it alone, will be folded."""
    graph = operand._tensor.graph
    return isinstance(graph, Rebuild) and operand._tensor in graph.constant


def constant_value(operand: Operand[Any]) -> Array | None:
    """The value, if it is known before the graph runs. In a rewrite, that of any constant is."""
    tensor = operand._tensor
    if tensor.value is None and isinstance(tensor.graph, Rebuild) and is_constant(operand):
        try:
            return tensor.graph.evaluate(Request((), [tensor]))[0]
        except OpwrightError:
            return None  # the run will report it
    return Static(tensor).value


def sole_producer(operand: Operand[Any]) -> Operation | None:
    """In a rewrite: the pure operation behind the operand, if nothing else reads the operand."""
    tensor = operand._tensor
    graph = tensor.graph
    is_spare = isinstance(graph, Rebuild) and tensor.op in graph.pure and graph.uses[tensor] <= 1
    return tensor.op if is_spare else None

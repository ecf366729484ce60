"""Copies operations into a new graph, and lets passes replace each as it arrives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeAlias

from opwright.building.graph import Graph
from opwright.building.operand import Operand
from opwright.building.operation import Operation
from opwright.building.scope import Scope
from opwright.building.tensor import Tensor
from opwright.checking.signature import Signature
from opwright.checking.static import known_value
from opwright.dtypes import Array, Resource
from opwright.opsets.core_ops import PLACEHOLDER
from opwright.running.plan import Request
from opwright.running.references import reference_outputs
from opwright.shapes import Shape

Pass: TypeAlias = Callable[[Operation], Sequence[Tensor] | None]
"""Gives tensors to stand for a pure operation's outputs, or `None` to leave it."""

_MAX_DEPTH = 8
"""How often the result of a pass is offered to the passes again. Rewrites could loop forever."""


class Rebuild(Graph):
    """The new graph. It needs no control edges, as a plan keeps to the order of creation."""

    def __init__(self, passes: Sequence[Pass]) -> None:
        super().__init__()
        self._passes = passes
        self._positions = count()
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
        self,
        scope: Scope,
        signature: Signature,
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor],
        name: str | None,
    ) -> Operation:
        # State is keyed by name, and errors should point at what the user wrote.
        op = Operation(scope, self.origin.name, signature, inputs, outputs)
        op.position, op._site = next(self._positions), self.origin._site
        for tensor in outputs:
            tensor.join(self, op)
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
            self.origin, self.operators = op, op.env.operators
            new, outputs = self._copy(op, copies, uses, 0)
            if new not in self.pure:
                targets.append(new)
                pairs = zip(op.output_tensors, outputs, strict=True)
                read += [tensor for old, tensor in pairs if uses[old]] * bool(
                    op.signature.functions
                )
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
        settings = PLACEHOLDER.settings.named({"dtype": old.type[0], "shape": shape})
        new = self.add(self.scope, settings.signature((), ()), (), None).output_tensors[0]
        if old.type[0] is Resource and old.op.op_type is PLACEHOLDER:
            new.known = known_value(old)  # what the handle is declared to hold
        return new

    def _copy(
        self, op: Operation, copies: dict[Tensor, Tensor], uses: Counter[Tensor], depth: int
    ) -> tuple[Operation, Sequence[Tensor]]:
        """The plain copy of `op`, and the best tensors for its outputs."""
        inputs = [copies.get(tensor, tensor) for tensor in op.input_tensors]
        signature = op.signature
        if not inputs:
            made = [Tensor(tensor.type, tensor.value) for tensor in op.output_tensors]
        else:
            signature = signature.settings.signature(signature.layout, inputs)
            made = list(map(Tensor, signature.output_types))
        new = self._append(self.scope, signature, inputs, made, None)
        self._references.update(reference_outputs(new))
        outputs: Sequence[Tensor] = made
        # What a reference holds depends on when it is read.
        if _is_pure(signature) and self._references.isdisjoint([*inputs, *made]):
            self.pure.add(new)
            if self.constant.issuperset(inputs):
                self.constant.update(made)
            if depth < _MAX_DEPTH:
                outputs = self._improve(new, depth)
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


def _is_pure(signature: Signature) -> bool:
    return signature.is_pure if signature.expansion is None else not signature.has_state


def _count_uses(ops: Sequence[Operation], fetches: Sequence[Tensor]) -> Counter[Tensor]:
    return Counter([*fetches, *(tensor for op in ops for tensor in op.input_tensors)])


def is_constant(operand: Operand[Any]) -> bool:
    """In a rewrite: whether the operand, and all that is computed from it alone, will be folded."""
    graph = operand._tensor.graph
    return isinstance(graph, Rebuild) and operand._tensor in graph.constant


def sole_producer(operand: Operand[Any]) -> Operation | None:
    """In a rewrite: the pure operation behind the operand, if nothing else reads the operand."""
    tensor = operand._tensor
    graph = tensor.graph
    is_spare = isinstance(graph, Rebuild) and tensor.op in graph.pure and graph.uses[tensor] <= 1
    return tensor.op if is_spare else None

"""Functions: graphs that ops can hold as attrs, and that their kernels can call."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opwright.building.graph import Graph
    from opwright.building.operand import Operand
    from opwright.building.operation import Operation


class Function:
    """The part of `graph` that computes `outputs` from the placeholders `inputs`.

    `effects` are operations that run on every call, though no output needs them.
    """

    def __init__(
        self,
        name: str,
        graph: Graph,
        inputs: Sequence[Operand[Any]],
        outputs: Sequence[Operand[Any]],
        effects: Sequence[Operation] = (),
    ) -> None:
        self.name = name
        self.graph = graph
        self.inputs = tuple(inputs)
        self.outputs = tuple(outputs)
        self.effects = tuple(effects)
        self.variants: dict[Hashable, Function] = {}
        """For kernels: functions derived from this one, which live as long as it does."""
        self.last_plan: tuple[object, Callable[..., Any]] | None = None

    def with_outputs(self, outputs: Sequence[Operand[Any]]) -> Function:
        """The same function, giving other operands of its graph. It shares the name and state."""
        return Function(self.name, self.graph, self.inputs, outputs, self.effects)

    def __repr__(self) -> str:
        return f"<Function {self.name!r}: {len(self.inputs)} in, {len(self.outputs)} out>"

"""Gradients in eager mode."""

from __future__ import annotations

from typing import Any, Self, overload

from opwright.autodiff.backward import Operands, Seeds, Sources, backpropagate, operand_list
from opwright.builder.copying import inline
from opwright.builder.eager import RECORDINGS
from opwright.builder.graph import FunctionGraph
from opwright.builder.scope import environment_of
from opwright.errors import GradientError
from opwright.ir.nodes import Operand, Operation
from opwright.ir.operand_types import T


class Tape:
    """Records the eager ops that its thread runs inside a `with` block, to differentiate them.

    `gradients` may be called any number of times. Called inside another tape's block, its own
    work is recorded there, which gives gradients of gradients.
    """

    def __init__(self) -> None:
        self._ops: list[Operation] | None = None

    def __enter__(self) -> Self:
        if any(recording is self._ops for recording in RECORDINGS.get()):
            raise GradientError("this tape is recording already.")
        if self._ops is None:
            self._ops = []
        RECORDINGS.set((*RECORDINGS.get(), self._ops))
        return self

    def __exit__(self, *exception: object) -> None:
        RECORDINGS.set(tuple(ops for ops in RECORDINGS.get() if ops is not self._ops))

    @overload
    def gradients(
        self, ys: Operands, xs: Sources[T], *, seeds: Seeds = None
    ) -> list[Operand[T]]: ...
    @overload
    def gradients(
        self, ys: Operands, xs: Sources[Any], *, seeds: Seeds = None
    ) -> list[Operand[Any]]: ...
    def gradients(self, ys: Operands, xs: Any, *, seeds: Seeds = None) -> list[Any]:
        """The gradient of the sum of `ys` for each of `xs`, as `opwright.gradients` defines it."""
        if self._ops is None:
            raise GradientError("this tape has recorded nothing; use `with Tape() as tape:`.")
        outputs, sources = operand_list(ys, "ys"), operand_list(xs, "xs")
        envs = [environment_of(operand.op.env) for operand in (*outputs, *sources)]
        if any(env.graph is not None for env in envs):
            raise GradientError("a Tape works on eager operands. In a graph, use gradients().")
        if not outputs:
            return [None] * len(sources)
        # The rules build a graph, so that only what the answer needs is then computed.
        sketch = FunctionGraph(envs[0], ordered=False)
        found = backpropagate(sketch.scope, list(self._ops), outputs, sources, seeds)
        results = inline(envs[0].scope, sketch, found, {})
        # A graph has cycles and so is freed late, but the values that it captured need not be.
        for inside in sketch.captures.values():
            del inside._tensor.source
            inside._tensor.known = None
        sketch.captures.clear()
        return results

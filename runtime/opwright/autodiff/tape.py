"""Gradients in eager mode."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from opwright.autodiff.backward import Source, backpropagate, operand_list
from opwright.building.eager import RECORDINGS, Eager
from opwright.building.operand import Operand
from opwright.building.operation import Operation
from opwright.building.tracing import FunctionGraph
from opwright.errors import GradientError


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

    def gradients(
        self,
        ys: Operand[Any] | Sequence[Operand[Any]],
        xs: Source | Iterable[Source],
        *,
        seeds: Sequence[Any] | None = None,
    ) -> list[Operand[Any] | Any]:
        """The gradient of the sum of `ys` for each of `xs`, as `opwright.gradients` defines it."""
        if self._ops is None:
            raise GradientError("this tape has recorded nothing; use `with Tape() as tape:`.")
        outputs, sources = operand_list(ys, "ys"), operand_list(xs, "xs")
        envs = [operand.op.env for operand in (*outputs, *sources)]
        if not all(isinstance(env, Eager) for env in envs):
            raise GradientError("a Tape works on eager operands. In a graph, use gradients().")
        if not outputs:
            return [None] * len(sources)
        # The rules build a graph, so that only what the answer needs is then computed.
        sketch = FunctionGraph(envs[0])
        found = backpropagate(sketch.scope, list(self._ops), outputs, sources, seeds)
        results = sketch.inline(envs[0].scope, found, {})
        sketch.release()
        return results

"""Runs a SavedModel's init op, and refuses the runs that rest on a part that could not run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from opwright import Engine, Graph, MissingKernelError, Operation, Output, Session
from opwright.extend import Executor, Runner, operations_for, with_called, without_kernels
from opwright.formats import opaque_node


class InitGuard:
    """An engine, for one session, that keeps runs from the state that the init op left unset."""

    _executor: Executor

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._unset: dict[str, tuple[Operation, str]] = {}
        """By the name of a variable or table: the part that was to set it, and why it did not."""

    def open(self, graph: Graph) -> Executor:
        self._executor = self._engine.open(graph)
        return self

    def close(self) -> None:
        self._executor.close()

    def prepare(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> Runner:
        for name in _state_names(operations_for(fetches, feeds, targets)) if self._unset else ():
            if name in self._unset:
                raise MissingKernelError(
                    f"{name!r} is set by a part of the model's init op that cannot run:\n"
                    + self._unset[name][1]
                )
        return self._executor.prepare(feeds, fetches, targets)

    def lacking(self, ops: Iterable[Operation]) -> list[Operation]:
        """The operations without kernels that the init op needs for the state that `ops` use."""
        parts = {self._unset[name][0] for name in _state_names(ops) if name in self._unset}
        return without_kernels(operations_for((), (), parts))

    def initialize(self, session: Session, init: Operation, assets: Mapping[str, bytes]) -> None:
        """Run, together and once, the parts of `init` that can run."""
        feeds = list(map(session.graph.output, assets))
        parts = [init]
        if not self._can_run(init, feeds, note=False):
            parts, count = _parts(init), None
            # A part that is left out may be what another one reads from.
            while count != len(parts):
                count, parts = len(parts), [part for part in parts if self._can_run(part, feeds)]
        try:
            session.run(parts, assets)
        except MissingKernelError as error:
            for part in parts:
                self._note(part, feeds, error)

    def _can_run(self, part: Operation, feeds: Sequence[Output[Any]], note: bool = True) -> bool:
        try:
            self.prepare(feeds, (), [part])
        except MissingKernelError as error:
            if note:
                self._note(part, feeds, error)
            return False
        return True

    def _note(self, part: Operation, feeds: Sequence[Output[Any]], error: Exception) -> None:
        ops = with_called(operations_for((), feeds, [part]))
        # What the part only reads keeps the value that it has from the checkpoint.
        touched = {x.op for op in ops if op.type != "ReadVariableOp" for x in op.inputs}
        for name in _state_names(op for op in ops if op in touched and not op.inputs):
            self._unset.setdefault(name, (part, str(error)))


def _parts(init: Operation) -> list[Operation]:
    """The operations that `init` groups."""
    found, seen = [init], {init}
    for op in found:
        if op.type == "NoOp":
            found += [part for part in op.control_inputs if part not in seen]
            seen.update(op.control_inputs)
    return [op for op in found if op.type != "NoOp"]


def _state_names(ops: Iterable[Operation]) -> Iterator[str]:
    """The variables and tables that `ops` open. Several operations may open the same one."""
    for op in with_called(ops):
        if op.call.has_state and op.outputs and not op.inputs:
            yield str((opaque_node(op) or op).attrs.get("shared_name") or op.name)

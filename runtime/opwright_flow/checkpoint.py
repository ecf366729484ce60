"""Saving and restoring the values of variables."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from opwright import ArgumentError, DTypeError, Session
from opwright.extend import environment_of

from opwright_flow import checkpoint_file
from opwright_flow.arguments import list_of
from opwright_flow.variable import Variable

__opwright_plumbing__ = True


class Checkpoint:
    """Some variables, each stored under its name or, in a mapping, under its key.

    Variables of a graph need the `session` that holds their values; eager ones need none.
    """

    def __init__(self, variables: Iterable[Variable[Any]] | Mapping[str, Variable[Any]]) -> None:
        given = list(variables.values()) if isinstance(variables, Mapping) else variables
        listed = list_of("Checkpoint", Variable, given)
        for variable in listed:
            if not checkpoint_file.can_store(variable.dtype):
                raise DTypeError(f"Checkpoint: {variable!r} is not a variable of numbers or text.")
        is_keyed = isinstance(variables, Mapping)
        names = list(map(str, variables)) if is_keyed else [each.name for each in listed]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ArgumentError(
                f"Checkpoint: several variables are called {repeated[0]!r}.\n"
                "  Name them, or pass a dict from key to variable."
            )
        graphs = {variable.handle.op.env.graph for variable in listed}
        if len(graphs) > 1:
            raise ArgumentError("Checkpoint: the variables must be all eager, or of one graph.")
        self._variables = dict(zip(names, listed, strict=True))
        self._graph = next(iter(graphs), None)
        if self._graph is not None:
            # Built once, so that saving often does not grow the graph.
            scope = environment_of(self._graph).scope.with_sub_scope("checkpoint")
            self._reads = [variable.read(scope) for variable in listed]
            self._feeds = [scope.placeholder(variable.dtype, variable.shape) for variable in listed]
            self._writes = [v.assign(x, scope) for v, x in zip(listed, self._feeds, strict=True)]

    def save(self, path: str | os.PathLike[str], session: Session | None = None) -> None:
        """Write the values to one file. If that fails, an older file at `path` stays whole."""
        variables = self._variables
        if session := self._needed(session):
            values = session.run(self._reads)
        else:
            values = [np.asarray(variable.read()) for variable in variables.values()]
        pairs = zip(variables.items(), values, strict=True)
        checkpoint_file.write(Path(path), {name: (v.dtype, value) for (name, v), value in pairs})

    def restore(self, path: str | os.PathLike[str], session: Session | None = None) -> None:
        """Set every variable from the file or, on any error, none. Other entries are ignored."""
        session = self._needed(session)
        wanted = {name: (each.dtype, each.shape) for name, each in self._variables.items()}
        values = checkpoint_file.read(Path(path), wanted)
        if session:
            session.run(self._writes, dict(zip(self._feeds, values.values(), strict=True)))
        else:
            for name, value in values.items():
                self._variables[name].assign(value)

    def _needed(self, session: Session | None) -> Session | None:
        if self._graph is None:
            return None
        if not isinstance(session, Session) or session.graph is not self._graph:
            raise ArgumentError(
                "Checkpoint: the variables are part of a graph, so pass a session of that graph."
            )
        return session

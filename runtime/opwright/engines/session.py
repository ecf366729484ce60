"""Sessions: they check feeds, have an engine run the graph, and hand out the results."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from sys import getrefcount
from typing import Any, Self, TypeVar, overload

from numpy import generic, ndarray
from numpy.typing import NDArray

from opwright.builder.graph import Graph
from opwright.builder.wrappers import NoOutput
from opwright.dtypes import Array
from opwright.engines.numpy_engine import NumPyEngine
from opwright.engines.profiling import RECORDING, Profile
from opwright.engines.protocol import Engine, Runner
from opwright.errors import ArgumentError, DTypeError, OpwrightError, ShapeError, attributed
from opwright.inference.literals import to_array
from opwright.ir.layout import regroup
from opwright.ir.nodes import OpBacked, Operand, Operation, Output, Tensor
from opwright.locks import process_lock
from opwright.shapes import compatible
from opwright.spec import UNSET

A = TypeVar("A", bound=generic)
B = TypeVar("B", bound=generic)
C = TypeVar("C", bound=generic)
D = TypeVar("D", bound=generic)
Feeds = Mapping[Any, Any] | None
"""Values by operand, or by the name of an output."""

_PLANS_KEPT = 64


class Session:
    """Runs a graph, and holds its state between runs. Several threads may share one."""

    def __init__(self, graph: Graph, *, engine: Engine | None = None) -> None:
        if not isinstance(graph, Graph):
            raise DTypeError(f"a Session runs a Graph, not {graph!r}.")
        self.graph = graph
        self._executor = (engine or NumPyEngine()).open(graph)
        self._runners: dict[Hashable, Runner] = {}
        self._lock = process_lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the session's variables and plans. It cannot run afterwards."""
        self._closed = True
        self._runners = {}
        self._executor.close()

    @overload
    def run(self, fetches: Operand[A], feeds: Feeds = None) -> NDArray[A]: ...
    @overload
    def run(self, fetches: tuple[Operand[A]], feeds: Feeds = None) -> tuple[NDArray[A]]: ...
    @overload
    def run(
        self, fetches: tuple[Operand[A], Operand[B]], feeds: Feeds = None
    ) -> tuple[NDArray[A], NDArray[B]]: ...
    @overload
    def run(
        self, fetches: tuple[Operand[A], Operand[B], Operand[C]], feeds: Feeds = None
    ) -> tuple[NDArray[A], NDArray[B], NDArray[C]]: ...
    @overload
    def run(
        self, fetches: tuple[Operand[A], Operand[B], Operand[C], Operand[D]], feeds: Feeds = None
    ) -> tuple[NDArray[A], NDArray[B], NDArray[C], NDArray[D]]: ...
    @overload
    def run(self, fetches: tuple[Operand[Any], ...], feeds: Feeds = None) -> tuple[Array, ...]: ...
    @overload
    def run(self, fetches: Operation | NoOutput, feeds: Feeds = None) -> None: ...
    @overload
    def run(self, fetches: object, feeds: Feeds = None) -> Any: ...
    def run(self, fetches: Any, feeds: Feeds = None) -> Any:
        """Compute `fetches`, running only what they need.

        Args:
            fetches: An operand, a name, a wrapper, an operation (which gives `None`),
                or lists, tuples and dicts of those.
            feeds: Values for placeholders, or for any other tensors.

        Returns:
            Arrays that nothing else holds, arranged as `fetches` is.
        """
        # One operand, and operands as keys, are spelt out: on a small graph, each call shows.
        is_one = isinstance(fetches, Operand)
        wanted: list[Tensor | Operation] = [fetches._tensor] if is_one else []
        if not is_one:
            self._flatten(fetches, wanted)
        fed, arrays = [], []
        if feeds is not None:
            if type(feeds) is not dict and not isinstance(feeds, Mapping):
                given = type(feeds).__name__
                raise DTypeError(f"feeds must map operands to values, not be a {given}.")
            for key, value in feeds.items():
                tensor = key._tensor if isinstance(key, Operand) else self._tensor(key)
                fed.append(tensor)
                arrays.append(_checked_feed(tensor, value))
        request = (*wanted, None, *fed)
        runner = self._runners.get(request) or self._prepare(request, wanted, fed)
        results = _owned(runner(arrays))
        return results[0] if is_one else self._arrange(fetches, iter(results))

    def profile(self, fetches: object, feeds: Feeds = None) -> Profile:
        """Run once, as `run` does, and say how long each operation took on the NumPy engine."""
        token = RECORDING.set(profile := Profile())
        try:
            self.run(fetches, feeds)
        finally:
            RECORDING.reset(token)
        return profile

    def _tensor(self, key: object) -> Tensor:
        if isinstance(key, str):
            return self.graph.output(key)._tensor
        raise DTypeError(f"{key!r} cannot be fed or fetched; use an operand or an output's name.")

    def _flatten(self, fetch: object, wanted: list[Tensor | Operation]) -> None:
        if isinstance(fetch, Operand):
            wanted.append(fetch._tensor)
        elif isinstance(fetch, (list, tuple, dict)):
            for item in fetch.values() if isinstance(fetch, dict) else fetch:
                self._flatten(item, wanted)
        elif isinstance(fetch, Operation):
            wanted.append(fetch)
        elif isinstance(fetch, OpBacked):
            wanted += fetch.op.output_tensors or [fetch.op]
        else:
            wanted.append(self._effect_named(fetch) or self._tensor(fetch))

    def _effect_named(self, name: object) -> Operation | None:
        """The operation that a name stands for, if it has no output that the name could mean."""
        op = self.graph.operation(name) if isinstance(name, str) and name in self.graph else None
        return None if op is None or op.output_tensors else op

    def _arrange(self, fetch: Any, results: Any) -> Any:
        if isinstance(fetch, (Operand, str)):
            return None if self._effect_named(fetch) else next(results)
        if isinstance(fetch, dict):
            return {key: self._arrange(item, results) for key, item in fetch.items()}
        if isinstance(fetch, (list, tuple)):
            items = [self._arrange(item, results) for item in fetch]
            return items if isinstance(fetch, list) else getattr(fetch, "_make", tuple)(items)
        if isinstance(fetch, Operation):
            return None
        flat = [next(results) for _ in fetch.op.output_tensors]
        groups = regroup(fetch.op.call.output_layout, flat, list)
        return tuple(groups) if len(groups) > 1 else groups[0] if groups else None

    def _prepare(
        self, request: Hashable, wanted: Sequence[Tensor | Operation], fed: Sequence[Tensor]
    ) -> Runner:
        if self._closed:
            raise ArgumentError("the session is closed.")
        for item in (*wanted, *fed):
            if (item.graph if isinstance(item, Tensor) else item.env) is not self.graph:
                shown = item if isinstance(item, Operation) else _describe(item)
                raise ArgumentError(f"{shown} is not part of this session's graph.")
        if len(set(fed)) < len(fed):
            twice = next(tensor for tensor in fed if fed.count(tensor) > 1)
            raise ArgumentError(f"{_describe(twice)} is fed twice.")
        for tensor in fed:
            if tensor.known is not UNSET and tensor.known is not None:
                raise ArgumentError(
                    f"{_describe(tensor)} cannot be fed, as static shapes rely on its value.\n"
                    "  Use a placeholder in its place."
                )
        with self._lock():
            if request not in self._runners:
                if len(self._runners) >= _PLANS_KEPT:
                    del self._runners[next(iter(self._runners))]
                self._runners[request] = self._executor.prepare(
                    [Output(tensor.op, tensor) for tensor in fed],
                    [Output(item.op, item) for item in wanted if isinstance(item, Tensor)],
                    [item for item in wanted if isinstance(item, Operation)],
                )
            return self._runners[request]


def _describe(tensor: Tensor) -> str:
    if tensor.graph is None:
        return "an eager operand"
    return f"{tensor.op.type} {Output(tensor.op, tensor).name!r}"


def _checked_feed(tensor: Tensor, value: Any) -> Array:
    dtype, shape = tensor.type
    try:
        if type(value) is ndarray and value.dtype.type is dtype and value.dtype.isnative:
            array = value.view()
            array.setflags(False)  # type: ignore[call-arg]  # `write=` takes twice as long
        else:
            array = to_array(value, dtype, copy=False)[0]
        if not compatible(shape, array.shape):
            raise ShapeError(f"the value has shape {array.shape}, but must have shape {shape}.")
    except OpwrightError as error:
        raise attributed(error, f"the feed for {_describe(tensor)}") from None
    return array


def _owned(results: Sequence[Array]) -> list[Array]:
    """Copy each result that a constant, a feed, state, a kernel or another result can still see."""
    owned = []
    for array in results:
        is_sole = getrefcount(array) == _ONLY_LISTED and (flags := array.flags).owndata
        owned.append(array if is_sole and flags.writeable else array.copy())
    return owned


_ONLY_LISTED = next(getrefcount(array) for array in [ndarray(0)])
"""The reference count, in a loop over a list, of an array that only the list holds."""

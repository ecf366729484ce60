"""Sessions: they check feeds, have an engine run the graph, and hand out the results."""

from __future__ import annotations

import threading
from collections.abc import Hashable, Mapping, Sequence
from sys import getrefcount
from typing import Any, Self, overload

from numpy import dtype as storage_of
from numpy import ndarray
from numpy.typing import NDArray

from opwright.building.graph import Graph
from opwright.building.operand import OpBacked, Operand, Output, T
from opwright.building.operation import Operation
from opwright.building.tensor import Tensor, regroup
from opwright.checking.literals import to_array
from opwright.dtypes import Array
from opwright.errors import ArgumentError, DTypeError, OpwrightError, ShapeError, attributed
from opwright.running.engine import Engine, NumPyEngine, Runner
from opwright.running.profiling import RECORDING, Profile
from opwright.shapes import compatible
from opwright.spec import UNSET
from opwright.wrappers import NoOutput

Feeds = Mapping[Any, Any]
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
        self._lock = threading.Lock()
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
    def run(self, fetches: Operand[T], feeds: Feeds | None = None) -> NDArray[T]: ...
    @overload
    def run(self, fetches: Operation | NoOutput, feeds: Feeds | None = None) -> None: ...
    @overload
    def run(self, fetches: object, feeds: Feeds | None = None) -> Any: ...
    def run(self, fetches: Any, feeds: Feeds | None = None) -> Any:
        """Compute `fetches`, running only what they need.

        Args:
            fetches: An operand, an output's name, a wrapper, an operation (which gives `None`),
                or lists, tuples and dicts of those.
            feeds: Values for placeholders, or for any other tensors.

        Returns:
            Arrays that nothing else holds, arranged as `fetches` is.
        """
        wanted: list[Tensor | Operation] = []
        self._flatten(fetches, wanted)
        fed, arrays = [], []
        if feeds is not None:
            if not isinstance(feeds, (dict, Mapping)):
                raise DTypeError(
                    f"feeds must map operands to values, not be a {type(feeds).__name__}."
                )
            for key, value in feeds.items():
                tensor = self._tensor(key)
                fed.append(tensor)
                arrays.append(_checked_feed(tensor, value))
        request = (*wanted, None, *fed)
        runner = self._runners.get(request) or self._prepare(request, wanted, fed)
        results = _owned(runner(arrays))
        return results[0] if isinstance(fetches, Operand) else self._arrange(fetches, iter(results))

    def profile(self, fetches: object, feeds: Feeds | None = None) -> Profile:
        """Run once, as `run` does, and say how long each operation took on the NumPy engine."""
        token = RECORDING.set(profile := Profile())
        try:
            self.run(fetches, feeds)
        finally:
            RECORDING.reset(token)
        return profile

    def _tensor(self, key: object) -> Tensor:
        if isinstance(key, Operand):
            return key._tensor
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
            wanted.append(self._tensor(fetch))

    def _arrange(self, fetch: Any, results: Any) -> Any:
        if isinstance(fetch, (Operand, str)):
            return next(results)
        if isinstance(fetch, dict):
            return {key: self._arrange(item, results) for key, item in fetch.items()}
        if isinstance(fetch, (list, tuple)):
            items = [self._arrange(item, results) for item in fetch]
            return items if isinstance(fetch, list) else getattr(fetch, "_make", tuple)(items)
        if isinstance(fetch, Operation):
            return None
        flat = [next(results) for _ in fetch.op.output_tensors]
        groups = regroup(fetch.op.signature.output_layout, flat, list)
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
        with self._lock:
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
        if type(value) is ndarray and value.dtype is storage_of(dtype) and value.dtype.kind != "O":
            array = value.view()
            array.setflags(write=False)
        else:
            array = to_array(value, dtype, copy=False)[0]
        if array.shape != shape and not compatible(array.shape, shape):
            raise ShapeError(f"the value has shape {array.shape}, but must have shape {shape}.")
    except OpwrightError as error:
        raise attributed(error, f"the feed for {_describe(tensor)}") from None
    return array


def _owned(results: Sequence[Array]) -> list[Array]:
    """Copy each result that a constant, a feed, state, a kernel or another result can still see."""
    owned = []
    for array in results:
        is_sole = getrefcount(array) == _ONLY_LISTED and array.flags.owndata
        owned.append(array if is_sole and array.flags.writeable else array.copy())
    return owned


_ONLY_LISTED = next(getrefcount(array) for array in [ndarray(0)])
"""The reference count, in a loop over a list, of an array that only the list holds."""

"""Checks another implementation of an op against its kernel."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from typing import Any

from opwright import Array, Function, Graph, MissingKernelError, Session
from opwright.extend import apply_kernel, attr_keywords

from opwright_testing import calls
from opwright_testing.checks import Baseline, altered
from opwright_testing.closeness import is_identical
from opwright_testing.layouts import LAYOUTS, MemoryLayout
from opwright_testing.outcome import Failure
from opwright_testing.refusals import Refusals


class _Declined(BaseException):
    """Passes through a session, which would restate an `Exception` as its own."""


class Backend:
    """An `Engine`, or a function that is called like the kernel, and what it did with one op."""

    def __init__(self, implementation: Any) -> None:
        self._implementation = implementation
        self.refusals = Refusals()

    def check(self, baseline: Baseline) -> None:
        call = baseline.call
        is_engine = hasattr(self._implementation, "open")
        if not is_engine and (call.graph_only or call.observer):
            return
        run = self._on_engine if is_engine else self._on_function
        kept: list[tuple[Array, Array]] = []
        for name, layouts in _arrangements(baseline):
            views = (layout(t.array) for layout, t in zip(cycle(layouts), call.tensors))
            features = [f"{name} inputs"]
            if not all(view.flags.c_contiguous for view in views):
                features.insert(0, "inputs that are not contiguous")
            place = "in the backend" + (f", given {name} inputs" if name != "contiguous" else "")
            try:
                results = run(baseline, layouts)
            except (_Declined, MissingKernelError):
                self.refusals.declined(baseline, features)
                continue
            except Failure:
                raise
            except Exception as error:
                problem = f"it fails {place}: {type(error).__name__}: {error}"
                raise Failure("backend", problem) from error
            baseline.compare("backend", place, results)
            self.refusals.accepted(baseline, features)
            kept = [(each, each.copy()) for each in results if not each.dtype.hasobject]
        if kept and not is_engine and not baseline.is_hard:
            with suppress(Exception, _Declined):
                other = call.with_arrays(altered)
                run(Baseline(other, other.in_eager(), []), [LAYOUTS["contiguous"]])
            if not all(is_identical(*pair) for pair in kept):
                raise Failure("backend", "a later call of the backend overwrote its result.")

    def _on_function(self, baseline: Baseline, layouts: Sequence[MemoryLayout]) -> list[Array]:
        op = baseline.built.op
        originals = [operand.numpy() for operand in op.inputs]
        arrays = [layout(array) for layout, array in zip(cycle(layouts), originals)]
        for array in arrays:
            array.setflags(write=False)
        function = self._implementation
        extras = attr_keywords(
            function, len(op.call.layout), {"context": _Context()}, frozenset(["context"])
        )
        result = baseline.built.apply(function, arrays, **extras)
        if result is NotImplemented:
            raise _Declined
        if not all(map(is_identical, arrays, originals)):
            raise Failure("backend", "the backend changed one of its inputs.")
        return apply_kernel(op.call, lambda *_: result, arrays)

    def _on_engine(self, baseline: Baseline, layouts: Sequence[MemoryLayout]) -> list[Array]:
        turns = cycle(layouts)
        knowledge = calls.KNOWN_SHAPES._replace(laid_out=lambda array: next(turns)(array))
        built = baseline.call.in_graph(knowledge)
        return built.run(built.results, _DecliningEngine(self._implementation))


class _Context:
    """What a backend's function gets for `context`. The regions run on the kernels."""

    op_name = None

    def __init__(self) -> None:
        self._resources: dict[Hashable, Any] = {}

    def resource(self, key: Hashable, create: Callable[[], Any]) -> Any:
        if key not in self._resources:
            self._resources[key] = create()
        return self._resources[key]

    def prepare(self, function: Function) -> Callable[[Sequence[Array]], Any]:
        assert isinstance(function.graph, Graph)
        session: Session = self.resource(function, partial(Session, function.graph))
        fetches = list(function.outputs)
        return lambda arrays: session.run(fetches, dict(zip(function.inputs, arrays, strict=True)))

    def call(self, function: Function, *arguments: Array) -> Any:
        return self.prepare(function)(arguments)


class _DecliningEngine:
    """Lets an engine's `prepare`, or the function that it gives, return `NotImplemented`."""

    def __init__(self, engine: Any) -> None:
        self._engine = engine

    def open(self, graph: Graph) -> _DecliningEngine:
        return _DecliningEngine(_unless_declined(self._engine.open(graph)))

    def prepare(self, *request: Any) -> Callable[[Sequence[Array]], Any]:
        runner = _unless_declined(self._engine.prepare(*request))
        return lambda arrays: _unless_declined(runner(arrays))

    def close(self) -> None:
        self._engine.close()


def _unless_declined(result: Any) -> Any:
    if result is NotImplemented:
        raise _Declined
    return result


def _arrangements(baseline: Baseline) -> Iterator[tuple[str, Sequence[MemoryLayout]]]:
    """The layouts that give other strides, for all inputs and then for only some."""
    arrays = [tensor.array for tensor in baseline.call.tensors]
    seen: set[object] = set()
    plain = LAYOUTS["contiguous"]
    for name, layout in LAYOUTS.items():
        strides = tuple(layout(array).strides for array in arrays)
        if strides not in seen or (name == "sliced" and arrays):
            yield name, [layout]
            if seen and len(arrays) > 1:
                yield name, [plain, layout]
                yield name, [layout, plain]
        seen.add(strides)

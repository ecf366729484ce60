"""Checks another implementation of an op against its kernel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

import numpy as np
from opwright import Array, Graph, MissingKernelError
from opwright.dtypes import dtype_name
from opwright.extend import apply_kernel

from opwright_testing import calls
from opwright_testing.checks import Reference, altered
from opwright_testing.closeness import is_identical
from opwright_testing.layouts import LAYOUTS, Layout
from opwright_testing.numbers import widened
from opwright_testing.outcome import Failure


class _Declined(BaseException):
    """Passes through a session, which would restate an `Exception` as its own."""


class Backend:
    """An `Engine`, or a function that is called like the kernel, and what it did with one op."""

    def __init__(self, implementation: Any) -> None:
        self._implementation = implementation
        self.compared = 0
        """How often it had something to compute and gave the kernel's results."""
        self._accepted: set[str] = set()
        self._declined: list[list[str]] = []

    def check(self, reference: Reference) -> None:
        call = reference.call
        is_engine = hasattr(self._implementation, "open")
        if not is_engine and (call.graph_only or call.observer):
            return
        run = self._on_engine if is_engine else self._on_function
        kept: list[tuple[Array, Array]] = []
        common = _features(reference)
        for name, layouts in _arrangements(reference):
            views = (layout(t.array) for layout, t in zip(cycle(layouts), call.tensors))
            features = common + [f"{name} inputs"] * (name != "contiguous")
            if not all(view.flags.c_contiguous for view in views):
                features.insert(-1, "inputs that are not contiguous")
            place = "in the backend" + (f", given {name} inputs" if name != "contiguous" else "")
            try:
                results = run(reference, layouts)
            except (_Declined, MissingKernelError):
                self._declined.append(features)
                continue
            except Failure:
                raise
            except Exception as error:
                problem = f"it fails {place}: {type(error).__name__}: {error}"
                raise Failure("backend", problem) from error
            reference.compare("backend", place, results)
            self._accepted.update(features)
            self.compared += call.is_repeatable and not reference.is_trivial
            kept = [(each, each.copy()) for each in results if not each.dtype.hasobject]
        if kept and not is_engine and not reference.is_hard:
            with suppress(Exception, _Declined):
                other = call.with_arrays(altered)
                run(Reference(other, other.in_eager(), []), [LAYOUTS["contiguous"]])
            if not all(is_identical(*pair) for pair in kept):
                raise Failure("backend", "a later call of the backend overwrote its result.")

    def _on_function(self, reference: Reference, layouts: Sequence[Layout]) -> list[Array]:
        op = reference.built.op
        originals = [operand.numpy() for operand in op.inputs]
        arrays = [layout(array) for layout, array in zip(cycle(layouts), originals)]
        for array in arrays:
            array.setflags(write=False)
        result = reference.built.apply(self._implementation, arrays)
        if result is NotImplemented:
            raise _Declined
        if not all(map(is_identical, arrays, originals)):
            raise Failure("backend", "the backend changed one of its inputs.")
        return apply_kernel(op.call, lambda *_: result, arrays)

    def _on_engine(self, reference: Reference, layouts: Sequence[Layout]) -> list[Array]:
        turns = cycle(layouts)
        knowledge = calls.KNOWN_SHAPES._replace(laid_out=lambda array: next(turns)(array))
        built = reference.call.in_graph(knowledge)
        return built.run(built.results, _DecliningEngine(self._implementation))

    @property
    def declined(self) -> list[str]:
        """The fewest features that it always declined which account for what it declined."""
        if self._declined and not self.compared:
            return ["everything"]
        reasons, left = [], self._declined
        while counts := Counter(
            f for features in left for f in features if f not in self._accepted
        ):
            [(reason, count)] = counts.most_common(1)
            if count < 3:  # as likely to be chance
                break
            reasons.append(reason)
            left = [features for features in left if reason not in features]
        other = " other" * bool(reasons)
        return reasons + [f"{len(left)}{other} call{'s' * (len(left) > 1)}"] * bool(left)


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


def _arrangements(reference: Reference) -> Iterator[tuple[str, Sequence[Layout]]]:
    """The layouts that give other strides, for all inputs and then for only some."""
    arrays = [tensor.array for tensor in reference.call.tensors]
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


def _features(reference: Reference) -> list[str]:
    """What a backend may decline a call for, the likeliest first."""
    op, arrays = reference.built.op, [tensor.array for tensor in reference.call.tensors]
    found = [dtype_name(each.dtype) for each in (*op.inputs, *op.outputs)]
    found += [f"{k}={v}" for k, v in op.attrs.items() if isinstance(v, (str, int, float))]
    for arg in reference.call.op.inputs:
        is_absent = reference.call.inputs[arg.name] is None
        found += [f"calls {'without' if is_absent else 'with'} {arg.name}"] * arg.optional
    found += ["empty tensors"] * any(not array.size for array in arrays)
    floats = [widened(tensor.array) for tensor in reference.probes.floats]
    found += ["NaN"] * any(np.isnan(array).any() for array in floats)
    found += ["infinities"] * any(np.isinf(array).any() for array in floats)
    found += ["subnormals"] * reference.probes.has_subnormals
    found += [f"rank {array.ndim}" for array in arrays[:1]]
    return list(dict.fromkeys(found))

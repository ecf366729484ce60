"""Learns how an op treats its floats, by running a call again on other values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from opwright import Array, OpwrightError

from opwright_testing.calls import KNOWN_SHAPES, Given, Sample
from opwright_testing.closeness import is_near
from opwright_testing.layouts import transposed
from opwright_testing.numbers import float_info, is_inexact, magnitudes, narrowed, widened

_MARKERS = np.array([0.37, 0.61, 0.83, 1.13, 1.41, 1.93, 2.57])
"""Harmless values, of which no sum, mean or product is likely to be another."""
_NUDGES = 8


class Probes:
    """Each answer costs a few runs, so it is worked out only once two results differ."""

    def __init__(self, call: Sample, results: list[Array]) -> None:
        self.call, self.results = call, results
        self.floats = [tensor for tensor in call.tensors if is_inexact(tensor.dtype)]
        self._random = np.random.default_rng(0)

    def _changed(self, change: Callable[[Given], Array]) -> Sample:
        return self.call.with_arrays(
            lambda t: narrowed(change(t), t.dtype) if is_inexact(t.dtype) else t.array
        )

    def _run(self, call: Sample) -> list[Array] | None:
        """The results, if they can be compared with the original's element by element."""
        run = call.attempt()
        shapes = [result.shape for result in self.results]
        return run[1] if run and [result.shape for result in run[1]] == shapes else None

    def on(self, change: Callable[[Given], Array]) -> list[Array] | None:
        return self._run(self._changed(change))

    @cached_property
    def _marked(self) -> list[tuple[Sample, list[Array]]]:
        """Runs on markers: a first, then with the even elements changed, then the odd ones."""
        picks = {t.label: self._random.integers(7, size=t.array.shape) for t in self.floats}

        def markers(tensor: Given, parity: int | None) -> Array:
            is_changed = (_parities(tensor.array.shape) == parity) & self._is_whole(tensor)
            values = _MARKERS[(picks[tensor.label] + 3 * is_changed) % 7]
            return np.asarray(values * (1 + 1.7j if tensor.array.dtype.kind == "c" else 1))

        calls = [self._changed(partial(markers, parity=parity)) for parity in (None, 0, 1)]
        runs = [(call, results) for call in calls if (results := self._run(call))]
        return runs if len(runs) == len(calls) else []

    def _is_whole(self, tensor: Given) -> bool:
        return tensor.array.shape == self.results[0].shape

    def selects(self, position: int) -> bool:
        """Whether a result only holds zeros and elements of the inputs, give or take a sign."""
        if not (self._marked and self.floats):
            return False
        negated = self._marked[0][0].with_arrays(
            lambda t: -t.array if is_inexact(t.dtype) else t.array
        )
        runs = [*self._marked, (negated, self._run(negated) or self._marked[0][1])]
        for call, results in runs:
            given = [_parts(t.array) for t in call.tensors if is_inexact(t.dtype)]
            if not np.isin(_parts(results[position]), np.concatenate([[0], *given])).all():
                return False
        return any(_parts(results[position]).any() for _, results in runs)

    def is_elementwise(self, position: int) -> bool:
        """Whether each element of a result comes from one element each of one or two real inputs.

        No order of evaluation is then left to choose.
        """
        shape = self.results[position].shape
        if shape != self.results[0].shape or not self._marked:
            return False
        if len(self.floats) > 2 or any(t.array.dtype.kind == "c" for t in self.floats):
            return False
        try:
            if np.broadcast_shapes(*(t.array.shape for t in self.floats)) != shape:
                return False
        except ValueError:
            return False
        first, *others = (results[position] for _, results in self._marked)
        kept = (_parities(shape) != parity for parity in (0, 1))
        pairs = zip(others, kept, strict=True)
        return all(np.array_equal(first[at], other[at], equal_nan=True) for other, at in pairs)

    def terms(self, position: int) -> int:
        """A guess at how many numbers are combined into one element of a result."""
        count = max(self.results[position].size, 1)
        sizes = (max([t.array.size // count, *t.array.shape]) for t in self.call.tensors)
        return max([len(self.floats), 1, *sizes])

    @cached_property
    def has_extremes(self) -> bool:
        """Whether a product of a few of the inputs may overflow or underflow."""
        for tensor in self.floats:
            sizes, limit = magnitudes(tensor.array), float_info(tensor.dtype).moderate
            if (sizes > 1.01 * limit).any() or 0 < sizes.max(initial=0) < 1 / limit:
                return True
            is_complex = tensor.array.dtype.kind == "c"
            if is_complex and not np.isfinite(tensor.array).all():
                return True
        integers = [t.array for t in self.call.tensors if t.array.dtype.kind in "iu"]
        limit = float_info(np.float32).moderate
        return self.has_subnormals or any((magnitudes(each) > limit).any() for each in integers)

    @cached_property
    def has_subnormals(self) -> bool:
        sizes = ((magnitudes(t.array), float_info(t.dtype).smallest_normal) for t in self.floats)
        return any(((each > 0) & (each <= normal)).any() for each, normal in sizes)

    @cached_property
    def upper_bounds(self) -> list[Array] | None:
        """The results if nothing cancels or shrinks, which bound any partial sum or product."""
        return self.on(lambda t: np.maximum(magnitudes(t.array), 1))

    @cached_property
    def uncancelled(self) -> list[Array] | None:
        """The results if nothing cancels."""
        return self.on(lambda t: magnitudes(t.array))

    @cached_property
    def is_finite(self) -> bool:
        return all(np.isfinite(tensor.array).all() for tensor in self.floats)

    def nudged(self, step: float) -> Iterator[Sample]:
        """Calls whose floats are off by a relative error of at most `step`."""

        def nudge(tensor: Given, turn: int) -> Array:
            values = widened(tensor.array)
            noise = (1, -1)[turn] if turn < 2 else self._random.uniform(-1, 1, values.shape)
            moved = values * (1 + step * noise)
            fits = np.abs(moved) <= float_info(tensor.dtype).largest
            return np.where(fits, moved, values)

        return (self._changed(partial(nudge, turn=turn)) for turn in range(_NUDGES))

    def movement(self, position: int, step: float) -> Array:
        """How far each element of a result moves when the inputs are nudged."""
        here = widened(self.results[position])
        moves = np.zeros(here.shape, np.longdouble)
        for results in filter(None, map(self._run, self.nudged(step))):
            moves = np.maximum(moves, magnitudes(widened(results[position]) - here))
        return moves

    def precise(self, position: int, call: Sample | None = None) -> Array | None:
        """What the kernel gives in wider floats than the call's, if it can compute in those."""
        if not (self._marked and self._can_widen(position)):
            return None
        return self._in_wider_floats(call or self.call, position)

    def _can_widen(self, position: int) -> bool:
        call, results = self._marked[0]
        wide, narrow = self._in_wider_floats(call, position), results[position]
        tolerance = math.sqrt(float_info(narrow.dtype.type).eps)
        return wide is not None and is_near(narrowed(wide, narrow.dtype.type), narrow, tolerance)

    def _in_wider_floats(self, call: Sample, position: int) -> Array | None:
        kernel = call.op_type.find("kernel")
        if not kernel or call.op.stateful or call.observer or call.graph_only:
            return None
        try:
            built = call.in_eager()
            result = built.apply(kernel, [_wider(each.numpy()) for each in built.op.inputs])
            groups = result if len(call.op.outputs) > 1 else [result]
            flat = [y for each in groups for y in (each if isinstance(each, list) else [each])]
            return widened(np.asarray([y for y in flat if y is not None][position]))
        except Exception:  # noqa: BLE001 - it was never promised such inputs
            return None

    def own_error(self, position: int, step: float) -> Array | float:
        """How far the kernel's own rounding takes it, on these inputs and on ones near them."""
        error: Array | float = 0.0
        for call in (self.call, *self.nudged(step)):
            results, precise = self._run(call), self.precise(position, call)
            if results and precise is not None:
                error = np.maximum(error, magnitudes(widened(results[position]) - precise))
        return error

    def layout_error(self, position: int) -> float:
        """How far the kernel's results move when it meets its inputs in another order."""
        try:
            built = self.call.in_graph(KNOWN_SHAPES._replace(laid_out=transposed))
            other = built.run(built.results)[position]
        except OpwrightError:
            return 0
        return float(magnitudes(widened(other) - widened(self.results[position])).max(initial=0))

    def signed_zeros(self, position: int) -> Array:
        """Where a zero of an elementwise result has the sign that the op gives to its neighbours.

        So the sign of `-(0.0)` counts, but not that of `max(-0.0, 0)`.
        """
        result = widened(self.results[position])
        seen, counts = np.zeros(result.shape, bool), np.ones(result.shape, bool)
        for tensor in self.floats:
            values = widened(tensor.array)
            results = self.on(partial(_off_zero, label=tensor.label))
            beside = widened(results[position]) if results else np.zeros_like(result)
            seen |= values == 0
            counts &= (values != 0) | (beside * np.copysign(1, result) > 0)
        return np.asarray(seen & counts)


def _off_zero(tensor: Given, label: str) -> Array:
    values = widened(tensor.array)
    return np.where((values == 0) & (tensor.label == label), np.copysign(1, values), values)


def _parities(shape: tuple[int, ...]) -> Array:
    return np.asarray(np.indices(shape).sum(0) % 2)


def _parts(array: Array) -> Array:
    values = widened(array).ravel()
    return np.asarray(np.abs(np.concatenate([values.real, values.imag])))


def _wider(array: Array) -> Array:
    if not is_inexact(array.dtype.type):
        return array
    if array.dtype in (np.float64, np.complex128):
        return widened(array)
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)

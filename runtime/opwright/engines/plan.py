"""Plans: the operations that one request needs, as a flat list of kernel calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from opwright.dtypes import Array, dtype_name
from opwright.engines.buffers import overwriting, spare_slots
from opwright.engines.context import Context, State
from opwright.engines.profiling import RECORDING
from opwright.engines.unrolling import Getter, Step, unrolled
from opwright.errors import ArgumentError, MissingKernelError
from opwright.inference.cache import rechecked
from opwright.inference.results import checked_results
from opwright.ir.call import Rule
from opwright.ir.nodes import Operation, Tensor
from opwright.ir.references import dereferenced, dereferencing, reference_outputs
from opwright.ir.traversal import Request, failure_of, without_kernels
from opwright.registry.core_ops import CONST, PLACEHOLDER
from opwright.registry.op_set import missing_kernel_advice

_RUNS_BEFORE_UNROLLING = 100
"""About as many as it takes to repay the compiler."""
_MOST_UNROLLED = 2000


class Plan:
    """A plan keeps no values between runs, so any number of threads can share it."""

    def __init__(self, state: State, request: Request, prefix: str | None = "") -> None:
        feeds, fetches, ops = request.feeds, request.fetches, request.operations()
        slots = {tensor: slot for slot, tensor in enumerate(feeds)}
        self._initial: list[Any] = []
        first_slots = []
        for op in ops:
            first_slots.append(len(feeds) + len(self._initial))
            for tensor in op.output_tensors:
                slots.setdefault(tensor, len(feeds) + len(self._initial))
                self._initial.append(tensor.value)
        self._fetched = _getter([slots[tensor] for tensor in fetches])
        references = {tensor for op in ops for tensor in reference_outputs(op)}
        self._fetches_reference = not references.isdisjoint(fetches)

        live = {slots[tensor] for tensor in fetches}
        wanted, fed = set(request.wanted), set(feeds)
        self._steps: list[Step] = []
        for op, first in zip(reversed(ops), reversed(first_slots), strict=True):
            outputs, call = op.output_tensors, op.call
            if call.op_type is CONST:
                continue
            read = [slots[tensor] for tensor in op.input_tensors]
            made = [slots[t] for t in op.input_tensors if t.value is None]
            dead = {*made, *range(first, first + len(outputs))} - live
            live.update(read)
            kernel, is_ready = call.kernel, call.is_settled and (call.kernel or call.expansion)
            if kernel is None or call.takes_context or not is_ready:
                unused = {
                    k: t.type
                    for k, t in enumerate(outputs)
                    if first + k in dead and t not in wanted
                }
                context = Context(state, None if prefix is None else prefix + op.name, unused)
                kernel = context.bind(call) if is_ready else _Rechecked(op, context, fed)
            arguments = _getter(read)
            if not references.isdisjoint(op.input_tensors):
                kernel = dereferencing(kernel, op)
            elif slots_to_reuse := spare_slots(op, read, dead):
                kernel, arguments = overwriting(kernel, arguments, slots_to_reuse), _whole
            place = slice(first, first + len(outputs))
            self._steps.append((kernel, arguments, call, place, tuple(dead), op))
        self._steps.reverse()
        # Steps that write in place need the list of values, and are too long to gain anything.
        in_place = any(step[1] is _whole for step in self._steps)
        self._can_unroll = len(self._steps) <= _MOST_UNROLLED and not (references or in_place)
        self._runs = 0
        self._unrolled: Callable[..., list[Array]] | None = None

    def run(self, fed: Sequence[Array]) -> list[Array]:
        profile = RECORDING.get()
        if self._unrolled and not profile:
            return self._unrolled(*fed)
        values, steps = [*fed, *self._initial], self._steps
        if profile:
            steps = [(profile.timed(step[0], step[-1]), *step[1:]) for step in steps]
        try:
            for kernel, arguments, call, outputs, dead, op in steps:  # noqa: B007
                values[outputs] = checked_results(call, kernel(*arguments(values)))
                for unused in dead:
                    values[unused] = None
        except Exception as error:
            raise failure_of(op, error) from error
        self._runs += 1
        if self._runs >= _RUNS_BEFORE_UNROLLING and self._can_unroll and not self._unrolled:
            self._unrolled = unrolled(self._steps, self._initial, len(fed), self._fetched)
        fetched = self._fetched(values)
        return list(map(dereferenced, fetched) if self._fetches_reference else fetched)


class _Rechecked:
    """A kernel behind the checks that could not be finished while the graph was built."""

    def __init__(self, op: Operation, context: Context, fed: set[Tensor]) -> None:
        self._op, self._context = op, context
        self._varying = {k for k, t in enumerate(op.input_tensors) if t.value is None or t in fed}
        self._last: tuple[object, Rule] | None = None
        """The shapes that passed most recently, if nothing else could make the checks fail."""

    def __call__(self, *arrays: Array, **out: Array) -> Any:
        shapes, last, op = [array.shape for array in arrays], self._last, self._op
        if last and last[0] == shapes:
            return last[1](*arrays, **out)
        pairs = zip(op.call.input_types, arrays, strict=True)
        actual = rechecked(op.call, [Tensor((t[0], a.shape), a) for t, a in pairs], op.env)
        kernel = self._context.bind(actual)
        if self._varying.isdisjoint(actual.reads):
            self._last = shapes, kernel
        return kernel(*arrays, **out)


def _whole(values: list[Any]) -> Sequence[Any]:
    return (values,)


def _getter(slots: Sequence[int]) -> Getter:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def require_runnable(ops: Sequence[Operation]) -> None:
    if unfed := [op for op in ops if op.op_type is PLACEHOLDER]:
        lines = [
            f"\n  Placeholder {op.name!r}: {dtype_name(op.attrs['dtype'])} of shape "
            f"{op.attrs['shape']}, created at {op.created_at}"
            for op in unfed[:20]
        ]
        raise ArgumentError("this run needs placeholders that were not fed:" + "".join(lines))
    if missing := without_kernels(ops):
        errors = (
            failure_of(op, MissingKernelError(missing_kernel_advice(op.op_type))) for op in missing
        )
        raise MissingKernelError("\n".join(map(str, errors)))

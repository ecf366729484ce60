"""Plans: the operations that one request needs, as a flat list of kernel calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from numpy import asarray, bool_, ndarray, number

from opwright.building.function import Function
from opwright.building.graph import needed_operations
from opwright.building.operation import Operation
from opwright.building.tensor import Tensor
from opwright.checking.signature import Kernel, Signature, missing_kernel_advice
from opwright.dtypes import Array, dtype_name
from opwright.errors import ArgumentError, MissingKernelError, attributed
from opwright.opsets.core_ops import PLACEHOLDER
from opwright.running.buffers import overwriting, spare_slots
from opwright.running.context import Context, State
from opwright.running.profiling import RECORDING
from opwright.running.references import dereferenced, dereferencing, reference_outputs
from opwright.running.unrolling import unrolled

_RUNS_BEFORE_UNROLLING = 100
"""About as many as it takes to repay the compiler."""
_MOST_UNROLLED = 2000
_NUMBERS = (number, bool_)
"""What a ufunc gives for arrays of no axes."""


class Request(NamedTuple):
    """To compute `fetches` and run `targets`, given arrays for `feeds`."""

    feeds: Sequence[Tensor]
    fetches: Sequence[Tensor]
    targets: Sequence[Operation] = ()
    wanted: Sequence[Tensor] = ()
    """Outputs whose readers were optimised away. A call must still do the work behind them."""

    @staticmethod
    def of(function: Function) -> Request:
        feeds, fetches = ([x._tensor for x in xs] for xs in (function.inputs, function.outputs))
        return Request(feeds, fetches, function.effects)

    def operations(self) -> list[Operation]:
        return needed_operations(self.fetches, self.targets, self.feeds)


class Step(NamedTuple):
    kernel: Kernel
    arguments: Callable[[list[Any]], Sequence[Array]]
    slot: int
    """Where the first output goes; the others follow it."""
    storage: object
    shape: object
    """A result with this NumPy dtype and shape needs no further look."""
    dead: tuple[int, ...]
    """The slots that no later step reads."""
    op: Operation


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
        self._fetched = [slots[tensor] for tensor in fetches]
        references = {tensor for op in ops for tensor in reference_outputs(op)}
        self._fetches_reference = not references.isdisjoint(fetches)

        live = set(self._fetched)
        wanted, fed = set(request.wanted), set(feeds)
        self._steps: list[Step] = []
        for op, first in zip(reversed(ops), reversed(first_slots), strict=True):
            outputs = op.output_tensors
            if op.is_constant:
                continue
            read = [slots[tensor] for tensor in op.input_tensors]
            made = [slots[t] for t in op.input_tensors if t.value is None]
            dead = {*made, *range(first, first + len(outputs))} - live
            live.update(read)
            signature = op.signature
            kernel = signature.kernel if signature.is_settled else None
            if kernel is None:
                unused = {
                    k: t.type
                    for k, t in enumerate(outputs)
                    if first + k in dead and t not in wanted
                }
                context = Context(state, None if prefix is None else prefix + op.name, unused)
                if signature.is_settled:
                    kernel = signature.bind(context)
                else:
                    kernel = _Rechecked(op, context, fed)
            arguments = _getter(read)
            if not references.isdisjoint(op.input_tensors):
                kernel = dereferencing(kernel, op)
            elif slots_to_reuse := spare_slots(op, read, dead):
                kernel, arguments = overwriting(kernel, arguments, slots_to_reuse), _whole
            storage, shape = signature.sole_storage, outputs[0].type[1] if outputs else None
            self._steps.append(Step(kernel, arguments, first, storage, shape, tuple(dead), op))
        self._steps.reverse()
        # Steps that write in place need the list of values, and are too long to gain anything.
        can_unroll = len(self._steps) <= _MOST_UNROLLED and not references
        self._can_unroll = can_unroll and all(step.arguments is not _whole for step in self._steps)
        self._runs = 0
        self._unrolled: Callable[..., list[Array]] | None = None

    def run(self, fed: Sequence[Array]) -> list[Array]:
        profile = RECORDING.get()
        if self._unrolled and not profile:
            return self._unrolled(*fed)
        values, steps = [*fed, *self._initial], self._steps
        if profile:
            steps = [step._replace(kernel=profile.timed(step.kernel, step.op)) for step in steps]
        try:
            for kernel, arguments, slot, storage, shape, dead, op in steps:
                result = kernel(*arguments(values))
                if type(result) is ndarray and result.dtype is storage and result.shape == shape:
                    values[slot] = result
                elif shape == () and isinstance(result, _NUMBERS) and result.dtype is storage:
                    values[slot] = asarray(result)
                else:
                    result = op.signature.conform(result)
                    values[slot : slot + len(result)] = result
                result = None
                for unused in dead:
                    values[unused] = None
        except Exception as error:
            raise failure_of(op, error) from error
        self._runs += 1
        if self._runs >= _RUNS_BEFORE_UNROLLING and self._can_unroll and not self._unrolled:
            self._unrolled = unrolled(
                self._steps, self._initial, len(fed), self._fetched, failure_of
            )
        if self._fetches_reference:
            return [dereferenced(values[slot]) for slot in self._fetched]
        return [values[slot] for slot in self._fetched]


class _Rechecked:
    """A kernel behind the checks that could not be finished while the graph was built."""

    def __init__(self, op: Operation, context: Context, fed: set[Tensor]) -> None:
        self._static = op.signature
        self._dtypes = [tensor.type[0] for tensor in op.input_tensors]
        self._context = context
        self._varying = {k for k, t in enumerate(op.input_tensors) if t.value is None or t in fed}
        self._last: tuple[object, Kernel] | None = None
        """The shapes that passed most recently, if nothing else could make the checks fail."""

    def __call__(self, *arrays: Array, **out: Array) -> Any:
        shapes, last = [array.shape for array in arrays], self._last
        if last and last[0] == shapes:
            return last[1](*arrays, **out)
        inputs = [Tensor((t, a.shape), a) for t, a in zip(self._dtypes, arrays, strict=True)]
        actual: Signature = self._static.settings.signature(self._static.layout, inputs)
        kernel = actual.kernel or actual.bind(self._context)
        if self._varying.isdisjoint(actual.reads):
            self._last = shapes, kernel
        return kernel(*arrays, **out)


def _whole(values: list[Any]) -> Sequence[Any]:
    return (values,)


def _getter(slots: Sequence[int]) -> Callable[[list[Any]], Sequence[Array]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def failure_of(op: Operation, error: Exception) -> Exception:
    """`error`, with the operation that it came from and the line that created that."""
    origin = f"\n  It was created at {op.created_at}."
    return attributed(error, f"{op.type} {op.name!r}", "" if origin in str(error) else origin)


def require_runnable(ops: Sequence[Operation]) -> None:
    if unfed := [op for op in ops if op.op_type is PLACEHOLDER]:
        lines = [
            f"\n  Placeholder {op.name!r}: {dtype_name(op.attrs['dtype'])} of shape "
            f"{op.attrs['shape']}, created at {op.created_at}"
            for op in unfed[:20]
        ]
        raise ArgumentError("this run needs placeholders that were not fed:" + "".join(lines))
    missing = {op.op_type: op for op in without_kernels(ops)}
    if missing:
        errors = (
            failure_of(op, MissingKernelError(missing_kernel_advice(op.signature)))
            for op in missing.values()
        )
        raise MissingKernelError("\n".join(map(str, errors)))


def without_kernels(ops: Sequence[Operation]) -> list[Operation]:
    """Those of `ops`, and of the functions and composites that they call, that cannot run."""
    missing, pending = [], list(ops)
    seen: set[object] = set()
    while pending:
        op = pending.pop()
        signature = op.signature
        if op.op_type not in seen and not signature.expansion and not op.op_type.find("kernel"):
            missing.append(op)
        seen.add(op.op_type)
        for function in (*signature.functions, signature.expansion):
            if function and function not in seen:
                seen.add(function)
                pending += function_operations(function)
    return missing[::-1]


def function_operations(function: Function) -> list[Operation]:
    """What a call of `function` runs, in order."""
    return Request.of(function).operations()

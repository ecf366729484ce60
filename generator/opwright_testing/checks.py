"""What must hold for the results of every call that an op accepts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from opwright import Array, KernelError, Operand, OpwrightError, Static, String
from opwright.dtypes import dtype_kind
from opwright.extend import apply_kernel
from opwright.shapes import compatible

from opwright_testing import calls
from opwright_testing.calls import Built, Call, Given
from opwright_testing.closeness import same, show, tolerance_of
from opwright_testing.outcome import Failure

_GRAPHS = (calls.CONSTANTS, calls.KNOWN_SHAPES, calls.UNKNOWN_SIZES, calls.UNKNOWN_RANKS)


class Reference(NamedTuple):
    """A call's run in eager mode, to which all other ways to run it are held."""

    call: Call
    built: Built
    arrays: list[Array]

    @property
    def is_trivial(self) -> bool:
        """Whether the first array that the op is given, or every result, has no elements."""
        given = [item.array for _, item in self.call.items() if isinstance(item, Given)]
        has_handle = any(dtype_kind(y.dtype) == "opaque" for y in self.built.op.outputs)
        groups = [] if has_handle else [given[:1], self.arrays]
        return any(group and not any(array.size for array in group) for group in groups)

    def compare(self, kind: str, place: str, arrays: Sequence[Array]) -> None:
        results = self.built.results
        tolerance = tolerance_of(each.dtype for each in (*self.built.op.inputs, *results))
        for index, (result, got, want) in enumerate(zip(results, arrays, self.arrays, strict=True)):
            is_comparable = self.call.is_repeatable and dtype_kind(result.dtype) != "opaque"
            if is_comparable and not same(got, want, tolerance):
                problem = f"is {show(got)} in {place}, but {show(want)} in eager mode."
                raise Failure(kind, f"{self.label(index)} {problem}")

    def label(self, index: int) -> str:
        """What messages call one of the results."""
        if self.call.observer:
            return f"observed value {index}"
        return f"the output {self.built.op.call.output_label(index)}"


def run_reference(call: Call) -> Reference | OpwrightError:
    """The call's results, or the error with which the op refused it."""
    try:
        built = call.in_graph(calls.CONSTANTS) if call.graph_only else call.in_eager()
        arrays = built.run(built.results)
    except KernelError as error:
        if "read-only" in str(error):
            raise Failure("inputs", f"it writes to one of its inputs: {error}") from error
        if error.__cause__ is None:
            raise Failure("outputs", str(error)) from error
        advice = "If the call is wrong, raise ArgumentError or ShapeError, or give it @samples."
        raise Failure("crash", f"{error}\n{advice}") from error
    except OpwrightError as error:
        return error
    for label, array, _ in () if call.graph_only else call.tensors:
        if not same(built.operands[label].numpy(), array, 0):
            raise Failure("inputs", f"it changed its input {label}.")
    reference = Reference(call, built, arrays)
    for index, (result, array) in enumerate(zip(built.results, arrays, strict=True)):
        for item in array.flat if result.dtype is String else ():
            if not isinstance(item, bytes):
                problem = f"holds {item!r}, but the elements of a string tensor are bytes"
                raise Failure("outputs", f"{reference.label(index)} {problem}.")
    return reference


def check_unchanged(reference: Reference) -> None:
    """An eager result is still what it was after a call with other values of the same shapes."""
    if reference.call.graph_only:
        return
    with suppress(OpwrightError):
        reference.call.in_eager(_altered)
    arrays = reference.built.run(reference.built.results)
    for index, (now, before) in enumerate(zip(arrays, reference.arrays, strict=True)):
        if not now.dtype.hasobject and not same(now, before, 0):
            problem = "was overwritten by a later call; a kernel must not reuse its results"
            raise Failure("outputs", f"{reference.label(index)} {problem}.")


def _altered(array: Array) -> Array:
    return np.asarray(array / 2 if array.dtype.kind in "fc" else np.flip(array), array.dtype)


def check_graphs(reference: Reference) -> None:
    """Graphs agree with eager mode, and what they foretell holds, however little they know."""
    for knowledge in _GRAPHS:
        place = knowledge.place
        try:
            built = reference.call.in_graph(knowledge)
            arrays = built.run(built.results)
            foretold = list(map(_foretold, built.results))
        except OpwrightError as error:
            raise Failure("graph", f"it runs in eager mode, but not in {place}: {error}") from error
        for index, (result, array) in enumerate(zip(built.results, arrays, strict=True)):
            if not compatible(result.shape, array.shape):
                problem = f"has the static shape {result.shape} in {place}, but is {array.shape}"
                raise Failure("graph", f"{reference.label(index)} {problem}.")
            known, real = foretold[index], reference.arrays[index]
            if known is not None and reference.call.is_repeatable and not _bears_out(known, real):
                problem = f"is {show(real)}, but its value rule says {known.tolist()} in {place}"
                raise Failure("graph", f"{reference.label(index)} {problem}.")
        reference.compare("graph", place, arrays)


def _foretold(result: Operand[Any]) -> Array | None:
    has_rule = dtype_kind(result.dtype) != "opaque" and result.op.op_type.find("value_rule")
    return Static.of(result).partial if has_rule else None


def _bears_out(known: Array, array: Array) -> bool:
    if known.shape != array.shape:
        return False
    pairs = zip(known.flat, array.flat, strict=True)
    filled = np.array([real if said is None else said for said, real in pairs], array.dtype)
    dtypes = [] if array.dtype.hasobject else [array.dtype.type]
    return same(filled, array.ravel(), tolerance_of(dtypes))


def check_in_place(reference: Reference) -> None:
    """A kernel that takes `out` gives the same result when that is one of its inputs."""
    op = reference.built.op
    if not op.call.takes_out or reference.call.graph_only or reference.call.observer:
        return
    for position, operand in enumerate(op.inputs):
        if (operand.dtype, operand.shape) == (op.outputs[0].dtype, op.outputs[0].shape):
            arrays = [each.numpy() for each in op.inputs]
            place = f"a call with input {position} as `out`"
            try:
                kernel: Any = op.op_type.find("kernel")
                results = apply_kernel(op.call, kernel, arrays, out=arrays[position])
            except Exception as error:
                raise Failure("out", f"{place} fails: {type(error).__name__}: {error}") from error
            reference.compare("out", place, results)


def check_backend(reference: Reference, backend: Any) -> bool:
    """An engine or a function agrees with the kernel. False if it could not be compared."""
    call, op = reference.call, reference.built.op
    try:
        if hasattr(backend, "open"):
            built = call.in_graph(calls.KNOWN_SHAPES)
            results = built.run(built.results, backend)
        elif not (call.graph_only or call.observer):
            results = apply_kernel(op.call, backend, [each.numpy() for each in op.inputs])
        else:
            return False
    except Exception as error:
        raise Failure("backend", f"the backend fails: {type(error).__name__}: {error}") from error
    reference.compare("backend", "the backend", results)
    return call.is_repeatable

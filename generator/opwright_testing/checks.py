"""What must hold for the results of every call that an op accepts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from opwright import Array, KernelError, Operand, OpwrightError, Static, String
from opwright.dtypes import dtype_kind
from opwright.extend import apply_kernel
from opwright.shapes import compatible

from opwright_testing import calls
from opwright_testing.calls import Built, Given, Knowledge, Sample
from opwright_testing.closeness import is_identical, is_near, show
from opwright_testing.layouts import LAYOUTS
from opwright_testing.numbers import float_info, is_inexact
from opwright_testing.outcome import Failure
from opwright_testing.probes import Probes
from opwright_testing.rounding import Rounding

GRAPHS = (calls.CONSTANTS, calls.KNOWN_SHAPES, calls.UNKNOWN_SIZES, calls.UNKNOWN_RANKS)
LAID_OUT_GRAPHS = [
    calls.KNOWN_SHAPES._replace(place=f"a graph that is fed {name} arrays", laid_out=layout)
    for name, layout in LAYOUTS.items()
    if name != "contiguous"
]


@dataclass
class Baseline:
    """A call's run in eager mode, against which all other ways to run it are checked."""

    call: Sample
    built: Built
    arrays: list[Array]
    is_hard: bool = False
    _accepted: dict[tuple[str, int], Array] = field(default_factory=dict, init=False)

    @cached_property
    def probes(self) -> Probes:
        return Probes(self.call, self.arrays)

    @cached_property
    def is_trivial(self) -> bool:
        """Whether the first array that the op is given, or every result, has no elements."""
        given = [item.array for _, item in self.call.items() if isinstance(item, Given)]
        has_handle = any(dtype_kind(y.dtype) == "opaque" for y in self.built.op.outputs)
        groups = [] if has_handle else [given[:1], self.arrays]
        return any(group and not any(array.size for array in group) for group in groups)

    def compare(self, kind: str, place: str, arrays: Sequence[Array]) -> None:
        """Fail unless the results that were computed in `place` are these, but for rounding."""
        call, results = self.call, self.built.results
        is_same_kernel = kind in ("graph", "out")
        for index, (result, got, want) in enumerate(zip(results, arrays, self.arrays, strict=True)):
            is_comparable = call.is_repeatable and dtype_kind(result.dtype) != "opaque"
            accepted = (want, self._accepted.get((kind, index), want))
            if not is_comparable or any(is_identical(got, each) for each in accepted):
                continue
            wrong = None
            if (got.dtype, got.shape) == (want.dtype, want.shape):
                wrong = Rounding(self.probes, index, is_same_kernel).wrong_elements(got)
            if wrong is None or wrong.any():
                source = "in eager mode" if is_same_kernel else "from the kernel"
                problem = difference(call, got, place, want, source, wrong)
                raise Failure(kind, f"{self.label(index)} {problem}")
            self._accepted[kind, index] = got.copy()

    def label(self, index: int) -> str:
        """What messages call one of the results."""
        if self.call.observer:
            return f"observed value {index}"
        return f"the output {self.built.op.call.output_label(index)}"


def difference(
    call: Sample, got: Array, place: str, want: Array, source: str, wrong: Array | None
) -> str:
    """The end of a sentence about a result. Of several elements it shows the first wrong one."""
    if wrong is None or want.size == 1:
        return f"is {show(got)} {place}, but {show(want)} {source}."
    index = tuple(map(int, np.argwhere(wrong)[0]))
    key: Any = (*index, ...)
    beside = [t for t in call.tensors if t.array.shape == want.shape]
    inputs = "".join(f" There {t.label} is {show(t.array[key])}." for t in beside[:3])
    problem = f"at {list(index)} is {show(got[key])} {place}, but {show(want[key])} {source}"
    return f"{problem} ({wrong.sum()} of {want.size} elements differ).{inputs}"


def run_baseline(call: Sample, *, is_hard: bool) -> Baseline | OpwrightError:
    """The call's results, or the error with which the op refused it."""
    try:
        built = call.in_simplest_mode()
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
        if not is_identical(built.operands[label].numpy(), array):
            raise Failure("inputs", f"it changed its input {label}.")
    baseline = Baseline(call, built, arrays, is_hard)
    for index, (result, array) in enumerate(zip(built.results, arrays, strict=True)):
        for item in array.flat if result.dtype is String else ():
            if not isinstance(item, bytes):
                problem = f"holds {item!r}, but the elements of a string tensor are bytes"
                raise Failure("outputs", f"{baseline.label(index)} {problem}.")
    return baseline


def check_unchanged(baseline: Baseline) -> None:
    """An eager result is still what it was after a call with other values of the same shapes."""
    if baseline.call.graph_only:
        return
    baseline.call.with_arrays(altered).attempt()
    arrays = baseline.built.run(baseline.built.results)
    for index, (now, before) in enumerate(zip(arrays, baseline.arrays, strict=True)):
        if not now.dtype.hasobject and not is_identical(now, before):
            problem = "was overwritten by a later call; a kernel must not reuse its results"
            raise Failure("outputs", f"{baseline.label(index)} {problem}.")


def altered(tensor: Given) -> Array:
    """Other values, which the op is likely to take as well."""
    array = tensor.array
    return np.asarray(array / 2 if array.dtype.kind in "fc" else np.flip(array), array.dtype)


def check_graphs(baseline: Baseline, graphs: Iterable[Knowledge]) -> None:
    """Graphs agree with eager mode, and what they foretell holds, however little they know."""
    for knowledge in graphs:
        place = knowledge.place
        try:
            built = baseline.call.in_graph(knowledge)
            arrays = built.run(built.results)
            foretold = list(map(_foretold, built.results))
        except OpwrightError as error:
            raise Failure("graph", f"it runs in eager mode, but not in {place}: {error}") from error
        for index, (result, array) in enumerate(zip(built.results, arrays, strict=True)):
            if not compatible(result.shape, array.shape):
                problem = f"has the static shape {result.shape} in {place}, but is {array.shape}"
                raise Failure("graph", f"{baseline.label(index)} {problem}.")
            known, real = foretold[index], baseline.arrays[index]
            if known is not None and baseline.call.is_repeatable and not _bears_out(known, real):
                problem = f"is {show(real)}, but its value rule says {known.tolist()} in {place}"
                raise Failure("graph", f"{baseline.label(index)} {problem}.")
        baseline.compare("graph", f"in {place}", arrays)


def _foretold(result: Operand[Any]) -> Array | None:
    has_rule = dtype_kind(result.dtype) != "opaque" and result.op.op_type.find("value_rule")
    return Static.of(result).partial if has_rule else None


def _bears_out(known: Array, array: Array) -> bool:
    if known.shape != array.shape:
        return False
    pairs = zip(known.flat, array.flat, strict=True)
    filled = np.array([real if said is None else said for said, real in pairs], array.dtype)
    dtype = array.dtype.type
    return is_near(filled, array.ravel(), 4 * float_info(dtype).eps if is_inexact(dtype) else 0)


def check_in_place(baseline: Baseline) -> None:
    """A kernel that takes `out` gives the same result when that is one of its inputs."""
    op = baseline.built.op
    if not op.call.takes_out or baseline.call.graph_only or baseline.call.observer:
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
            baseline.compare("out", f"in {place}", results)

"""Runs one workload in both libraries, and holds the results to each other."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from opwright import Array, Eager
from opwright_ops import op_class
from timing import Clock, best_times, peak_bytes

from op_speed.inputs import WORKLOADS, fresh_inputs

HEADER = f"{'op':42}{'ours, ms':>10}{'TF, ms':>10}{'ratio':>8}{'memory':>8}"
TOLERANCE = 2e-3
"""Of the largest value. Both sides round differently in long float32 sums."""
SMALL_BYTES = 1 << 16
"""Below this, the memory of a call is that of Python's own objects, so it counts as this much."""


class Mismatch(Exception):
    """The two libraries disagree."""


class Result(NamedTuple):
    op: str
    ours: float
    theirs: float
    memory: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def __str__(self) -> str:
        times = f"{self.ours * 1e3:10.3f}{self.theirs * 1e3:10.3f}"
        return f"{self.op:42}{times}{self.ratio:8.2f}{self.memory:8.1f}"


@cache
def group_of(op: str) -> str:
    return op_class(op).__module__.split(".")[1]


def measure(op: str, rounds: int, clock: Clock) -> Result:
    inputs, (_, attrs, compare) = fresh_inputs(op), WORKLOADS[op]
    scope, create = Eager().scope, op_class(op).create
    operands, tensors = _converted(scope.constant, inputs), _converted(tf.constant, inputs)
    generated_function = getattr(tf.raw_ops, op).__wrapped__

    def ours() -> list[Array]:
        return [np.asarray(y, order="C") for y in create(scope, *operands, **attrs).op.outputs]

    def theirs() -> Any:
        return generated_function(*tensors, **attrs)

    outputs, expected = ours(), theirs()
    names = getattr(expected, "_fields", ["output"] * len(outputs))
    if len(tf.nest.flatten(expected)) != len(names):
        names = ["output"] * len(outputs)
    for name, got, want in zip(names, outputs, tf.nest.flatten(expected), strict=True):
        _check(name, got, np.asarray(want), compare)
    held = sum(_bytes(np.asarray(x)) for x in tf.nest.flatten(operands))
    needed = max(held + sum(map(_bytes, outputs)), SMALL_BYTES)
    memory = (held + peak_bytes(ours)) / needed
    our_time, their_time = best_times([ours, theirs], rounds=rounds, clock=clock)
    return Result(op, our_time, their_time, memory)


def _converted(convert: Callable[[Any], Any], inputs: list[Any]) -> list[Any]:
    return [list(map(convert, x)) if isinstance(x, list) else convert(x) for x in inputs]


def _bytes(x: Array) -> int:
    return x.nbytes + (sum(map(sys.getsizeof, x.flat)) if x.dtype.hasobject else 0)


def _check(name: str, got: Array, want: Array, compare: dict[str, str]) -> None:
    if compare.get(name) == "ignore":
        return
    if (got.dtype, got.shape) != (want.dtype, want.shape):
        raise Mismatch(f"{name} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}")
    if compare.get(name) == "abs":
        got, want = abs(got), abs(want)
    if want.dtype.kind in "fc":
        scale = abs(want[np.isfinite(want)]).max(initial=0)
        same = np.isclose(got, want, TOLERANCE, TOLERANCE * scale, equal_nan=True)
    else:
        same = np.asarray(got == want)
    if not same.all():
        raise Mismatch(f"{name} has {got[~same][:3]} for {want[~same][:3]}")

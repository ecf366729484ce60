"""The table of workloads, and seeded makers of their inputs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from opwright import Array

SIDE = 1000
SQUARE = (SIDE, SIDE)
MILLION = SIDE * SIDE
IMAGES = (8, 64, 64, 32)
VOLUMES = (2, 16, 32, 32, 32)


class Workload(NamedTuple):
    make_inputs: Callable[[], list[Any]]
    attrs: dict[str, Any]
    compare: dict[str, str]
    """By output: "abs" if its sign is not unique, "ignore" if it is unspecified."""


WORKLOADS: dict[str, Workload] = {}
_generator = np.random.default_rng(0)


def workload(
    ops: str,
    make_inputs: Callable[[], list[Any]],
    compare: dict[str, str] | None = None,
    **attrs: Any,
) -> None:
    """Register one call for each of the space-separated ops. A list is a list input."""
    WORKLOADS.update(dict.fromkeys(ops.split(), Workload(make_inputs, attrs, compare or {})))


def fresh_inputs(op: str) -> list[Any]:
    """The op's inputs, which are the same whichever other ops have run."""
    _generator.bit_generator.state = np.random.default_rng(0).bit_generator.state
    return WORKLOADS[op].make_inputs()


def normal(*shape: int) -> Array:
    return _generator.standard_normal(shape or SQUARE, np.float32)


def uniform(low: float, high: float, shape: tuple[int, ...] = SQUARE) -> Array:
    return _generator.uniform(low, high, shape).astype(np.float32)


def complexes(*shape: int) -> Array:
    return normal(*shape) + 1j * normal(*shape)


def integers(high: int, *shape: int) -> Array:
    return _generator.integers(0, high, shape or SQUARE, np.int32)


def permutation(length: int) -> Array:
    return _generator.permutation(length).astype(np.int32)


def booleans() -> Array:
    return normal() > 0


def i32(*values: Any) -> Array:
    return np.array(values, np.int32)


def i64(*values: Any) -> Array:
    return np.array(values, np.int64)

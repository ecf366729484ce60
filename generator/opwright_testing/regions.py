"""Makes up the bodies of `func` attrs that have a signature."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from opwright import DType, Operand, OpType, Scope, String
from opwright.dtypes import dtype_kind, dtype_name
from opwright.extend import operators_in

_ORDERED = ("int", "float")


class _Result(NamedTuple):
    source: str
    build: Callable[[Scope, Sequence[Operand[Any]]], Operand[Any]]


@dataclass(frozen=True)
class Region:
    """A callable whose `repr` is Python that does the same."""

    op_type: OpType
    results: tuple[_Result, ...]

    def __call__(self, scope: Scope, *operands: Operand[Any]) -> list[Operand[Any]]:
        with operators_in(scope, self.op_type):
            return [result.build(scope, operands) for result in self.results]

    def __repr__(self) -> str:
        return f"lambda scope, *x: [{', '.join(result.source for result in self.results)}]"


def make_region(
    op_type: OpType, takes: Sequence[DType], gives: Sequence[DType], *, may_loop: bool
) -> Region:
    """Each number is a sum of arguments, which no order of reduction changes.

    A bool compares two arguments. With `may_loop` it tests for a range that doubling soon leaves.
    """
    results = []
    for position, dtype in enumerate(gives):
        alike = [at for at, each in enumerate(takes) if each is dtype]
        places = [at for at in alike if at % len(gives) == position] or alike
        if dtype is np.bool_ and (not places or (may_loop and len(gives) == 1)):
            results.append(_test(takes, may_loop=may_loop))
        else:
            results.append(_sum(places, dtype) if places else _constant(1, dtype))
    return Region(op_type, tuple(results))


def _sum(places: Sequence[int], dtype: DType) -> _Result:
    first, last = places[0], places[-1]
    if dtype_kind(dtype) not in (*_ORDERED, "complex"):
        return _Result(f"x[{last}]", lambda scope, x: x[last])
    return _Result(f"x[{first}] + x[{last}]", lambda scope, x: x[first] + x[last])


def _test(takes: Sequence[DType], *, may_loop: bool) -> _Result:
    if not takes or dtype_kind(takes[0]) not in _ORDERED:
        return _constant(0, np.bool_)
    if takes[0] in takes[1:] and not may_loop:
        other = takes.index(takes[0], 1)
        return _Result(f"x[0] < x[{other}]", lambda scope, x: x[0] < x[other])
    return _Result("(x[0] > 0) & (x[0] < 5)", lambda scope, x: (x[0] > 0) & (x[0] < 5))


def _constant(number: int, dtype: DType) -> _Result:
    value = "a" if dtype is String else bool(number) if dtype is np.bool_ else number
    source = f"scope.constant({value!r}, {dtype_name(dtype)!r})"
    return _Result(source, lambda scope, x: scope.constant(value, dtype))

"""Checks that functions fit the ops that call them, and the static shapes of their results."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from opwright import ArgumentError, DType, DTypeError, Function, Shape, Static, shape_rule
from opwright.dtypes import dtype_name
from opwright.shapes import common
from opwright.spec import counted

Callee = Function | str


@shape_rule("If", "StatelessIf")
def _if_shape(
    cond: Static,
    input: list[Static],
    *,
    Tout: Sequence[DType],
    then_branch: Callee,
    else_branch: Callee,
    output_shapes: Sequence[Shape],
) -> list[Shape]:
    branches = {"then_branch": then_branch, "else_branch": else_branch}
    return _result_shapes(branches, input, Tout, output_shapes)


@shape_rule("Case", "StatelessCase")
def _case_shape(
    branch_index: Static,
    input: list[Static],
    *,
    Tout: Sequence[DType],
    branches: Sequence[Callee],
    output_shapes: Sequence[Shape],
) -> list[Shape]:
    labelled = {f"branches[{index}]": branch for index, branch in enumerate(branches)}
    return _result_shapes(labelled, input, Tout, output_shapes)


@shape_rule("PartitionedCall", "StatefulPartitionedCall")
def _call_shape(args: list[Static], *, Tout: Sequence[DType], f: Callee) -> list[Shape]:
    return _result_shapes({"f": f}, args, Tout, ())


@shape_rule("While", "StatelessWhile")
def _while_shape(
    input: list[Static],
    *,
    T: Sequence[DType],
    cond: Callee,
    body: Callee,
    output_shapes: Sequence[Shape],
) -> list[Shape]:
    if isinstance(cond, Function):
        _require_dtypes("cond takes", [x.dtype for x in cond.inputs], T)
        if len(cond.outputs) != 1:
            raise ArgumentError(f"cond gives {counted(len(cond.outputs), 'result')}, not one.")
    shapes = _result_shapes({"body": body}, input, T, output_shapes)
    # The body may never run.
    return [common(first.shape, last) for first, last in zip(input, shapes, strict=True)]


def _result_shapes(
    functions: dict[str, Callee],
    arguments: Sequence[Static],
    dtypes: Sequence[DType],
    declared: Sequence[Shape],
) -> list[Shape]:
    candidates: list[list[Shape]] = []
    for label, function in functions.items():
        if isinstance(function, str):
            candidates.append([None] * len(dtypes))
            continue
        given = [argument.dtype for argument in arguments]
        _require_dtypes(f"{label} takes", [x.dtype for x in function.inputs], given)
        _require_dtypes(f"{label} gives", [y.dtype for y in function.outputs], dtypes)
        candidates.append([y.shape for y in function.outputs])
    if not declared:
        return [reduce(common, shapes) for shapes in zip(*candidates, strict=True)]
    return list(declared)


def _require_dtypes(subject: str, found: Sequence[DType], wanted: Sequence[DType]) -> None:
    if list(found) != list(wanted):
        a, b = (", ".join(map(dtype_name, dtypes)) for dtypes in (found, wanted))
        raise DTypeError(f"{subject} ({a}), but the op needs ({b}).")

"""Creates If, Case, While and call ops from functions.

An operation cannot gain outputs later, so each of these ops also gives out, from the start, the
values that its gradient could not compute again. A run that reads none of them skips that work.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright import DType, Function, Operand, Operation, Scope, String, Variant, same_tensor
from opwright.dtypes import dtype_kind
from opwright.extend import environment_of, unique_function_name
from opwright.shapes import common
from opwright_ops.control import (
    Case,
    If,
    PartitionedCall,
    StatefulPartitionedCall,
    StatelessCase,
    StatelessIf,
    StatelessWhile,
    While,
)
from opwright_ops.lists import EmptyTensorList, TensorListPushBack

from opwright_flow.body import Operands, stateful_operations, unrepeatable_values

__opwright_plumbing__ = True

_HISTORY = "step.history"
"""Starts the name of each op that records a loop's value. Names survive saving and loading."""


def with_residuals(functions: Sequence[Function]) -> list[Function]:
    """The same alternatives with more outputs: the unrepeatable values of each, or fillers."""
    residuals = [
        (function, value)
        for function in functions
        for value in unrepeatable_values(function)
        if value not in set(function.outputs)
    ]
    return [
        function.with_outputs(
            function.outputs
            + tuple(
                value
                if owner is function
                else _filler(environment_of(function.graph).scope, value.dtype)
                for owner, value in residuals
            )
        )
        for function in functions
    ]


def _filler(scope: Scope, dtype: DType) -> Operand[Any]:
    if dtype is Variant:
        return _empty_list(scope, Variant)
    return scope.constant(
        b"" if dtype is String else False if dtype_kind(dtype) == "bool" else 0, dtype
    )


def _empty_list(scope: Scope, dtype: DType) -> Operand[Any]:
    return EmptyTensorList.create(scope, -1, -1, element_dtype=dtype)


def add_call(scope: Scope, function: Function, arguments: Operands) -> Operation:
    op = StatefulPartitionedCall if stateful_operations([function]) else PartitionedCall
    return op.create(scope, arguments, Tout=[y.dtype for y in function.outputs], f=function).op


def add_if(
    scope: Scope, cond: Operand[Any], branches: Sequence[Function], arguments: Operands
) -> Operation:
    op = If if stateful_operations(branches) else StatelessIf
    then, other = with_residuals(branches)
    results = _result_attrs([then, other])
    return op.create(scope, cond, arguments, then_branch=then, else_branch=other, **results).op


def add_case(
    scope: Scope, index: Operand[Any], branches: Sequence[Function], arguments: Operands
) -> Operation:
    op = Case if stateful_operations(branches) else StatelessCase
    branches = with_residuals(branches)
    return op.create(scope, index, arguments, branches=branches, **_result_attrs(branches)).op


def _result_attrs(branches: Sequence[Function]) -> dict[str, Any]:
    shapes = [y.shape for y in branches[0].outputs]
    for branch in branches[1:]:
        shapes = [common(shape, y.shape) for shape, y in zip(shapes, branch.outputs, strict=True)]
    return {"Tout": [y.dtype for y in branches[0].outputs], "output_shapes": shapes}


def add_while(
    scope: Scope, cond: Function, body: Function, arguments: Operands, *, record: bool = False
) -> Operation:
    """A loop. If it has state, or with `record`, it lists each step's values for its gradient."""
    stateful = bool(stateful_operations([cond, body]))
    if stateful or record:
        cond, body, dtypes = _recording(cond, body)
        arguments = [*arguments, *(_empty_list(scope, dtype) for dtype in dtypes)]
    op = While if stateful else StatelessWhile
    shapes = [x.shape for x in body.inputs]
    return op.create(scope, arguments, cond=cond, body=body, output_shapes=shapes).op


def _recording(cond: Function, body: Function) -> tuple[Function, Function, list[DType]]:
    inside = environment_of(body.graph).scope
    changing = [x for position, x in enumerate(body.inputs) if not is_invariant(body, position)]
    # The first list only counts the steps.
    values = [inside.constant(0), *changing, *unrepeatable_values(body)]
    lists, ignored = (
        tuple(scope.placeholder(Variant, ()) for _ in values)
        for scope in (inside, environment_of(cond.graph).scope)
    )
    longer = tuple(
        TensorListPushBack.create(inside, items, value, name=_HISTORY)
        for items, value in zip(lists, values, strict=True)
    )
    return (
        _extended(cond, ignored, ()),
        _extended(body, lists, longer),
        [value.dtype for value in values],
    )


def _extended(function: Function, inputs: Operands, outputs: Operands) -> Function:
    return Function(
        unique_function_name(function.name),
        function.graph,
        [*function.inputs, *inputs],
        [*function.outputs, *outputs],
        function.effects,
    )


def history(loop: Operation, body: Function) -> dict[Operand[Any], Operand[Any]]:
    """For each value of `body` that `loop` records, the list of it with one item per step."""
    return {
        y.op.inputs[1]: items
        for y, items in zip(body.outputs, loop.outputs, strict=True)
        if y.op.type == "TensorListPushBack" and y.op.name.startswith(_HISTORY)
    }


def is_invariant(body: Function, position: int) -> bool:
    """Whether a loop's body gives one of its variables back unchanged."""
    value = body.outputs[position]
    while value.op.type == "Identity":
        value = value.op.inputs[0]
    return same_tensor(value, body.inputs[position])

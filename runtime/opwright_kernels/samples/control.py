"""Samples of the ops that call functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Array, Function, Operand, Scope, samples, trace
from opwright.dtypes import as_dtype, dtype_kind
from opwright_ops.control import OptionalFromValue

from opwright_kernels.samples.common import Arguments, outputs

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _powers(inputs: Sequence[Operand[Any]], power: int) -> list[Operand[Any]]:
    """The floats raised to a power, and the others as they are."""
    return [x**power if dtype_kind(x.dtype) in ("float", "complex") else x for x in inputs]


def _function(values: Sequence[Array], power: int) -> Function:
    types = [(as_dtype(value.dtype), None) for value in values]
    return trace(lambda scope, *inputs: _powers(inputs, power), types)


def _values(draw: Sampler, attr: str) -> list[Array]:
    """The arguments, of which the first is a float, so that there is a gradient."""
    draw.observe(outputs)
    return [draw.values(t, draw.shape(), 0.5, 1.5) for t in (np.float64, *draw.attr(attr)[1:])]


@samples("If", "StatelessIf", "Case", "StatelessCase", "PartitionedCall", "StatefulPartitionedCall")
def calls(draw: Sampler) -> Arguments:
    values = _values(draw, "Tin")
    square, cube = _function(values, 2), _function(values, 3)
    given: Arguments = {
        "input": values,
        "args": values,
        "Tout": [as_dtype(x.dtype) for x in values],
    }
    given |= {"f": square, "then_branch": square, "else_branch": cube, "branches": [square, cube]}
    given["output_shapes"] = draw.choice([None, [x.shape for x in values]])
    names = (*draw.input_names, *draw.attr_names)
    return {name: value for name, value in given.items() if name in names}


@samples("While", "StatelessWhile")
def loop(draw: Sampler) -> Arguments:
    values = _values(draw, "T")
    types = [(np.int32, ()), *((as_dtype(x.dtype), None) for x in values)]

    def step(scope: Scope, left: Operand[Any], *rest: Operand[Any]) -> list[Operand[Any]]:
        return [left - 1, *_powers(rest, 2)]

    return {
        "input": [np.int32(draw.integer(0, 2)), *values],
        "cond": trace(lambda scope, left, *rest: left > 0, types),
        "body": trace(step, types),
        "output_shapes": None,
    }


@samples("StringFormat")
def formatting(draw: Sampler) -> Arguments:
    return {"inputs": [draw.values(draw.choice([np.float32, np.int64, np.bool_]), draw.shape())]}


@samples("Print", "PrintV2")
def silent_printing(draw: Sampler) -> Arguments:
    if draw.op_name == "PrintV2":
        return {"input": "", "end": ""}
    draw.observe(outputs)
    return {"first_n": 0}


@samples("OptionalFromValue", "OptionalGetValue")
def optionals(draw: Sampler) -> Arguments:
    draw.without_gradient()
    if draw.op_name == "OptionalFromValue":
        return {}
    x = draw.values(np.int32, draw.shape())
    optional = draw.made_by(lambda scope, x: OptionalFromValue.create(scope, [x]), x=x)
    return {"optional": optional, "output_types": [np.int32], "output_shapes": [x.shape]}

"""Samples of the ops on variables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Operand, Operation, Resource, Scope, samples
from opwright_ops.state import AssignVariableOp, ReadVariableOp, VarHandleOp

from opwright_kernels.samples.common import Arguments, indices, outputs, rows

if TYPE_CHECKING:
    from opwright_testing import Sampler


def variable(scope: Scope, **initial: Operand[Any]) -> Operand[Any]:
    """The handle of a new variable, which starts as the one operand that is given."""
    [value] = initial.values()
    handle = VarHandleOp.create(scope, value.dtype, value.shape)
    AssignVariableOp.create(scope, handle, value)
    return handle


def variables_afterwards(scope: Scope, op: Operation) -> list[Operand[Any]]:
    dtype = op.attrs.get("dtype") or op.attrs["T"]
    return [ReadVariableOp.create(scope, x, dtype) for x in op.inputs if x.dtype is Resource]


def _variable(
    draw: Sampler, name: str, shape: Sequence[int], low: float | None = None
) -> Arguments:
    dtype = next((draw.attr(k) for k in ("dtype", "T") if k in draw.attr_names), np.float32)
    return {name: draw.made_by(variable, **{name: draw.values(dtype, shape, low)})}


@samples(
    "ReadVariableOp",
    "VarIsInitializedOp",
    "VariableShape",
    "DestroyResourceOp",
    "DisableCopyOnRead",
)
def of_a_variable(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    return _variable(draw, draw.input_names[0], draw.shape())


@samples(
    *(f"Assign{name}VariableOp" for name in ("", "Add", "Sub")),
    *(f"ResourceApply{name}" for name in ("Adam", "GradientDescent", "KerasMomentum", "Momentum")),
    *(f"ResourceApply{name}" for name in ("Adagrad", "AdagradV2", "RMSProp")),
)
def update(draw: Sampler) -> Arguments:
    draw.observe(variables_afterwards)
    shape = draw.shape()
    given: Arguments = {}
    for name in draw.input_names:
        if draw.dtype(name) is Resource:
            given |= _variable(draw, name, shape, low=1)
        elif name in ("value", "grad", "delta"):
            given[name] = draw.array(name, shape)
        else:
            given[name] = draw.array(name, (), 0.1, 0.9)
    return given


@samples("ResourceGather")
def gather(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    shape = draw.shape(1)
    along = draw.integer(0, len(shape) - 1)
    picks = indices(draw, "indices", shape[along], shape[:along] + draw.shape(0, 2))
    return _variable(draw, "resource", shape) | {"indices": picks, "batch_dims": along}


@samples(
    *(f"ResourceScatter{name}" for name in ("Add", "Div", "Max", "Min", "Mul", "Sub", "Update"))
)
def scatter(draw: Sampler) -> Arguments:
    draw.observe(variables_afterwards)
    shape = draw.shape(1)
    picks = indices(draw, "indices", shape[0], draw.shape(0, 2))
    updates = draw.array("updates", draw.choice([picks.shape + shape[1:], ()]))
    return _variable(draw, "resource", shape) | {"indices": picks, "updates": updates}


@samples("ResourceGatherNd", *(f"ResourceScatterNd{name}" for name in ("Add", "Sub", "Update")))
def at_places(draw: Sampler) -> Arguments:
    shape = draw.shape(1)
    places = rows(draw, "indices", shape[: draw.integer(1, len(shape))], draw.shape(1, 2))
    given = _variable(draw, draw.input_names[0], shape) | {"indices": places}
    draw.observe(variables_afterwards if "updates" in draw.input_names else outputs)
    if "updates" in draw.input_names:
        given["updates"] = draw.array("updates", places.shape[:-1] + shape[places.shape[-1] :])
    return given


@samples("ResourceStridedSliceAssign")
def assign_slice(draw: Sampler) -> Arguments:
    draw.observe(variables_afterwards)
    shape = draw.shape(1)
    bounds = {"begin": [draw.size()], "end": [draw.size()], "strides": [draw.choice([1, -1])]}
    return _variable(draw, "ref", shape) | bounds | {"value": draw.array("value", shape[1:])}

"""Samples of the ops that only old model files have."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Array, Operand, Operation, Scope, samples
from opwright.extend import zeros
from opwright_ops import Ops

from opwright_kernels.samples.common import Arguments, indices, outputs, parts

if TYPE_CHECKING:
    from opwright_testing import Sampler


def variable(scope: Scope, **given: Operand[Any]) -> Operand[Any]:
    [initial] = given.values()
    legacy = Ops.create(scope).legacy
    ref = legacy.variable_v2(initial.shape, initial.dtype)
    legacy.assign(ref, initial)
    return ref


def assigned(scope: Scope, op: Operation) -> list[Operand[Any]]:
    """A variable has no value until it is given one."""
    [ref], sizes = op.outputs, op.attrs["shape"]
    value = scope.constant(zeros(sizes, ref.dtype), ref.dtype)
    return [Ops.create(scope).legacy.assign(ref, value)]


@samples("Variable", "VariableV2")
def new_variable(draw: Sampler) -> Arguments:
    draw.graph_only()
    draw.observe(assigned)
    return {"shape": draw.shape()}


@samples("ApplyGradientDescent", "Assign", "AssignAdd", "AssignSub", "IsVariableInitialized")
def update(draw: Sampler) -> Arguments:
    draw.graph_only()
    name, *others = draw.input_names
    initial = draw.array(name)
    given = {last: draw.array(last, initial.shape) for last in others[-1:]}
    return {name: draw.made_by(variable, initial=initial), **given}


@samples("ApplyAdagrad", "ApplyAdam", "ApplyMomentum", "ApplyRMSProp")
def optimize(draw: Sampler) -> Arguments:
    draw.graph_only()
    given: Arguments = {}
    shape = draw.shape()
    for name in draw.input_names:
        if name in ("var", "accum", "m", "v", "ms", "mom"):
            given[name] = draw.made_by(variable, **{name: draw.array(name, shape, low=1)})
        else:
            given[name] = draw.array(name, shape if name == "grad" else (), 0.1, 0.9)
    return given


@samples("ScatterAdd", "ScatterSub", "ScatterUpdate")
def scatter(draw: Sampler) -> Arguments:
    draw.graph_only()
    initial = draw.array("ref", draw.shape(1))
    picks = indices(draw, "indices", len(initial), draw.shape(1, 2))
    updates = draw.array("updates", picks.shape + initial.shape[1:])
    return {"ref": draw.made_by(variable, initial=initial), "indices": picks, "updates": updates}


def stack(scope: Scope, *, first: Operand[Any]) -> Operand[Any]:
    legacy = Ops.create(scope).legacy
    handle = legacy.stack_v2(2, first.dtype)
    legacy.stack_push_v2(handle, first)
    return handle


@samples("StackPopV2", "StackPushV2")
def of_a_stack(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    dtype = draw.attr(draw.attr_names[0])
    return {"handle": draw.made_by(stack, first=draw.values(dtype, draw.shape()))}


def tensor_array(scope: Scope, *, items: Operand[Any], places: Operand[np.int32]) -> Arguments:
    """An array that holds `items` at `places`, and can grow."""
    ops = Ops.create(scope)
    handle, flow = ops.legacy.tensor_array_v3(0, items.dtype, dynamic_size=True)
    flow = ops.legacy.tensor_array_scatter_v3(handle, places, items, flow)
    return {"handle": handle, "flow_in": flow}


def _array(draw: Sampler, items: Array) -> Arguments:
    made = draw.made_by(tensor_array, items=items, places=np.arange(len(items), dtype=np.int32))
    return {name: made for name in draw.input_names if name in ("handle", "flow_in")}


@samples(
    *(f"TensorArray{name}V3" for name in ("Close", "Concat", "Gather", "Grad", "Read", "Size"))
)
def read(draw: Sampler) -> Arguments:
    draw.observe(outputs)
    dtype = draw.attr("dtype") if "dtype" in draw.attr_names else np.float32
    items = draw.values(dtype, [draw.size(1), *draw.shape(int("Concat" in draw.op_name), 2)])
    places = [draw.integer(0, len(items) - 1) for _ in range(draw.size(1))]
    given = {"index": places[0], "indices": places}
    given |= {"element_shape": draw.choice([None, items.shape[1:]])}
    given |= {"element_shape_except0": draw.choice([None, items.shape[2:]])}
    names = (*draw.input_names, *draw.attr_names)
    return _array(draw, items) | {name: value for name, value in given.items() if name in names}


def concatenated(scope: Scope, op: Operation) -> list[Operand[Any]]:
    legacy = Ops.create(scope).legacy
    return [legacy.tensor_array_concat_v3(op.inputs[0], op.outputs[0], op.attrs["T"]).value]


@samples("TensorArrayScatterV3", "TensorArraySplitV3", "TensorArrayWriteV3")
def write(draw: Sampler) -> Arguments:
    draw.observe(concatenated)
    shape = draw.shape(1, 2)
    if draw.op_name == "TensorArraySplitV3":
        given = {
            "value": draw.array("value", shape),
            "lengths": parts(draw, shape[0], draw.size(1)),
        }
        return _array(draw, draw.values(draw.attr("T"), [0, *shape])) | given
    items = draw.values(draw.attr("T"), [draw.size(), *shape])
    if draw.op_name == "TensorArrayWriteV3":
        return _array(draw, items) | {"index": len(items), "value": draw.array("value", shape)}
    places = [len(items) + each for each in draw.permutation(draw.size(1))]
    value = draw.array("value", [len(places), *shape])
    return _array(draw, items) | {"indices": places, "value": value}

"""Samples of the ops on tensor lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import DType, Operand, Operation, Scope, Variant, samples
from opwright_ops.lists import TensorListConcat, TensorListFromTensor, TensorListStack

from opwright_kernels.samples.common import Arguments, by_position, parts

if TYPE_CHECKING:
    from opwright_testing import Sampler


def tensor_list(scope: Scope, *, items: Operand[Any]) -> Operand[Any]:
    return TensorListFromTensor.create(scope, items, -1)


def _observe_items(draw: Sampler, dtype: DType, shape: Sequence[int]) -> None:
    """Each list among the outputs is checked by its items, which have this shape."""

    def stacked(scope: Scope, op: Operation) -> list[Operand[Any]]:
        sizes = np.array(shape, np.int32)
        return [
            TensorListStack.create(scope, y, sizes, dtype) if y.dtype is Variant else y
            for y in op.outputs
        ]

    draw.observe(stacked)


@samples(
    "EmptyTensorList",
    *(
        f"TensorList{name}"
        for name in (
            *("Concat", "ConcatV2", "ElementShape", "FromTensor", "Gather", "GetItem", "Length"),
            *("PopBack", "PushBack", "Reserve", "Resize", "Scatter", "ScatterIntoExistingList"),
            *("ScatterV2", "SetItem", "Stack"),
        )
    ),
)
def lists(draw: Sampler) -> Arguments:
    """The ops agree on what their inputs' names mean, so each takes its own from one list."""
    dtype = draw.attr("element_dtype") if "element_dtype" in draw.attr_names else np.float64
    length, shape = draw.size(), draw.shape(int("Concat" in draw.op_name), 2)
    _observe_items(draw, dtype, shape)
    places = [draw.integer(0, length - 1) for _ in range(draw.size() if length else 0)]
    item, items = draw.values(dtype, shape), draw.values(dtype, [len(places), *shape])
    given = {
        "input_handle": draw.made_by(tensor_list, items=draw.values(dtype, [length, *shape])),
        "element_shape": draw.choice([shape, [-1] * len(shape), -1]),
        "tensor": item if draw.op_name == "TensorListPushBack" else items,
        "item": item,
        "index": draw.integer(0, length - 1),
        "indices": places,
        "size": draw.size(),
        "num_elements": length,
        "max_num_elements": draw.choice([-1, length]),
        "leading_dims": draw.choice([[], list(shape[:1]) * length]),
    }
    static: dict[str, Arguments] = {
        "TensorListConcat": {"element_shape": None},
        "TensorListStack": {"num_elements": draw.choice([None, length])},
    }
    return {name: given[name] for name in draw.input_names} | static.get(draw.op_name, {})


@samples("TensorListSplit")
def split(draw: Sampler) -> Arguments:
    tensor = draw.array("tensor")
    dtype = draw.dtype("tensor")
    draw.observe(lambda scope, op: TensorListConcat.create(scope, op.outputs[0], dtype).op.outputs)
    return by_position(
        draw, tensor, [-1, *tensor.shape[1:]], parts(draw, len(tensor), draw.size(1))
    )

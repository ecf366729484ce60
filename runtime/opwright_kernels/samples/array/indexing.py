"""Samples of the ops that pick or place elements."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import samples

from opwright_kernels.samples.common import Arguments, axis, by_position, indices, rows

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _arrays(draw: Sampler, shapes: dict[str, tuple[int, ...]]) -> Arguments:
    """An array for each of these inputs that the op has."""
    return {name: draw.array(name, shapes[name]) for name in draw.input_names if name in shapes}


@samples("Slice")
def slice_(draw: Sampler) -> Arguments:
    x = draw.array("input")
    begin = [draw.integer(0, size - 1) for size in x.shape]
    sizes = [draw.integer(-1, size - start) for size, start in zip(x.shape, begin, strict=True)]
    return by_position(draw, x, begin, sizes)


def _subscript(draw: Sampler, shape: Sequence[int]) -> list[Any]:
    """A NumPy subscript for a tensor of this shape."""
    key: list[Any] = []
    for size in shape:
        start, stop = (draw.choice([None, None, draw.integer(-size, size)]) for _ in range(2))
        span = slice(start, stop, draw.choice([1, -1, 2]))
        key.append(axis(draw, size) if size and draw.integer(0, 3) == 3 else span)
    first, last = sorted(draw.integer(0, len(key)) for _ in range(2))
    key = draw.choice([key, key[:last], [*key[:first], ..., *key[last:]]])
    if draw.integer(0, 3) == 3:
        key.insert(draw.integer(0, len(key)), None)
    return key


def _encoded(key: Sequence[Any]) -> Arguments:
    spans = [k if isinstance(k, slice) else slice(k if type(k) is int else 0, 0, 1) for k in key]
    flags = {
        "begin_mask": [span.start is None for span in spans],
        "end_mask": [span.stop is None for span in spans],
        "ellipsis_mask": [k is ... for k in key],
        "new_axis_mask": [k is None for k in key],
        "shrink_axis_mask": [type(k) is int for k in key],
    }
    return {
        "begin": [span.start or 0 for span in spans],
        "end": [span.stop or 0 for span in spans],
        "strides": [span.step for span in spans],
        **{name: sum(bit << at for at, bit in enumerate(bits)) for name, bits in flags.items()},
    }


@samples("StridedSlice", "StridedSliceGrad", "TensorStridedSliceUpdate")
def strided_slice(draw: Sampler) -> Arguments:
    shape = draw.shape()
    key = _subscript(draw, shape)
    picked = np.zeros(shape)[tuple(key)].shape
    shapes = {"input": shape, "dy": picked, "value": picked}
    given = _arrays(draw, shapes)
    return _encoded(key) | given | ({} if "input" in given else {"shape": shape})


@samples("Gather")
def gather(draw: Sampler) -> Arguments:
    params = draw.array("params")
    return by_position(draw, params, indices(draw, "indices", len(params), draw.shape(0, 2)))


@samples("GatherV2")
def gather_v2(draw: Sampler) -> Arguments:
    params = draw.array("params", draw.shape(1))
    along = axis(draw, params.ndim)
    batch = params.shape[: draw.integer(0, along % params.ndim)]
    picks = indices(draw, "indices", params.shape[along], batch + draw.shape(0, 2))
    return by_position(draw, params, picks, along) | {"batch_dims": len(batch)}


@samples(
    "GatherNd",
    "ScatterNd",
    *(f"TensorScatter{name}" for name in ("Add", "Max", "Min", "Sub", "Update")),
)
def by_index_rows(draw: Sampler) -> Arguments:
    shape = draw.shape()
    depth = len(shape) - draw.integer(0, len(shape))
    picks = rows(draw, "indices", shape[:depth], draw.shape(0, 2))
    shapes = {"params": shape, "tensor": shape, "updates": picks.shape[:-1] + shape[depth:]}
    given = _arrays(draw, shapes)
    given |= {"indices": picks, "bad_indices_policy": draw.choice([None, "ERROR", "IGNORE"])}
    return given | ({"shape": shape} if "shape" in draw.input_names else {})


@samples("DynamicPartition")
def dynamic_partition(draw: Sampler) -> Arguments:
    data = draw.array("data")
    shape = data.shape[: draw.integer(0, data.ndim)]
    return by_position(draw, data, indices(draw, "partitions", draw.attr("num_partitions"), shape))


@samples("DynamicStitch", "ParallelDynamicStitch")
def dynamic_stitch(draw: Sampler) -> Arguments:
    row = draw.shape(0, 2)
    places = [indices(draw, "indices", 5, draw.shape(0, 2)) for _ in range(draw.attr("N"))]
    return by_position(draw, places, [draw.array("data", each.shape + row) for each in places])


@samples("OneHot")
def one_hot(draw: Sampler) -> Arguments:
    picks = draw.array("indices", draw.shape(0, 2), -1, 3)
    return {"indices": picks, "depth": draw.size(), "axis": draw.integer(-1, picks.ndim)}


@samples("LowerBound", "UpperBound")
def bounds(draw: Sampler) -> Arguments:
    return {"sorted_inputs": np.sort(draw.array("sorted_inputs"))}


@samples("UniqueV2", "UniqueWithCountsV2")
def unique(draw: Sampler) -> Arguments:
    x = draw.array("x")
    return by_position(draw, x, [] if x.ndim == 1 and draw.integer(0, 1) else [axis(draw, x.ndim)])


@samples("UnravelIndex")
def unravel_index(draw: Sampler) -> Arguments:
    dims = draw.shape(1, min_size=1)
    return by_position(draw, indices(draw, "indices", math.prod(dims), draw.shape(0, 1)), dims)

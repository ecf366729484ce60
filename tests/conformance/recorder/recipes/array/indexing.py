"""Slices, gathers and scatters."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import INDICES, WIDE_FLOATS, Arguments, Rand, ones, refuse
from tests.conformance.recorder.recipes.array.common import (
    ANY,
    REAL,
    array,
    data,
    f32,
    i32,
    index,
    option,
    some_shape,
    whole,
)

# Slices


@array("Slice", count=16)
def _slice(r: Rand) -> Arguments:
    shape, dtype = some_shape(r, high=5), r.pick(INDICES)
    begin = [n if r.flag(0.05) else r.int(0, n // 2) for n in shape]
    size = [
        -1 if r.flag(0.3) else r.int(min(1, n - b), n - b)
        for n, b in zip(shape, begin, strict=True)
    ]
    return {"input": data(r, shape), "begin": np.array(begin, dtype), "size": np.array(size, dtype)}


for _begin, _size in [
    ([0, 1], [2, 3]),
    ([0, -1], [1, 1]),
    ([0, 4], [1, -1]),
    ([0, 0], [1, -2]),
    ([0], [1]),
]:
    refuse("Slice", input=ones(2, 3), begin=i32(_begin), size=i32(_size))


def _some_slice(r: Rand, size: int) -> slice:
    """Usually not empty. Either end may be open, negative or out of range."""
    step, first, last = (
        r.pick([1, 1, 1, 2, 3, -1, -1, -2]),
        r.int(0, size // 3),
        r.int(2 * size // 3, size),
    )
    ends = (first, last) if step > 0 else (last, first)
    if r.flag(0.08):
        ends = ends[::-1]
    far = (-size - 2, size + 2) if step > 0 else (size + 2, -size - 2)
    start, stop = (
        r.pick([None, end, end, end - size or None, beyond])
        for end, beyond in zip(ends, far, strict=True)
    )
    return slice(start, stop, step)


def _strided(r: Rand) -> tuple[list[int], list[int], Arguments]:
    """An input shape, the slice's shape, and the slice. Entries under a mask hold noise."""
    shape = (
        []
        if r.index == 10
        else r.shape(1, 3, low=2, high=5)
        if r.index % 5
        else r.shape(4, 4, low=2, high=3)
    )
    if r.index == 17:
        shape[0] = 0
    key: list[Any] = [r.int(-n, n - 1) if n and r.flag(0.25) else _some_slice(r, n) for n in shape]
    if r.index % 3 == 1:
        start = r.int(0, len(key))
        key[start : r.int(start, len(key))] = [...]
    elif r.index % 3 == 2:
        del key[r.int(1, len(key)) :]
    for _ in range(r.cycle([0, 0, 1, 2])):
        key.insert(r.int(0, len(key)), None)

    def entry(item: Any) -> list[int]:
        if isinstance(item, int):
            return [item, item + 1, 1]
        begin, end, step = (
            (item.start, item.stop, item.step) if isinstance(item, slice) else (None, None, 1)
        )
        return [
            r.int(-2, 2) if begin is None else begin,
            r.int(-2, 2) if end is None else end,
            step,
        ]

    bits = {
        "begin_mask": [isinstance(item, slice) and item.start is None for item in key],
        "end_mask": [isinstance(item, slice) and item.stop is None for item in key],
        "ellipsis_mask": [item is ... for item in key],
        "new_axis_mask": [item is None for item in key],
        "shrink_axis_mask": [isinstance(item, int) for item in key],
    }
    masks = {name: sum(bit << i for i, bit in enumerate(flags)) for name, flags in bits.items()}
    begin, end, strides = index(r, [entry(item) for item in key]).reshape(-1, 3).T.copy()
    arguments = {"begin": begin, "end": end, "strides": strides} | {
        k: v for k, v in masks.items() if v or r.flag(0.2)
    }
    return shape, list(np.empty(shape)[tuple(key)].shape), arguments


@array("StridedSlice", count=60)
def _strided_slice(r: Rand) -> Arguments:
    shape, _, arguments = _strided(r)
    return {"input": data(r, shape)} | arguments


@array("StridedSliceGrad", count=30)
def _strided_slice_grad(r: Rand) -> Arguments:
    shape, sliced, arguments = _strided(r)
    return {"shape": np.array(shape, arguments["begin"].dtype), "dy": whole(r, sliced)} | arguments


@array("TensorStridedSliceUpdate", count=30)
def _strided_slice_update(r: Rand) -> Arguments:
    shape, sliced, arguments = _strided(r)
    return {"input": data(r, shape), "value": data(r, sliced)} | arguments


def _span(begin: list[int], end: list[int], strides: list[int], **masks: int) -> Arguments:
    return {"begin": i32(begin), "end": i32(end), "strides": i32(strides)} | masks


for _wrong in [
    _span([0], [2], [0]),
    _span([2], [3], [1], shrink_axis_mask=1),
    _span([-3], [-2], [1], shrink_axis_mask=1),
    _span([0, 0], [1, 1], [1, 1], ellipsis_mask=3),
    _span([0, 0, 0], [1, 1, 1], [1, 1, 1]),
    _span([0, 0], [1], [1, 1]),
]:
    refuse("StridedSlice", input=ones(2, 3), **_wrong)
refuse("StridedSliceGrad", shape=i32([4]), dy=ones(1), **_span([0], [2], [1]))
refuse("StridedSliceGrad", shape=i32([4]), dy=ones(2), **_span([0], [2], [0]))
refuse("TensorStridedSliceUpdate", input=ones(4), value=ones(3), **_span([0], [2], [1]))
refuse(
    "TensorStridedSliceUpdate", input=ones(4), value=ones(2, dtype=np.int32), **_span([0], [2], [1])
)


# Gathers


def _positions(r: Rand) -> list[int]:
    """The shape of a batch of indices."""
    return r.cycle([[5], [2, 3], [4], [], [3], [2, 1, 2], [0]])


@array("Gather")
def _gather(r: Rand) -> Arguments:
    shape = r.shape(1, 3, low=2, high=4)
    indices = r.array(_positions(r), r.pick(INDICES), 0, shape[0] - 1)
    return {"params": data(r, shape), "indices": indices} | option(
        r, "validate_indices", True, False
    )


@array("GatherV2", count=36)
def _gather_v2(r: Rand) -> Arguments:
    """A negative `batch_dims` counts from the rank of the indices."""
    batch = r.cycle([0, 1, 0, 2, 1])
    shape = r.shape(batch + 1, max(3, batch + 2), low=2, high=2 if batch == 2 else 3)
    axis, positions = r.int(batch, len(shape) - 1), _positions(r)
    shape[axis] = r.int(2, 5)
    indices = r.array(shape[:batch] + positions, r.pick(INDICES), 0, shape[axis] - 1)
    arguments = {
        "params": data(r, shape),
        "indices": indices,
        "axis": index(r, axis - len(shape) * r.flag()),
    }
    if batch and positions and r.index % 3 == 0:
        return arguments | {"batch_dims": -len(positions)}
    return arguments | ({"batch_dims": batch} if batch or r.flag() else {})


for _indices in (i32([0, 3]), i32([0, -1]), f32([0, 1])):
    refuse("Gather", params=ones(3, 2), indices=_indices)
    refuse("GatherV2", params=ones(2, 3), indices=_indices, axis=i32(1))
refuse("GatherV2", params=ones(2, 3), indices=i32([0]), axis=i32(2))
refuse("GatherV2", params=ones(2, 3), indices=i32([[0]]), axis=i32(1), batch_dims=1)
refuse(
    "GatherV2", params=ones(2, 3, 2), indices=np.zeros((2, 3), np.int32), axis=i32(1), batch_dims=2
)


def _nd_indices(
    r: Rand, shape: Sequence[int], positions: list[int], *, distinct: bool = False
) -> Arguments:
    """Indices into a prefix of the shape. Under the IGNORE policy one of them is out of range."""
    prefix = shape[: r.int(1, len(shape))]
    slots, count = int(np.prod(prefix)), int(np.prod(positions))
    if distinct and count > slots:
        positions, count = [slots], slots
    flat = r.rng.choice(slots, count, replace=not distinct)
    indices = index(r, np.stack(np.unravel_index(flat, prefix), -1))
    attrs = r.cycle(
        [{}, *({"bad_indices_policy": policy} for policy in ("ERROR", "DEFAULT", "", "IGNORE"))]
    )
    if attrs.get("bad_indices_policy") == "IGNORE" and count:
        indices[r.int(0, count - 1), -1] = r.pick([-1, prefix[-1]])
    return {"indices": indices.reshape(*positions, len(prefix))} | attrs


@array("GatherNd", count=20)
def _gather_nd(r: Rand) -> Arguments:
    shape = r.shape(1, 3, low=2)
    if r.index == 15:  # an empty index selects the whole tensor
        return {"params": data(r, shape), "indices": ones(2, 0, dtype=np.int32)}
    return {"params": data(r, shape)} | _nd_indices(r, shape, _positions(r))


for _indices in ([[0, 3]], [[0, -1]], [[0, 0, 0]]):
    refuse("GatherNd", params=ones(2, 3), indices=i32(_indices))
refuse("GatherNd", params=ones(2, 3), indices=i32([[2]]), bad_indices_policy="ERROR")


@array("OneHot", count=16)
def _one_hot(r: Rand) -> Arguments:
    """Negative and too large indices give a row of `off_value`."""
    shape, depth = _positions(r), r.cycle([4, 3, 5, 1, 4, 2, 3, 4, 0])
    indices = r.array(shape, r.pick((*INDICES, np.uint8, np.int8)), -1, depth)
    on, off = data(r, []), data(r, [])
    if on.dtype == np.bool_:
        off = ~on
    arguments = {"indices": indices, "depth": i32(depth), "on_value": on, "off_value": off}
    return arguments | option(r, "axis", 0, -1, r.int(0, len(shape)))


for _wrong in [
    {"depth": i32(-1)},
    {"axis": 2},
    {"axis": -2},
    {"off_value": i32(0)},
    {"on_value": ones(3)},
]:
    refuse(
        "OneHot",
        **{"indices": i32([0, 1]), "depth": i32(3), "on_value": f32(1), "off_value": f32(0)}
        | _wrong,
    )


@array("UnravelIndex", count=10)
def _unravel_index(r: Rand) -> Arguments:
    dims, dtype = r.shape(1, 4, high=5), r.cycle(INDICES)
    return {
        "indices": r.array(r.cycle([[5], [], [1]]), dtype, 0, np.prod(dims) - 1),
        "dims": np.array(dims, dtype),
    }


refuse("UnravelIndex", indices=i32([6]), dims=i32([2, 3]))
refuse("UnravelIndex", indices=i32([0]), dims=i32([2, 0]))


# Scatters


def _scatter(r: Rand, *, distinct: bool = False) -> tuple[list[int], list[int], Arguments]:
    """The target's shape, the updates' shape, and the indices."""
    shape = r.shape(1, 3, low=2)
    arguments = _nd_indices(r, shape, _positions(r) or [1], distinct=distinct)
    *positions, depth = arguments["indices"].shape
    return shape, positions + shape[depth:], arguments


@array("ScatterNd", count=16)
def _scatter_nd(r: Rand) -> Arguments:
    shape, updates, arguments = _scatter(r)
    return {
        "updates": whole(r, updates),
        "shape": np.array(shape, arguments["indices"].dtype),
    } | arguments


def _tensor_scatter(r: Rand, draw: Any, *, distinct: bool = False) -> Arguments:
    shape, updates, arguments = _scatter(r, distinct=distinct)
    return {"tensor": draw(r, shape), "updates": draw(r, updates)} | arguments


array("TensorScatterAdd TensorScatterSub", count=16)(partial(_tensor_scatter, draw=whole))
array("TensorScatterMax TensorScatterMin", count=16)(
    partial(_tensor_scatter, draw=partial(data, dtypes=REAL))
)
array("TensorScatterUpdate", count=16)(partial(_tensor_scatter, draw=data, distinct=True))

TENSOR_SCATTERS = (
    "TensorScatterAdd TensorScatterSub TensorScatterMax TensorScatterMin TensorScatterUpdate"
)
for _indices, _updates in [
    ([[2]], ones(1, 3)),
    ([[-1]], ones(1, 3)),
    ([[0]], ones(1, 1)),
    ([[0], [1]], ones(1, 3)),
]:
    refuse("ScatterNd", indices=i32(_indices), updates=_updates, shape=i32([2, 3]))
    refuse(TENSOR_SCATTERS, tensor=ones(2, 3), indices=i32(_indices), updates=_updates)
refuse(TENSOR_SCATTERS, tensor=ones(3), indices=i32([[0]]), updates=i32([1]))


@array("DynamicPartition")
def _dynamic_partition(r: Rand) -> Arguments:
    positions, count = _positions(r), r.int(1, 4)
    values = data(r, positions + r.shape(0, 2, high=3))
    return {
        "data": values,
        "partitions": r.array(positions, np.int32, 0, count - 1),
        "num_partitions": count,
    }


@array("DynamicStitch")
def _dynamic_stitch(r: Rand) -> Arguments:
    """Every row is written. The last write wins, though TensorFlow's gradient also reaches those it
    replaced.
    """
    shapes, row = (
        [_positions(r), *r.pick([[[3]], [[], [2]], [[2, 2]], [[1], [0]]])],
        r.shape(0, 2, high=3),
    )
    sizes = [int(np.prod(shape)) for shape in shapes]
    rows = r.rng.permutation(sum(sizes)).astype(np.int32)
    if r.cycle(ANY) not in WIDE_FLOATS:
        rows %= max(1, len(rows) - 2)
    indices = [
        part.reshape(shape)
        for part, shape in zip(np.split(rows, np.cumsum(sizes)[:-1]), shapes, strict=True)
    ]
    return {"indices": indices, "data": [data(r, shape + row) for shape in shapes]}


for _indices in ([0, 2, 1], [0, -1, 1], [0, 1]):
    refuse("DynamicPartition", data=ones(3, 2), partitions=i32(_indices), num_partitions=2)
refuse("DynamicStitch", indices=[i32([0, 1])], data=[ones(3)])
refuse("DynamicStitch", indices=[i32([0]), i32([1])], data=[ones(1, 2), ones(1, 1)])
refuse("DynamicStitch", indices=[i32([1, 0, -1])], data=[ones(3)])

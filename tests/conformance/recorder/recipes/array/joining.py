"""Joining and splitting."""

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.array.common import (
    array,
    data,
    i32,
    index,
    option,
    some_shape,
    with_size,
)


def _pieces(r: Rand) -> tuple[list[list[int]], int]:
    """Shapes that differ only along an axis, and that axis."""
    shape = some_shape(r, 1, high=3)
    axis = r.int(-len(shape), len(shape) - 1)
    return [with_size(shape, axis, r.pick([0, 1, 2, 2, 3, 3])) for _ in range(r.int(2, 4))], axis


@array("Concat")
def _concat(r: Rand) -> Arguments:
    shapes, axis = _pieces(r)
    return {
        "concat_dim": i32(axis % len(shapes[0])),
        "values": [data(r, shape) for shape in shapes],
    }


@array("ConcatV2", count=16)
def _concat_v2(r: Rand) -> Arguments:
    shapes, axis = _pieces(r)
    return {"values": [data(r, shape) for shape in shapes], "axis": index(r, axis)}


@array("ConcatOffset", count=10)
def _concat_offset(r: Rand) -> Arguments:
    shapes, axis = _pieces(r)
    return {
        "concat_dim": i32(axis),
        "shape": [np.array(shape, r.cycle(INDICES)) for shape in shapes],
    }


for _other, _axis in [
    (ones(2, 4), 0),
    (ones(3), 0),
    (ones(2, 3), 2),
    (ones(2, 3, dtype=np.int32), 0),
]:
    refuse("Concat", concat_dim=i32(_axis), values=[ones(2, 3), _other])
    refuse("ConcatV2", values=[ones(2, 3), _other], axis=i32(_axis))
refuse("ConcatOffset", concat_dim=i32(0), shape=[i32([2, 3]), i32([2, 4])])
refuse("ConcatOffset", concat_dim=i32(2), shape=[i32([2, 3]), i32([2, 3])])


@array("Split")
def _split(r: Rand) -> Arguments:
    shape, count = some_shape(r, 1, high=3), r.cycle([2, 3, 1, 4])
    axis = r.int(-len(shape), len(shape) - 1)
    return {
        "split_dim": i32(axis),
        "value": data(r, with_size(shape, axis, shape[axis] * count)),
        "num_split": count,
    }


@array("SplitV", count=16)
def _split_v(r: Rand) -> Arguments:
    shapes, axis = _pieces(r)
    sizes = [shape[axis] for shape in shapes[: r.cycle([4, 4, 4, 4, 1])]]
    value = data(r, with_size(shapes[0], axis, sum(sizes)))
    if r.index % 2 and len(sizes) > 1:
        sizes[r.int(0, len(sizes) - 1)] = -1
    return {
        "value": value,
        "size_splits": index(r, sizes),
        "split_dim": i32(axis),
        "num_split": len(sizes),
    }


refuse("Split", split_dim=i32(1), value=ones(2, 3), num_split=2)
refuse("Split", split_dim=i32(2), value=ones(2, 3), num_split=2)
for _sizes in ([2, 2], [4, 2], [-1, -1], [6, -1], [1, 2, 2]):
    refuse("SplitV", value=ones(5), size_splits=i32(_sizes), split_dim=i32(0), num_split=2)


@array("Pack")
def _pack(r: Rand) -> Arguments:
    shape = some_shape(r, high=3)
    values = [data(r, shape) for _ in range(r.cycle([2, 3, 1, 4, 2]))]
    return {"values": values} | option(r, "axis", r.int(0, len(shape)), r.int(-len(shape) - 1, -1))


@array("Unpack")
def _unpack(r: Rand) -> Arguments:
    shape, count = some_shape(r, 1), r.cycle([2, 3, 1, 4, 2])
    attrs = option(r, "axis", r.int(0, len(shape) - 1), r.int(-len(shape), -1))
    return {"value": data(r, with_size(shape, attrs.get("axis", 0), count)), "num": count} | attrs


refuse("Pack", values=[ones(2), ones(1)])
refuse("Pack", values=[ones(2), ones(2, dtype=np.float64)])
refuse("Pack", values=[ones(2), ones(2)], axis=2)
refuse("Unpack", value=ones(2, 3), num=3)
refuse("Unpack", value=ones(2, 3), num=2, axis=2)

"""Copies and shapes."""

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.array.common import (
    ANY,
    NUMBERS,
    array,
    data,
    f32,
    i32,
    index,
    option,
    some_axes,
    some_shape,
)

array("Identity StopGradient Rank", count=8)(lambda r: {"input": data(r, some_shape(r))})
array("Snapshot", count=8)(lambda r: {"input": data(r, some_shape(r), NUMBERS)})
array("ZerosLike")(lambda r: {"x": data(r, some_shape(r))})
array("OnesLike")(lambda r: {"x": data(r, some_shape(r), (*NUMBERS, np.bool_))})
array("Shape Size", count=9)(
    lambda r: {"input": data(r, some_shape(r))} | option(r, "out_type", *INDICES)
)


@array("ShapeN", count=9)
def _shape_n(r: Rand) -> Arguments:
    return {"input": [data(r, r.shape(0, 3, low=0)) for _ in range(r.int(1, 3))]} | option(
        r, "out_type", *INDICES
    )


@array("IdentityN", count=8)
def _identity_n(r: Rand) -> Arguments:
    dtypes = r.cycle([WIDE_FLOATS, ANY])
    return {"input": [data(r, some_shape(r), (r.pick(dtypes),)) for _ in range(r.int(1, 3))]}


@array("CheckNumerics", count=8)
def _check_numerics(r: Rand) -> Arguments:
    return {
        "tensor": data(r, some_shape(r), (*WIDE_FLOATS, np.float16, bfloat16)),
        "message": "checked",
    }


@array("EnsureShape", count=8)
def _ensure_shape(r: Rand) -> Arguments:
    shape = some_shape(r)
    return {"input": data(r, shape), "shape": shape}


refuse("ShapeN", input=[ones(2), ones(2, dtype=np.int32)])
refuse("Shape Size", input=ones(2), out_type=np.float32)
refuse("CheckNumerics", tensor=f32([1, np.nan]), message="checked")
refuse("CheckNumerics", tensor=f32([1, -np.inf]), message="checked")
refuse("EnsureShape", input=ones(2, 3), shape=[3, 2])
refuse("EnsureShape", input=ones(1, 3), shape=[3])


@array("Bitcast", count=16)
def _bitcast(r: Rand) -> Arguments:
    """A narrower dtype adds a last axis; a wider one consumes it."""
    pairs = [
        *(
            (np.float32, np.int32),
            (np.float32, np.uint8),
            (np.float64, np.int16),
            (np.complex64, np.float32),
        ),
        *((np.int8, np.uint8), (bfloat16, np.uint16), (np.int64, np.uint32), (np.float16, np.int8)),
    ]
    wide, narrow = r.cycle(pairs)
    values, ratio = (
        data(r, some_shape(r, max_rank=2), (wide,)),
        np.dtype(wide).itemsize // np.dtype(narrow).itemsize,
    )
    if r.index < len(pairs):
        return {"input": values, "type": narrow}
    shape = (*values.shape, ratio) if ratio > 1 else values.shape
    return {"input": values.ravel().view(narrow).reshape(shape), "type": wide}


refuse("Bitcast", input=ones(8, dtype=np.uint8), type=np.float32)


@array("Reshape", count=16)
def _reshape(r: Rand) -> Arguments:
    shape = some_shape(r)
    target = [int(n) for n in r.rng.permutation(shape)]
    if len(target) > 1 and r.flag():
        target[:2] = [target[0] * target[1]]
    if r.flag(0.3):
        target.insert(r.int(0, len(target)), 1)
    if target and r.index % 2 == 0:
        target[target.index(0) if 0 in target else r.int(0, len(target) - 1)] = -1
    if r.index == 15:
        shape, target = [1, 1], []
    return {"tensor": data(r, shape), "shape": index(r, target)}


for _target in ([4], [-1, -1], [-1, 4], [-2, 3]):
    refuse("Reshape", tensor=ones(2, 3), shape=i32(_target))


@array("ExpandDims")
def _expand_dims(r: Rand) -> Arguments:
    shape = some_shape(r)
    return {"input": data(r, shape), "dim": index(r, r.int(-len(shape) - 1, len(shape)))}


@array("Squeeze")
def _squeeze(r: Rand) -> Arguments:
    """No axes, or an empty list of them, means every axis of size one."""
    shape = some_shape(r, max_rank=2)
    for _ in range(r.int(1, 3)):
        shape.insert(r.int(0, len(shape)), 1)
    axes = [axis for axis in some_axes(r, len(shape), len(shape)) if shape[axis] == 1]
    return {"input": data(r, shape)} | option(r, "squeeze_dims", axes[:1], [], axes[:2], axes)


refuse("ExpandDims", input=ones(2, 3), dim=i32(3))
refuse("ExpandDims", input=ones(2, 3), dim=i32(-4))
refuse("ExpandDims", input=ones(2, 3), dim=i32([0, 1]))
refuse("Squeeze", input=ones(1, 3), squeeze_dims=[1])
refuse("Squeeze", input=ones(1, 3), squeeze_dims=[2])


@array("Fill")
def _fill(r: Rand) -> Arguments:
    return {"dims": index(r, some_shape(r)), "value": data(r, [])}


@array("BroadcastTo")
def _broadcast_to(r: Rand) -> Arguments:
    shape = some_shape(r)
    source = [1 if r.flag(0.4) else n for n in shape[r.int(0, 2) * r.flag() :]]
    return {"input": data(r, source), "shape": index(r, shape)}


@array("Tile")
def _tile(r: Rand) -> Arguments:
    shape = some_shape(r, high=3)
    multiples = [
        r.int(1, 3 if axis == 0 else 2 if axis == len(shape) - 1 else 1)
        for axis in range(len(shape))
    ]
    if r.index == 11:
        multiples[0] = 0
    return {"input": data(r, shape), "multiples": index(r, r.rng.permutation(multiples))}


refuse("Fill", dims=i32([2, -1]), value=f32(1))
refuse("Fill", dims=i32([2, 3]), value=ones(3))
refuse("BroadcastTo", input=ones(2, 3), shape=i32([2, 1]))
refuse("BroadcastTo", input=ones(1, 3), shape=i32([3]))
refuse("BroadcastTo", input=ones(3), shape=i32([-1, 3]))
for _multiples in ([2], [1, 1, 2], [1, -1]):
    refuse("Tile", input=ones(2, 3), multiples=i32(_multiples))

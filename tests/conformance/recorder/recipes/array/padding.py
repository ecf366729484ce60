"""Padding."""

from collections.abc import Sequence

import numpy as np

from tests.conformance.recorder.kit import (
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.array.common import (
    array,
    data,
    f32,
    i32,
    index,
    some_shape,
    whole,
)


def paddings(r: Rand, limits: Sequence[int]) -> np.ndarray:
    return index(r, [[r.int(0, limit), r.int(0, limit)] for limit in limits]).reshape(-1, 2)


@array("Pad")
def _pad(r: Rand) -> Arguments:
    shape = some_shape(r, high=3)
    return {"input": data(r, shape), "paddings": paddings(r, [4 - len(shape)] * len(shape))}


@array("PadV2")
def _pad_v2(r: Rand) -> Arguments:
    return _pad(r) | {"constant_values": data(r, [])}


def _mirroring(r: Rand) -> tuple[list[int], Arguments]:
    shape = [] if r.index == 10 else r.cycle([r.shape(1, 2, low=2), r.shape(2, 2), [2, 1, 2]])
    mode = r.cycle(["REFLECT", "SYMMETRIC"])
    return shape, {"paddings": paddings(r, [n - (mode == "REFLECT") for n in shape]), "mode": mode}


@array("MirrorPad")
def _mirror_pad(r: Rand) -> Arguments:
    shape, arguments = _mirroring(r)
    return {"input": data(r, shape)} | arguments


@array("MirrorPadGrad")
def _mirror_pad_grad(r: Rand) -> Arguments:
    shape, arguments = _mirroring(r)
    return {"input": whole(r, (i32(shape) + arguments["paddings"].sum(1)).tolist())} | arguments


for _amounts in ([[1, 1]], [[0, 0], [-1, 0]]):
    refuse("Pad", input=ones(2, 3), paddings=i32(_amounts))
    refuse("PadV2", input=ones(2, 3), paddings=i32(_amounts), constant_values=f32(1))
    refuse("MirrorPad MirrorPadGrad", input=ones(2, 3), paddings=i32(_amounts), mode="REFLECT")
refuse("PadV2", input=ones(3), paddings=i32([[1, 1]]), constant_values=ones(2))
refuse("PadV2", input=ones(3), paddings=i32([[1, 1]]), constant_values=i32(1))
refuse("MirrorPad", input=ones(3), paddings=i32([[3, 0]]), mode="REFLECT")
refuse("MirrorPad", input=ones(3), paddings=i32([[0, 4]]), mode="SYMMETRIC")
refuse("MirrorPad MirrorPadGrad", input=ones(4), paddings=i32([[1, 1]]), mode="CONSTANT")

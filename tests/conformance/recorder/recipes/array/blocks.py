"""Moving blocks between space, batch and depth."""

from functools import partial

import numpy as np

from tests.conformance.recorder.kit import (
    Arguments,
    Rand,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.array.common import REAL, array, data, i32, index, option
from tests.conformance.recorder.recipes.array.padding import paddings


def _blocks(r: Rand, block: list[int], depth: list[int]) -> tuple[list[int], list[int], np.ndarray]:
    """A spatial shape, its batched shape, and the margins that one has and the other lacks."""
    batch, counts = r.int(1, 2), [r.int(1, 2 if len(block) > 1 else 4) for _ in block]
    padded = [n * size for n, size in zip(counts, block, strict=True)]
    margins = paddings(r, [min((n - 1) // 2, 2) for n in padded])
    spatial = (padded - margins.sum(1)).tolist()
    return [batch, *spatial, *depth], [batch * int(np.prod(block)), *counts, *depth], margins


def _block_shape(r: Rand) -> tuple[list[int], list[int]]:
    block = r.cycle([[2, 3], [3], [2, 2], [1, 3], [2, 1, 2]])
    return block, r.shape(0, 1 if len(block) > 1 else 2, high=2)


@array("SpaceToBatchND")
def _space_to_batch_nd(r: Rand) -> Arguments:
    block, depth = _block_shape(r)
    spatial, _, margins = _blocks(r, block, depth)
    return {"input": data(r, spatial, REAL), "block_shape": index(r, block), "paddings": margins}


@array("BatchToSpaceND")
def _batch_to_space_nd(r: Rand) -> Arguments:
    block, depth = _block_shape(r)
    _, batched, margins = _blocks(r, block, depth)
    return {"input": data(r, batched, REAL), "block_shape": index(r, block), "crops": margins}


@array("SpaceToBatch", count=10)
def _space_to_batch(r: Rand) -> Arguments:
    size = r.pick([2, 3])
    spatial, _, margins = _blocks(r, [size, size], [r.int(1, 2)])
    return {"input": data(r, spatial, REAL), "paddings": margins, "block_size": size}


@array("BatchToSpace", count=10)
def _batch_to_space(r: Rand) -> Arguments:
    size = r.pick([2, 3])
    _, batched, margins = _blocks(r, [size, size], [r.int(1, 2)])
    return {"input": data(r, batched, REAL), "crops": margins, "block_size": size}


def _depth_blocks(r: Rand, *, to_depth: bool) -> Arguments:
    """TensorFlow has the other data formats on GPUs only."""
    size, (batch, height, width, depth) = r.pick([2, 2, 3]), r.shape(4, 4, high=2)
    shape = (
        [batch, height * size, width * size, depth]
        if to_depth
        else [batch, height, width, depth * size**2]
    )
    return {"input": data(r, shape), "block_size": size} | option(r, "data_format", "NHWC")


array("SpaceToDepth")(partial(_depth_blocks, to_depth=True))
array("DepthToSpace")(partial(_depth_blocks, to_depth=False))

NO_MARGINS = np.zeros((2, 2), np.int32)
refuse("SpaceToBatchND", input=ones(1, 3, 4), block_shape=i32([2, 2]), paddings=NO_MARGINS)
refuse("SpaceToBatchND", input=ones(1, 4, 4), block_shape=i32([2]), paddings=NO_MARGINS)
refuse("BatchToSpaceND", input=ones(3, 2, 2), block_shape=i32([2, 2]), crops=NO_MARGINS)
refuse("BatchToSpaceND", input=ones(2, 2), block_shape=i32([2]), crops=i32([[-1, 0]]))
refuse("SpaceToBatch", input=ones(1, 3, 4, 1), paddings=NO_MARGINS, block_size=2)
refuse("BatchToSpace", input=ones(3, 2, 2, 1), crops=NO_MARGINS, block_size=2)
refuse("SpaceToDepth DepthToSpace", input=ones(1, 3, 4, 6), block_size=2)
refuse("SpaceToDepth DepthToSpace", input=ones(1, 2, 2, 4), block_size=1)
refuse("SpaceToDepth DepthToSpace", input=ones(2, 2, 4), block_size=2)

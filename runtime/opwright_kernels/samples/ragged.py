"""Samples of the ops on ragged tensors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from opwright import samples

from opwright_kernels.samples.common import Arguments, by_position, indices, splits

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _nested(draw: Sampler, total: int) -> list[list[int]]:
    inner = splits(draw, total)
    return [splits(draw, len(inner) - 1), inner] if draw.integer(0, 1) else [inner]


@samples("RaggedTensorToTensor")
def to_tensor(draw: Sampler) -> Arguments:
    values = draw.array("values", draw.shape(1, 2))
    nested = _nested(draw, len(values))
    default = draw.array("default_value", draw.choice([(), values.shape[1:]]))
    shape = draw.choice([-1, [draw.size(), draw.size(), *[-1] * (len(nested) + values.ndim - 2)]])
    partitions: list[object] = list(nested)
    kinds = ["ROW_SPLITS"] * len(nested)
    if draw.integer(0, 1):
        count = len(nested[0]) - 1
        partitions[:1] = count, np.repeat(range(count), np.diff(nested[0])).tolist()
        kinds[:1] = "FIRST_DIM_SIZE", "VALUE_ROWIDS"
    return by_position(draw, shape, values, default, partitions) | {"row_partition_types": kinds}


@samples("RaggedTensorToSparse")
def to_sparse(draw: Sampler) -> Arguments:
    values = draw.array("rt_dense_values")
    return by_position(draw, _nested(draw, len(values)), values)


@samples("RaggedGather")
def gather(draw: Sampler) -> Arguments:
    values = draw.array("params_dense_values")
    nested = _nested(draw, len(values))
    picks = indices(draw, "indices", len(nested[0]) - 1, draw.shape(1, 2))
    rank = len(nested) + picks.ndim - 1
    return by_position(draw, nested, values, picks) | {"OUTPUT_RAGGED_RANK": rank}


@samples("RaggedRange")
def ranges(draw: Sampler) -> Arguments:
    starts, limits = (draw.array(name, [3]) for name in ("starts", "limits"))
    return by_position(draw, starts, limits, draw.choice([1, -2]))


@samples("RaggedBincount")
def bincount(draw: Sampler) -> Arguments:
    values = draw.array("values", low=0, high=4)
    weights = draw.array("weights", draw.choice([values.shape, (0,)]))
    return by_position(draw, splits(draw, len(values)), values, draw.size(), weights)

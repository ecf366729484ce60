"""Calls for `opwright test`, where chance would seldom meet the constraints."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Operand, Scope, samples
from stablehlo_ops import ConvDimensionNumbers, DotDimensionNumbers, GatherDimensionNumbers

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _shuffled(draw: Sampler, name: str, sizes: list[int]) -> tuple[Any, list[int]]:
    """An input with these sizes in any order, and the axis at which each one is."""
    axes = draw.permutation(len(sizes))
    return draw.array(name, [sizes[axes.index(axis)] for axis in range(len(sizes))]), axes


@samples("DotGeneral")
def dot_general(draw: Sampler) -> dict[str, Any]:
    batch, summed = draw.shape(max_rank=1), draw.shape(max_rank=2)
    lhs, left = _shuffled(draw, "lhs", [*batch, *summed, *draw.shape(max_rank=2)])
    rhs, right = _shuffled(draw, "rhs", [*batch, *summed, *draw.shape(max_rank=1)])
    batching, contracting = slice(len(batch)), slice(len(batch), len(batch + summed))
    numbers = DotDimensionNumbers(
        lhs_batching_dimensions=left[batching],
        rhs_batching_dimensions=right[batching],
        lhs_contracting_dimensions=left[contracting],
        rhs_contracting_dimensions=right[contracting],
    )
    return {"lhs": lhs, "rhs": rhs, "dot_dimension_numbers": numbers}


@samples("Convolution")
def convolution(draw: Sampler) -> dict[str, Any]:
    feature_groups, batch_groups = draw.choice([(1, 1), (2, 1), (1, 2)])
    window, features = draw.shape(max_rank=2), draw.size()
    spatial = [taps + draw.size() for taps in window]
    batch, filters = draw.size() * batch_groups, draw.size() * feature_groups * batch_groups
    lhs, left = _shuffled(draw, "lhs", [batch, features * feature_groups, *spatial])
    rhs, right = _shuffled(draw, "rhs", [features, filters, *window])
    out = draw.permutation(len(left))
    numbers = ConvDimensionNumbers(
        input_batch_dimension=left[0],
        input_feature_dimension=left[1],
        input_spatial_dimensions=left[2:],
        kernel_input_feature_dimension=right[0],
        kernel_output_feature_dimension=right[1],
        kernel_spatial_dimensions=right[2:],
        output_batch_dimension=out[0],
        output_feature_dimension=out[1],
        output_spatial_dimensions=out[2:],
    )
    per_axis: dict[str, list[Any]] = {
        "window_strides": [1, 2, 3],
        "padding": [[0, 0], [1, 2], [-1, 1], [2, -1]],
        "lhs_dilation": [1, 2],
        "rhs_dilation": [1, 2],
        "window_reversal": [False, True],
    }
    return {
        "lhs": lhs,
        "rhs": rhs,
        "dimension_numbers": numbers,
        "feature_group_count": feature_groups,
        "batch_group_count": batch_groups,
        **{
            name: draw.choice([None, [draw.choice(options) for _ in window]])
            for name, options in per_axis.items()
        },
    }


@samples("Gather")
def gather(draw: Sampler) -> dict[str, Any]:
    shape = draw.shape(min_rank=1, min_size=1)
    axes = draw.permutation(len(shape))
    count = draw.integer(0, len(shape) - 1)
    batching, rest = sorted(axes[:count]), axes[count:]
    indexed = rest[: draw.integer(1, len(rest))]
    collapsed = sorted(axis for axis in rest if draw.integer(0, 1))
    dropped = batching + collapsed
    batch = [*(shape[axis] for axis in batching), *draw.shape(max_rank=2)]
    places = draw.permutation(len(batch) + 1)
    sizes = [size for _, size in sorted(zip(places, [len(indexed), *batch], strict=True))]
    if len(indexed) == 1 and places[0] == len(batch) and draw.integer(0, 1):
        sizes.pop()  # a scalar index needs no axis
    offsets = draw.permutation(len(batch) + len(shape) - len(dropped))[len(batch) :]
    return {
        "operand": draw.array("operand", shape),
        "start_indices": draw.array("start_indices", sizes, -1, max(shape)),
        "dimension_numbers": GatherDimensionNumbers(
            offset_dims=sorted(offsets),
            collapsed_slice_dims=collapsed,
            operand_batching_dims=batching,
            start_indices_batching_dims=places[1 : 1 + len(batching)],
            start_index_map=indexed,
            index_vector_dim=places[0],
        ),
        "slice_sizes": [1 if a in dropped else draw.integer(1, n) for a, n in enumerate(shape)],
    }


@samples("While")
def counted_loop(draw: Sampler) -> dict[str, Any]:
    """A made-up loop might never end."""

    def remains(scope: Scope, count: Operand[np.int32], *state: Operand[Any]) -> Operand[np.bool_]:
        return count > 0

    def double(scope: Scope, count: Operand[np.int32], *state: Operand[Any]) -> list[Operand[Any]]:
        return [count - 1, *(x + x for x in state)]

    state = [draw.values(dtype, draw.shape()) for dtype in draw.attr("Ts")]
    return {"operand": [np.int32(draw.integer(0, 3)), *state], "cond": remains, "body": double}

"""Calls for `opwright test`. Those of all other ops are made up from their constraints."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Operand, Scope, samples
from stablehlo_ops import ConvDimensionNumbers

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _shuffled(draw: Sampler, name: str, sizes: list[int]) -> tuple[Any, list[int]]:
    """An input with these sizes in any order, and the axis at which each one is."""
    axes = draw.permutation(len(sizes))
    return draw.array(name, [sizes[axes.index(axis)] for axis in range(len(sizes))]), axes


@samples("Convolution")
def convolution(draw: Sampler) -> dict[str, Any]:
    """Made-up calls are valid, but few have both spatial axes and groups."""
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


@samples("While")
def counted_loop(draw: Sampler) -> dict[str, Any]:
    """A loop that ends, over a state of any shapes."""

    def remains(scope: Scope, count: Operand[np.int32], *state: Operand[Any]) -> Operand[np.bool_]:
        return count > 0

    def double(scope: Scope, count: Operand[np.int32], *state: Operand[Any]) -> list[Operand[Any]]:
        return [count - 1, *(x + x for x in state)]

    state = [draw.values(dtype, draw.shape()) for dtype in draw.attr("Ts")]
    return {"operand": [np.int32(draw.integer(0, 3)), *state], "cond": remains, "body": double}

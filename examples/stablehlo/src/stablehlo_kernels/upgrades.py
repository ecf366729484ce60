"""Reads nodes that were saved with an older version of an op."""

from collections.abc import Sequence
from typing import Any

from opwright import Operand, Scope, upgrade
from stablehlo_ops import Gather, GatherDimensionNumbers


@upgrade(Gather, from_version=1)
def gather_without_batching(
    scope: Scope,
    operand: Operand[Any],
    start_indices: Operand[Any],
    *,
    slice_sizes: Sequence[int],
    indices_are_sorted: bool = False,
    **dimension_numbers: Any,
) -> Operand[Any]:
    """Like StableHLO's `gather_v1`, version 1 has an attr for each of four dimension numbers."""
    numbers = GatherDimensionNumbers(**dimension_numbers)
    return Gather.create(
        scope, operand, start_indices, numbers, slice_sizes, indices_are_sorted=indices_are_sorted
    )

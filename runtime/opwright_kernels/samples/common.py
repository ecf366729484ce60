"""Draws that the samples of several groups share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from opwright import Array, Operand, Operation, Scope

if TYPE_CHECKING:
    from opwright_testing import Sampler

Arguments: TypeAlias = dict[str, Any]


def by_position(draw: Sampler, *values: Any) -> Arguments:
    """The first inputs, for a family whose members name them differently or lack the last."""
    return dict(zip(draw.input_names, values, strict=False))


def axis(draw: Sampler, rank: int) -> int:
    """An axis, counted from the front or the back."""
    return draw.integer(0, rank - 1) - rank * draw.integer(0, 1)


def axes(draw: Sampler, rank: int) -> list[int]:
    """Different axes, in any order."""
    chosen = draw.permutation(rank)[draw.integer(0, rank) :]
    return [each - rank * draw.integer(0, 1) for each in chosen]


def indices(draw: Sampler, name: str, limit: int, shape: Sequence[int]) -> Array:
    """Values below `limit` for an input. With no such value, its last axis is made empty."""
    return draw.array(name, shape if limit else (*shape[:-1], 0), 0, limit - 1)


def rows(draw: Sampler, name: str, limits: Sequence[int], shape: Sequence[int]) -> Array:
    """Like `indices`, with a further axis that has one index for each of the limits."""
    shape = shape if all(limits) else (*shape[:-1], 0)
    table = np.empty((*shape, len(limits)), draw.dtype(name))
    for column, limit in enumerate(limits):
        table[..., column] = draw.values(draw.dtype(name), shape, 0, limit - 1)
    return table


def parts(draw: Sampler, total: int, count: int) -> list[int]:
    """Sizes that add up to `total`."""
    cuts = sorted(draw.integer(0, total) for _ in range(count - 1))
    return list(map(int, np.diff([0, *cuts, total])))


def splits(draw: Sampler, total: int) -> list[int]:
    """Where some rows with `total` items in all start, and where the last ends."""
    return [0, *map(int, np.cumsum(parts(draw, total, draw.integer(1, 3))))]


def outputs(scope: Scope, op: Operation) -> Sequence[Operand[Any]]:
    """Observes a stateful op whose outputs follow from the state that the call sets up."""
    return op.outputs

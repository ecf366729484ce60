"""Bitwise ops, over the whole range of every integer dtype."""

from typing import Any

import numpy as np

from tests.conformance.recorder.kit import Arguments, Rand, recipe, refusal

INTEGERS = (np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64)
SHAPE_PAIRS = (
    ([7], [7]),
    ([2, 3], []),
    ([3, 1], [2, 1, 4]),
    ([], [5]),
    ([0, 3], [3]),
    ([], []),
    ([2, 4], [4]),
)
BINARY = "BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift"


def _bits(r: Rand, shape: list[int], dtype: Any) -> np.ndarray:
    limits = np.iinfo(dtype)
    values = np.asarray(r.rng.integers(limits.min, limits.max, shape, dtype, endpoint=True))
    if values.size > 4:
        values.flat[:3] = np.array([limits.min, limits.max, 0], dtype)
    return values


@recipe("Invert PopulationCount", group="bitwise", count=16)
def _unary(r: Rand) -> Arguments:
    shape = [9] if r.index < len(INTEGERS) else r.cycle([[], [2, 3], [0, 2], [2, 1, 4], [3]])
    return {"x": _bits(r, shape, r.cycle(INTEGERS))}


@recipe("BitwiseAnd BitwiseOr BitwiseXor", group="bitwise", count=16)
def _binary(r: Rand) -> Arguments:
    (left, right), dtype = r.cycle(SHAPE_PAIRS), r.cycle(INTEGERS)
    return {"x": _bits(r, left, dtype), "y": _bits(r, right, dtype)}


@recipe("LeftShift RightShift", group="bitwise", count=16)
def _shift(r: Rand) -> Arguments:
    (left, right), dtype = r.cycle(SHAPE_PAIRS), r.cycle(INTEGERS)
    return {"x": _bits(r, left, dtype), "y": r.array(right, dtype, 0, np.iinfo(dtype).bits - 1)}


@refusal("Invert PopulationCount")
def _bool_operand(r: Rand) -> Arguments:
    return {"x": r.array([3], np.bool_)}


@refusal(BINARY)
def _bool_operands(r: Rand) -> Arguments:
    return {"x": r.array([3], np.bool_), "y": r.array([3], np.bool_)}


@refusal(BINARY)
def _mixed_dtypes(r: Rand) -> Arguments:
    return {"x": r.array([3], np.int32), "y": r.array([3], np.int64, 0, 3)}


@refusal(BINARY)
def _incompatible_shapes(r: Rand) -> Arguments:
    return {"x": r.array([2, 3], np.int32), "y": r.array([2], np.int32, 0, 3)}

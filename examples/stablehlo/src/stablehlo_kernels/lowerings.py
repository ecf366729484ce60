"""Some of the ops in terms of the bundled, TensorFlow-like ones.

A lowering refuses a call that its target cannot express, as most do for some dtypes. It also
gives its op a gradient. Python's operators mean the bundled ops here.
"""

from collections.abc import Sequence
from string import ascii_letters
from typing import Any

import numpy as np
from opwright import ArgumentError, Operand, Scope, ShapeError, lowering
from opwright_ops import array, bitwise, linalg, math
from stablehlo_ops import ComparisonDirection, ComparisonType, DotDimensionNumbers

Tensor = Operand[Any]
BUNDLED = "opwright_ops"

_RELATIONS: dict[ComparisonDirection, Any] = {
    "EQ": math.Equal,
    "NE": math.NotEqual,
    "GE": math.GreaterEqual,
    "GT": math.Greater,
    "LE": math.LessEqual,
    "LT": math.Less,
}


@lowering("Abs", to=BUNDLED)
def absolute(scope: Scope, operand: Tensor) -> Tensor:
    if operand.dtype in (np.complex64, np.complex128):
        return math.ComplexAbs.create(scope, operand, Tout=np.finfo(operand.dtype).dtype.type)
    return math.Abs.create(scope, operand)


@lowering("Add", to=BUNDLED)
def add(scope: Scope, lhs: Tensor, rhs: Tensor) -> Tensor:
    return lhs | rhs if lhs.dtype is np.bool_ else lhs + rhs


@lowering("Subtract", to=BUNDLED)
def subtract(scope: Scope, lhs: Tensor, rhs: Tensor) -> Tensor:
    return lhs - rhs


@lowering("Multiply", to=BUNDLED)
def multiply(scope: Scope, lhs: Tensor, rhs: Tensor) -> Tensor:
    return lhs & rhs if lhs.dtype is np.bool_ else lhs * rhs


@lowering("Negate", to=BUNDLED)
def negate(scope: Scope, operand: Tensor) -> Tensor:
    return -operand


@lowering("Tanh", to=BUNDLED)
def tanh(scope: Scope, operand: Tensor) -> Tensor:
    return math.Tanh.create(scope, operand)


@lowering("Xor", to=BUNDLED)
def xor(scope: Scope, lhs: Tensor, rhs: Tensor) -> Tensor:
    if lhs.dtype is np.bool_:
        return math.NotEqual.create(scope, lhs, rhs)
    return bitwise.BitwiseXor.create(scope, lhs, rhs)


@lowering("Compare", to=BUNDLED)
def compare(
    scope: Scope,
    lhs: Tensor,
    rhs: Tensor,
    *,
    comparison_direction: ComparisonDirection,
    compare_type: ComparisonType | None,
) -> Tensor:
    if compare_type == "TOTALORDER":
        raise ArgumentError(f"{BUNDLED} has no comparison in total order.")
    result: Tensor = _RELATIONS[comparison_direction].create(scope, lhs, rhs)
    return result


@lowering("Select", to=BUNDLED)
def select(scope: Scope, pred: Tensor, on_true: Tensor, on_false: Tensor) -> Tensor:
    return math.SelectV2.create(scope, pred, on_true, on_false)


@lowering("Reshape", to=BUNDLED)
def reshape(scope: Scope, operand: Tensor, *, shape: Sequence[int]) -> Tensor:
    return array.Reshape.create(scope, operand, np.array(shape, np.int64))


@lowering("Transpose", to=BUNDLED)
def transpose(scope: Scope, operand: Tensor, *, permutation: Sequence[int]) -> Tensor:
    return array.Transpose.create(scope, operand, np.array(permutation, np.int32))


@lowering("BroadcastInDim", to=BUNDLED)
def broadcast_in_dim(
    scope: Scope, operand: Tensor, *, shape: Sequence[int], broadcast_dimensions: Sequence[int]
) -> Tensor:
    placed = transpose(scope, operand, permutation=np.argsort(broadcast_dimensions).tolist())
    for axis in sorted({*range(len(shape))} - {*broadcast_dimensions}):
        placed = array.ExpandDims.create(scope, placed, axis)
    return array.BroadcastTo.create(scope, placed, np.array(shape, np.int64))


@lowering("DotGeneral", to=BUNDLED)
def dot_general(
    scope: Scope, lhs: Tensor, rhs: Tensor, *, dot_dimension_numbers: DotDimensionNumbers
) -> Tensor:
    if lhs.shape is None or rhs.shape is None or len(lhs.shape + rhs.shape) > len(ascii_letters):
        raise ShapeError("an Einsum needs known ranks, and a letter for each axis.")
    d, left = dot_dimension_numbers, ascii_letters[: len(lhs.shape)]
    right = list(ascii_letters[len(left) :][: len(rhs.shape)])
    pairs = zip(
        d.lhs_batching_dimensions + d.lhs_contracting_dimensions,
        d.rhs_batching_dimensions + d.rhs_contracting_dimensions,
        strict=True,
    )
    for i, j in pairs:
        right[j] = left[i]
    result = [left[i] for i in d.lhs_batching_dimensions]
    result += [letter for letter in (*left, *right) if (letter in left) != (letter in right)]
    return linalg.Einsum.create(scope, [lhs, rhs], f"{left},{''.join(right)}->{''.join(result)}")

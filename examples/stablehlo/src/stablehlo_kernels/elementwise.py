"""Kernels that treat each element on its own, and two composites."""

from typing import Any

import numpy as np
from opwright import Array, DType, Operand, Scope, composite, kernel
from stablehlo_ops import ComparisonDirection, ComparisonType

for _name, _ufunc in {
    "Add": np.add,
    "And": np.bitwise_and,
    "Ceil": np.ceil,
    "Exponential": np.exp,
    "Floor": np.floor,
    "Log": np.log,
    "Multiply": np.multiply,
    "Negate": np.negative,
    "Not": np.invert,
    "Or": np.bitwise_or,
    "Sqrt": np.sqrt,
    "Subtract": np.subtract,
    "Tanh": np.tanh,
    "Xor": np.bitwise_xor,
}.items():
    kernel(_name)(_ufunc)

_RELATIONS: dict[ComparisonDirection, np.ufunc] = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "GE": np.greater_equal,
    "GT": np.greater,
    "LE": np.less_equal,
    "LT": np.less,
}


def is_float(x: Array) -> bool:
    return x.dtype.kind not in "biuc"  # NumPy does not give bfloat16 the kind "f"


@composite("Subtract")
def subtract_by_adding(scope: Scope, lhs: Operand[Any], rhs: Operand[Any]) -> Operand[Any]:
    return lhs + -rhs


@composite("Xor")
def either_but_not_both(scope: Scope, lhs: Operand[Any], rhs: Operand[Any]) -> Operand[Any]:
    return (lhs | rhs) & ~(lhs & rhs)


@kernel("Abs")
def absolute(operand: Array) -> Array:
    return np.abs(operand)


@kernel("Sign")
def sign(operand: Array) -> Array:
    # np.sign drops the sign of -0.0, and finds a direction for inf + NaN j.
    signs = np.where(operand == 0, operand, np.sign(operand))
    if operand.dtype.kind == "c":
        signs[np.isnan(operand)] = complex(np.nan, np.nan)
    return signs


@kernel("Divide")
def divide(lhs: Array, rhs: Array) -> Array:
    if lhs.dtype.kind not in "iu":
        return np.divide(lhs, rhs)
    # Without its remainder, lhs divides evenly, so rounding down changes nothing.
    return np.where(rhs == 0, ~np.zeros_like(lhs), (lhs - np.fmod(lhs, rhs)) // rhs)


@kernel("Remainder")
def remainder(lhs: Array, rhs: Array) -> Array:
    return np.fmod(lhs, rhs) if is_float(lhs) else np.where(rhs == 0, lhs, np.fmod(lhs, rhs))


@kernel("Maximum")
def maximum(lhs: Array, rhs: Array) -> Array:
    if not is_float(lhs):
        return np.maximum(lhs, rhs)
    # NumPy gives either one of 0.0 and -0.0.
    return np.where(lhs == rhs, np.where(np.signbit(lhs), rhs, lhs), np.maximum(lhs, rhs))


@kernel("Minimum")
def minimum(lhs: Array, rhs: Array) -> Array:
    return -maximum(-lhs, -rhs) if is_float(lhs) else np.minimum(lhs, rhs)


@kernel("Clamp")
def clamp(min: Array, operand: Array, max: Array) -> Array:
    return minimum(maximum(operand, min), max)


@kernel("Compare")
def compare(
    lhs: Array,
    rhs: Array,
    *,
    comparison_direction: ComparisonDirection,
    compare_type: ComparisonType | None,
) -> Array:
    if compare_type == "TOTALORDER":
        lhs, rhs = _in_total_order(lhs), _in_total_order(rhs)
    return np.asarray(_RELATIONS[comparison_direction](lhs, rhs))


def _in_total_order(x: Array) -> Array:
    """Integers that are ordered as the floats are. The bits of negative floats count backward."""
    bits = x.view(f"i{x.itemsize}")
    return np.where(bits < 0, bits ^ np.iinfo(bits.dtype).max, bits)


@kernel("Select")
def select(pred: Array, on_true: Array, on_false: Array) -> Array:
    return np.where(pred, on_true, on_false)


@kernel("Real")
def real(operand: Array) -> Array:
    return operand if is_float(operand) else operand.real


@kernel("Imag")
def imag(operand: Array) -> Array:
    return np.zeros_like(operand) if is_float(operand) else operand.imag


@kernel("Complex")
def from_parts(lhs: Array, rhs: Array) -> Array:
    # Not lhs + 1j * rhs, whose real part is NaN where rhs is infinite.
    pairs = np.stack(np.broadcast_arrays(lhs, rhs), axis=-1)
    return pairs.view(np.result_type(lhs, np.complex64))[..., 0]


@kernel("Convert")
def convert(operand: Array, *, dtype: DType) -> Array:
    kind = np.dtype(dtype).kind
    if operand.dtype.kind == "c" and kind not in "bc":
        operand = operand.real
    if not (is_float(operand) and kind in "iu"):
        return operand.astype(dtype)
    limits, wide = np.iinfo(dtype), operand.astype(np.float64)
    # As a float, a 64-bit maximum rounds up to a value that does not fit.
    is_high = wide >= limits.max
    fitting = np.where(is_high | np.isnan(wide), 0, np.maximum(wide, limits.min)).astype(dtype)
    return np.where(is_high, limits.max, fitting)

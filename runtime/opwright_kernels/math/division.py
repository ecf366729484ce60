"""Quotients and remainders. NumPy answers an integer division by zero with 0; these refuse it."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    DTypeError,
    Operand,
    Scope,
    kernel,
    operator_rule,
)
from opwright.dtypes import dtype_kind, dtype_name

from opwright_kernels.common.blocks import blockwise
from opwright_kernels.math.arithmetic import guarded
from opwright_kernels.math.elementwise import by_parts, transparent_kernel


@transparent_kernel("Div", "RealDiv")
def divide(x: Array, y: Array, *, out: Array | None = None) -> Any:
    if x.dtype.kind not in "iu":
        return np.divide(x, y, out=out)
    _require_divisor(x, y)
    return _integer_quotient(x, y, out=out)


@blockwise
def _integer_quotient(x: Array, y: Array, *, out: Array | None) -> Any:
    if x.itemsize <= 4:
        return (x / y).astype(x.dtype)  # exact in float64, and vectorised
    quotient = x // y
    return quotient + ((quotient < 0) & (quotient * y != x))


@operator_rule("RealDiv")
def true_divide(scope: Scope, x: Any, y: Any) -> Operand[Any]:
    from opwright_ops.math import RealDiv

    dtype = (x if isinstance(x, Operand) else y).dtype
    if dtype_kind(dtype) == "int":
        raise DTypeError(
            f"RealDiv: / would drop the fraction, as the operands are {dtype_name(dtype)}.\n"
            "  Use // to round down, or cast them to a float dtype first."
        )
    return RealDiv.create(scope, x, y).as_output()


@transparent_kernel("FloorDiv")
def floor_div(x: Array, y: Array, *, out: Array | None = None) -> Any:
    if x.dtype.kind not in "iu":
        # Not floor_divide, which rounds the exact quotient: 1 // 0.1 is 9 there, and 10 here.
        return _rounded(np.floor, np.divide(x, y, out=out))
    _require_divisor(x, y)
    return np.floor_divide(x, y, out=out)


@transparent_kernel("TruncateDiv")
def truncate_div(x: Array, y: Array, *, out: Array | None = None) -> Any:
    quotient = divide(x, y, out=out)
    return quotient if x.dtype.kind in "iu" else _rounded(np.trunc, quotient)


@transparent_kernel("FloorMod")
def floor_mod(x: Array, y: Array, *, out: Array | None = None) -> Any:
    _require_divisor(x, y)
    return np.remainder(x, y, out=out)


@transparent_kernel("Mod", "TruncateMod")
def truncate_mod(x: Array, y: Array, *, out: Array | None = None) -> Any:
    _require_divisor(x, y)
    return np.fmod(x, y, out=out)


@kernel("Reciprocal", "Inv")
def reciprocal(x: Array, *, out: Array | None = None) -> Any:
    _require_divisor(x, x, "x")
    return divide(np.array(1, x.dtype), x, out=out)


@kernel("DivNoNan")
@blockwise
def div_no_nan(x: Array, y: Array, *, out: Array | None) -> Array:
    return guarded(y != 0, np.divide(x, y, out=out))


@kernel("Xdivy")
@blockwise
def xdivy(x: Array, y: Array, *, out: Array | None) -> Array:
    return guarded(x != 0, np.divide(x, y, out=out))


def _require_divisor(dividend: Array, divisor: Array, name: str = "y") -> None:
    if divisor.dtype.kind in "iu" and dividend.size and not divisor.all():
        raise ArgumentError(f"{name} holds a zero, and integers cannot be divided by zero.")


def _rounded(rounding: np.ufunc, quotient: Any) -> Any:
    if quotient.dtype.kind == "c":
        return by_parts(rounding, quotient)
    return rounding(quotient, out=quotient if quotient.ndim else None)

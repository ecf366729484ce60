"""Elementary functions of one tensor, and the ops that compute their gradients."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from opwright import Array, kernel

from opwright_kernels.common.blocks import blockwise
from opwright_kernels.math.arithmetic import guarded, log1p
from opwright_kernels.math.elementwise import transparent_kernel

transparent_kernel("Abs")(np.absolute)
transparent_kernel("Neg")(np.negative)
transparent_kernel("Sign")(np.sign)
transparent_kernel("Square")(np.square)
transparent_kernel("Ceil")(np.ceil)
transparent_kernel("Floor")(np.floor)
kernel("Sqrt")(np.sqrt)
kernel("Exp")(np.exp)
kernel("Expm1")(np.expm1)
kernel("Log")(np.log)
kernel("Log1p")(log1p)
kernel("Sin")(np.sin)
kernel("Cos")(np.cos)
kernel("Tan")(np.tan)
kernel("Asin")(np.arcsin)
kernel("Acos")(np.arccos)
kernel("Atan")(np.arctan)
kernel("Sinh")(np.sinh)
kernel("Cosh")(np.cosh)
kernel("Tanh")(np.tanh)
kernel("Asinh")(np.arcsinh)
kernel("Acosh")(np.arccosh)
kernel("Atanh")(np.arctanh)


@transparent_kernel("Rint", "Round")
def round_to_even(x: Array, *, out: Array | None = None) -> Any:
    return x if x.dtype.kind == "i" else np.rint(x, out=out)


@kernel("Rsqrt")
@blockwise
def rsqrt(x: Array, *, out: Array | None) -> Any:
    root = np.sqrt(x, out=out)
    return np.divide(1, root, out=root)


@kernel("Sigmoid")
@blockwise
def sigmoid(x: Array, *, out: Array | None) -> Any:
    if x.dtype.kind == "c":  # here an overflow in exp would give NaN, not 0
        is_low = x.real < 0
        small = np.exp(np.where(is_low, x, -x))
        return np.divide(np.where(is_low, small, 1), 1 + small, out=out)
    # Not (1 + tanh(x / 2)) / 2, which is faster but loses all digits of a small result.
    result = np.negative(x, out=out)
    np.exp(result, out=result)
    one = _one(x.dtype)
    return np.divide(one, np.add(result, one, result), result)


@cache
def _one(dtype: np.dtype[Any]) -> Array:
    """A ufunc starts twice as fast with this as with Python's 1."""
    return np.ones((), dtype)


@kernel("SigmoidGrad")
@blockwise
def sigmoid_grad(y: Array, dy: Array, *, out: Array | None) -> Any:
    slope = 1 - y
    slope *= y
    return np.multiply(slope, dy, out=out)


@kernel("TanhGrad")
@blockwise
def tanh_grad(y: Array, dy: Array, *, out: Array | None) -> Any:
    slope = 1 - y  # not 1 - y * y, which cancels near 1
    slope *= 1 + y
    return np.multiply(slope, dy, out=out)


# The next three slopes are infinite at zero, where a gradient that was masked out must stay zero.
# A power of y alone may overflow where its product with dy does not, so dy comes first.


@kernel("ReciprocalGrad")
@blockwise
def reciprocal_grad(y: Array, dy: Array, *, out: Array | None) -> Any:
    y = y.conj()
    return guarded(dy != 0, np.multiply(-dy * y, y, out=out))


@kernel("SqrtGrad")
@blockwise
def sqrt_grad(y: Array, dy: Array, *, out: Array | None) -> Any:
    return guarded(dy != 0, np.divide(dy, (y + y).conj(), out=out))


@kernel("RsqrtGrad")
@blockwise
def rsqrt_grad(y: Array, dy: Array, *, out: Array | None) -> Any:
    y = y.conj()
    result = dy * -0.5
    for _ in range(3):
        result *= y
    return guarded(dy != 0, result)

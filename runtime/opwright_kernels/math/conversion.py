"""Conversions between dtypes, and between complex numbers and their parts."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from opwright import Array, DType, Static, kernel, value_rule
from opwright.dtypes import dtype_kind

from opwright_kernels.math.elementwise import by_parts, complex_from, elementwise_values

kernel("Conj")(np.conjugate)


@kernel("Cast")
def cast(x: Array, *, SrcT: DType, DstT: DType, Truncate: bool) -> Array:
    target = np.dtype(DstT)
    if x.dtype.kind == "c" and target.kind != "c":
        x = x.real
    if Truncate and {dtype_kind(SrcT), dtype_kind(DstT)} <= {"float", "complex"}:
        x = _truncated(x, target)
    return x.astype(target, copy=False)


@value_rule("Cast")
def cast_values(x: Static, *, DstT: DType, Truncate: bool) -> Array | None:
    return elementwise_values(partial(cast, SrcT=x.dtype, DstT=DstT, Truncate=Truncate), x)


def _truncated(x: Array, target: np.dtype[Any]) -> Array:
    """`x` without the low bits of its mantissa, so that `target` holds it with no rounding."""
    import ml_dtypes

    if x.dtype.kind == "c":
        return by_parts(partial(_truncated, target=target), x)
    spare = ml_dtypes.finfo(x.dtype).nmant - ml_dtypes.finfo(target).nmant
    if spare <= 0:
        return x
    bits = x.view(f"u{x.itemsize}")
    return np.where(np.isnan(x), x, (bits >> spare << spare).view(x.dtype))


@kernel("Complex")
def complex_(real: Array, imag: Array, *, Tout: DType) -> Array:
    return complex_from(real, imag, Tout)


@kernel("Real")
def real(z: Array, *, Tout: DType) -> Array:
    return z.real.astype(Tout, copy=False)


@kernel("Imag")
def imag(z: Array, *, Tout: DType) -> Array:
    return z.imag.astype(Tout, copy=False)


@kernel("Angle")
def angle(z: Array, *, Tout: DType) -> Any:
    return np.arctan2(z.imag, z.real).astype(Tout, copy=False)


@kernel("ComplexAbs")
def complex_abs(z: Array, *, Tout: DType) -> Any:
    return np.abs(z).astype(Tout, copy=False)

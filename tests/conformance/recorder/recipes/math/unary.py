"""Unary ops."""

from collections.abc import Sequence

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    ones,
    refuse,
)
from tests.conformance.recorder.recipes.math.common import (
    FINITE,
    FLOATING,
    IEEE,
    INEXACT,
    NUMBERS,
    SIGNED,
    SPECIALS,
    Dtypes,
    attr_options,
    f32,
    i32,
    integral,
    math,
    on_grid,
    wrapping,
)


def _unary(
    ops: str,
    dtypes: Dtypes,
    domain: tuple[float, float] = (-3, 3),
    tail: tuple[float, float] | None = None,
    specials: Sequence[float] = SPECIALS,
) -> None:
    """A case per dtype, then corners. `tail` is a range where the naive formula overflows or
    cancels.
    """
    low, high = domain

    def make(r: Rand) -> Arguments:
        corner, shape = r.index - len(dtypes), [*r.shape(0, 2, high=3), r.int(5, 9)]
        if corner < 0:
            dtype = dtypes[r.index]
            if integral(dtype):
                return {"x": wrapping(r, shape, dtype)}
            return {"x": r.array(shape, dtype, *((-1.2, 1.2) if dtype in COMPLEX else domain))}
        dtype = r.cycle(WIDE_FLOATS)
        if corner < 2:
            return {"x": r.array(shape, dtype, *(tail or domain))}
        if corner < 4:
            return {"x": r.rng.permutation(specials).astype(dtype)}
        return {
            "x": np.array(low + 0.7 * (high - low), dtype)
            if corner == 4
            else ones(2, 0, dtype=dtype)
        }

    math(ops, count=len(dtypes) + 6)(make)
    refuse(ops, x=ones(3, dtype=np.bool_))


TINY = (-1e-12, 1e-12)
HALVES = (np.nan, np.inf, -np.inf, -0.0, 0.5, 1.5, 2.5, 3.5, -0.5, -1.5, -2.5, 2.0, -0.25)

_unary("Abs", (*FLOATING, *SIGNED))
_unary("Neg Sign", (*INEXACT, *SIGNED))
_unary("Square", NUMBERS)
_unary("Ceil Floor", FLOATING, specials=HALVES)
_unary("Rint", WIDE_FLOATS, specials=HALVES)
_unary("Round", (*FLOATING, *INDICES), specials=HALVES)
_unary("IsFinite IsInf IsNan", FLOATING)
_unary("Exp Cosh", INEXACT, tail=(-30, -25))
_unary("Expm1 Sinh Asinh", INEXACT, tail=TINY)
_unary("Sin Cos Atan", INEXACT, tail=(-50, 50))
_unary("Tan", INEXACT, (-1.3, 1.3))
_unary("Tanh", INEXACT, (-2, 2), tail=(800, 1000))
_unary("Sigmoid", INEXACT, tail=(-30, -25), specials=(*SPECIALS, 1000, -1000))
_unary("Acos Asin Atanh", INEXACT, (-0.9, 0.9), tail=TINY)
_unary("Acosh", INEXACT, (1.1, 5), tail=(1e10, 1e12))
_unary("Log Sqrt Rsqrt", INEXACT, (0.1, 5), tail=(1e-12, 1e-10))
_unary("Log1p", INEXACT, (-0.9, 5), tail=TINY)
_unary("Inv Reciprocal", INEXACT, (0.2, 5), tail=(-5, -0.2))
_unary(
    "Erf", FLOATING, tail=TINY, specials=(np.nan, *FINITE, 30, -30)
)  # TensorFlow's float64 erf(inf) is NaN
_unary("Erfc", FLOATING, tail=(6, 7))
_unary("Erfinv", WIDE_FLOATS, (-0.95, 0.95), tail=(0.99, 0.995))
_unary("Ndtri", WIDE_FLOATS, (0.02, 0.98), tail=(1e-12, 1e-10))
_unary("Lgamma", IEEE, (0.2, 8), tail=(200, 1000), specials=(np.nan, np.inf, *FINITE, -0.5, -1.5))
_unary(
    "Digamma", IEEE, (0.2, 8), tail=(-1.8, -1.2), specials=(np.nan, np.inf, 1, 2, 0.5, -0.5, 1000)
)
_unary("BesselI0 BesselI1", IEEE, (-5, 5), tail=(-12, -7), specials=(np.nan, *FINITE))
_unary("BesselI0e BesselI1e", IEEE, (-12, 12), specials=(np.nan, *FINITE, 1000, -1000))
refuse("Ceil Cos Erf Exp Floor IsNan Log Rsqrt Sigmoid Sin Sqrt Tanh", x=i32([1, 4]))


@math("LogicalNot", count=8)
def _logical_not(r: Rand) -> Arguments:
    return {"x": r.array(r.cycle([[5], [], [2, 3], [0, 2]]), np.bool_)}


refuse("LogicalNot", x=i32([0, 1]))


def _complex_input(r: Rand) -> np.ndarray:
    return on_grid(r, r.cycle([[7], [], [2, 3], [0, 2], [3, 1, 4]]), r.cycle(COMPLEX), -1, 1)


def _part_dtype(r: Rand) -> Arguments:
    return r.cycle([{}, {"Tout": np.float64}, {"Tout": np.float32}, {"Tout": np.float64}])


@math("Real Imag Angle", count=10)
def _complex_part(r: Rand) -> Arguments:
    return {"input": _complex_input(r)} | _part_dtype(r)


@math("ComplexAbs", count=10)
def _complex_abs(r: Rand) -> Arguments:
    return {"x": _complex_input(r)} | _part_dtype(r)


@math("Conj", count=10)
def _conj(r: Rand) -> Arguments:
    return {"input": _complex_input(r)}


refuse("Real Imag Angle Conj", input=ones(3))
refuse("ComplexAbs", x=ones(3))


@math("Cast", count=45)
def _cast(r: Rand) -> Arguments:
    corners = [
        (f32([-2.75, -0.5, 0.5, 1.5, 2.5, 2.75]), np.int32),
        (f32([np.nan, np.inf, 0.0, -0.0, 0.25, -3]), np.bool_),
        (np.float64([np.nan, np.inf, -1e6, 1e6, 0.1]), np.float16),
        (f32([np.nan, np.inf, -np.inf, 0.1]), bfloat16),
        (i32([-1, 255, 256, 300, -129]), np.uint8),
        (i32([-1, 127, 128, 300, -129]), np.int8),
        (np.int64([2**40 + 5, -(2**31) - 1, 2**62 + 1]), np.int32),
        (np.int64([-1, 2**62 + 1]), np.uint64),
        (i32([256, 0, -1]), np.bool_),
        (np.complex64([1.75 + 2j, -2.5 - 1j, 3j]), np.float32),
        (r.array([2, 3], np.float32), np.float64),
        (r.array([], np.float64), np.float32),
        (ones(0, 2), np.int64),
    ]
    if r.index < len(corners):
        return dict(zip(("x", "DstT"), corners[r.index], strict=True))
    source = r.cycle((*NUMBERS, np.bool_))
    target = r.pick(NUMBERS if source in COMPLEX else (*NUMBERS, np.bool_))
    x = on_grid(r, r.shape(0, 3), source, 0 if np.dtype(target).kind == "u" else -9, 9)
    truncate = target not in COMPLEX  # truncating to complex64, TensorFlow zeroes too many bits
    return {"x": x, "DstT": target} | attr_options(r, Truncate=[None, False, None, truncate])

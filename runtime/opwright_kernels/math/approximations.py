"""Special functions in float32, as a few vector steps around a polynomial.

SciPy computes them one element at a time in float64, which is up to twenty times slower. Each
polynomial is fitted on first use to the smooth factor that is left of its function. For every
float32, the result is right to a few units in the last place.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from opwright import Array

_LARGEST = np.finfo(np.float32).max
_ERFC_PIVOT = 2.0
_ERFC_REACH = 4
"""Beyond it, the exponential magnifies the rounding of `x * x` too much."""
_BESSEL_PIVOT = 3.0
_ERFINV_REACH = 2.1
"""Half of the largest `sqrt(1 - log(1 - x * x))` for a float32 below 1."""


def erf(x: Array) -> Any:
    result = _evaluate(_erf_polynomial(), np.square(x))
    result *= x
    return np.tanh(result, out=result)


@cache
def _erf_polynomial() -> list[Array]:
    """For `atanh(erf(x)) / x` in terms of `x * x`, weighted by its effect on the result."""
    x = np.linspace(0.01, 4.2, 200)
    exact = np.array([math.erf(point) for point in x])
    return _fit(x * x, np.arctanh(exact) / x, x * (1 - exact**2) / exact, degree=6)


def erfc(x: Array) -> Any:
    nearness = _nearness(x, _ERFC_PIVOT)
    tail = _evaluate(_erfc_polynomial(), nearness - 1)
    tail *= nearness
    bell = np.square(x)
    tail *= np.exp(np.negative(bell, out=bell), out=bell)
    # Below zero it is 2 - tail.
    tail -= np.multiply(x < 0, 2, out=bell, dtype=np.float32)
    np.abs(tail, out=tail)
    if (far := x > _ERFC_REACH).any():
        from scipy.special import erfc

        tail[far] = erfc(x[far])
    return tail


@cache
def _erfc_polynomial() -> list[Array]:
    from scipy.special import erfcx

    return _fit_by_nearness(
        lambda x, nearness: erfcx(x) / nearness, _ERFC_PIVOT, degree=8, reach=_ERFC_REACH
    )


def erfinv(x: Array) -> Any:
    depth = np.sqrt(1 - np.log((1 - x) * (1 + x)))
    depth -= _ERFINV_REACH
    # The factor is positive, but at |x| = 1 the polynomial overflows to either infinity.
    return np.abs(_evaluate(_erfinv_polynomial(), depth)) * x


@cache
def _erfinv_polynomial() -> list[Array]:
    from scipy.special import erfinv

    depth = np.linspace(1.0001, 2 * _ERFINV_REACH, 200)
    x = np.sqrt(-np.expm1(1 - depth**2))
    factor = erfinv(x) / x
    return _fit(depth - _ERFINV_REACH, factor, 1 / factor, degree=15)


def i0e(x: Array) -> Any:
    nearness = _nearness(x, _BESSEL_PIVOT)
    result = _evaluate(_i0e_polynomial(), nearness - 1)
    result *= np.sqrt(nearness)
    return result


@cache
def _i0e_polynomial() -> list[Array]:
    from scipy.special import i0e

    return _fit_by_nearness(lambda x, nearness: i0e(x) / nearness**0.5, _BESSEL_PIVOT, degree=15)


def i1e(x: Array) -> Any:
    nearness = _nearness(x, _BESSEL_PIVOT)
    result = _evaluate(_i1e_polynomial(), nearness - 1)
    result *= nearness * x.clip(-_LARGEST, _LARGEST)
    result *= np.sqrt(nearness)
    return result


@cache
def _i1e_polynomial() -> list[Array]:
    from scipy.special import i1e

    return _fit_by_nearness(
        lambda x, nearness: i1e(x) / x / nearness**1.5, _BESSEL_PIVOT, degree=15
    )


def _nearness(x: Array, pivot: float) -> Array:
    """Maps `|x|` from `[0, inf]` to `[2, 0]`, and `pivot` to 1."""
    result: Array = np.abs(x)
    result += pivot
    return np.divide(2 * pivot, result, out=result)


def _fit_by_nearness(
    factor: Callable[[Array, Array], Array], pivot: float, degree: int, reach: float = np.inf
) -> list[Array]:
    least = 2 * pivot / (reach + pivot)
    nearness = least + (1 - least / 2) * (1 + np.polynomial.chebyshev.chebpts1(100))
    values = factor(2 * pivot / nearness - pivot, nearness)
    return _fit(nearness - 1, values, 1 / values, degree)


def _fit(points: Array, values: Array, weights: Array, degree: int) -> list[Array]:
    """Least-squares coefficients from the highest power down, as NumPy's cheapest operands."""
    return [np.array(each, np.float32) for each in np.polyfit(points, values, degree, w=weights)]


def _evaluate(coefficients: list[Array], x: Array) -> Array:
    result: Array = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        result += coefficient
        result *= x
    result += coefficients[-1]
    return result

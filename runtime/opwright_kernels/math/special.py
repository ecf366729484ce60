"""Error, gamma, beta, zeta and Bessel functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from opwright import Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import compatible

from opwright_kernels.common.blocks import blockwise
from opwright_kernels.math import approximations


def _scipy() -> Any:
    import scipy.special

    return scipy.special


def _approximated(name: str) -> Callable[..., Array]:
    """The kernel for SciPy's function of this name, which float32 has a faster form of."""
    approximation = getattr(approximations, name)

    @blockwise
    def function(x: Array, *, out: Array | None) -> Any:
        return approximation(x) if x.dtype == np.float32 else getattr(_scipy(), name)(x, out=out)

    return function


kernel("Erf")(_approximated("erf"))
kernel("Erfc")(_approximated("erfc"))
kernel("Erfinv")(_approximated("erfinv"))
bessel_i0e = kernel("BesselI0e")(_approximated("i0e"))
bessel_i1e = kernel("BesselI1e")(_approximated("i1e"))


@kernel("BesselI0")
@blockwise
def bessel_i0(x: Array, *, out: Array | None) -> Any:
    return _grown(bessel_i0e(x), x, out)


@kernel("BesselI1")
@blockwise
def bessel_i1(x: Array, *, out: Array | None) -> Any:
    return _grown(bessel_i1e(x), x, out)


def _grown(scaled: Array, x: Array, out: Array | None) -> Any:
    # In two halves, as exp(|x|) overflows before the result does.
    half = np.exp(0.5 * np.abs(x))
    return np.multiply(scaled * half, half, out=out)


@kernel("Ndtri")
@blockwise
def ndtri(x: Array, *, out: Array | None) -> Any:
    return _scipy().ndtri(x, out=out)


@kernel("Lgamma")
@blockwise
def lgamma(x: Array, *, out: Array | None) -> Any:
    return np.where(x == -np.inf, np.inf, _scipy().gammaln(x))


@kernel("Digamma")
@blockwise
def digamma(x: Array, *, out: Array | None) -> Any:
    return np.where(x == 0, -np.inf, _scipy().digamma(x))


def _hurwitz_zeta(s: Array, q: Array) -> Any:
    """SciPy takes a step for each whole number from `q` to 0, so far below 0 this reflects."""
    function = _scipy().zeta
    far = (q < -64) & (q != np.floor(q))
    if not far.any():
        return function(s, q)
    near = function(s, np.where(far, q - np.floor(q), q))
    rest = function(s, np.where(far, np.ceil(q) - q, 1)) - function(s, np.where(far, 1 - q, 1))
    return np.where(far, near + (-1) ** s * rest, near)


@kernel("Polygamma")
@blockwise
def polygamma(a: Array, x: Array, *, out: Array | None) -> Any:
    order = np.where((a >= 0) & (a == np.floor(a)), a, np.nan).astype(np.float64)
    result = (-1) ** (order + 1) * _scipy().gamma(order + 1) * _hurwitz_zeta(order + 1, x)
    result[a == 0] = digamma(x[a == 0])
    result[(a == 0) & (x == 0)] = np.nan  # as in TensorFlow, although its Digamma gives -inf
    return result.astype(x.dtype)


@kernel("Zeta")
@blockwise
def zeta(x: Array, q: Array, *, out: Array | None) -> Any:
    return _hurwitz_zeta(x, q)


@kernel("Igamma")
@blockwise
def igamma(a: Array, x: Array, *, out: Array | None) -> Any:
    return np.where(x == 0, 0, _scipy().gammainc(_positive(a), x))


@kernel("Igammac")
@blockwise
def igammac(a: Array, x: Array, *, out: Array | None) -> Any:
    return _scipy().gammaincc(_positive(a), x, out=out)


def _positive(a: Array) -> Array:
    return np.where(a > 0, a, np.nan)


@kernel("IgammaGradA")
@blockwise
def igamma_grad_a(a: Array, x: Array, *, out: Array | None) -> Any:
    result = np.zeros_like(x)
    # Of the two tails, only the smaller one has the digits that a difference needs.
    lower = (x < a) & (x != 0)
    upper = ~lower & (x != 0) & (x != np.inf)
    result[lower] = _slope_in_a(_scipy().gammainc, a[lower], x[lower])
    result[upper] = -_slope_in_a(_scipy().gammaincc, a[upper], x[upper])
    return result


def _slope_in_a(tail: Callable[[Array, Array], Array], a: Array, x: Array) -> Any:
    """A five-point difference in float64; the derivative has no closed form."""
    a, x = _positive(a).astype(np.float64), x.astype(np.float64)
    step = 2e-3 / (1 / np.minimum(a, np.sqrt(a)) + np.abs(np.log(x / a)))
    near, far = (tail(a + offset, x) - tail(a - offset, x) for offset in (step, 2 * step))
    return (8 * near - far) / (12 * step)


@shape_rule("Betainc")
def betainc_shape(a: Static, b: Static, x: Static) -> Shape:
    inputs = {"a": a, "b": b, "x": x}
    shapes = [each.shape for each in inputs.values() if each.shape]
    if not shapes:
        return () if a.rank == b.rank == x.rank == 0 else None
    shape = min(shapes, key=lambda sizes: sizes.count(None))
    for name, each in inputs.items():
        if each.rank != 0 and not compatible(each.shape, shape):
            raise ShapeError(
                f"{name} has shape {each.shape}, but must be a scalar or of shape {shape}."
            )
    return shape


@kernel("Betainc")
@blockwise
def betainc(a: Array, b: Array, x: Array, *, out: Array | None) -> Any:
    return _scipy().betainc(a, b, x, out=out)

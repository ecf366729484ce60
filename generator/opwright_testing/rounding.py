"""Tells a wrong result from one that was only rounded differently.

An element may be a few ulps off. Beyond that it gets only what the call itself explains: the error
that the same few ulps in the inputs would cause, as when a sum cancels, and the kernel's own.
"""

from __future__ import annotations

import math

import numpy as np
from opwright import Array

from opwright_testing.closeness import within
from opwright_testing.numbers import float_info, is_inexact, magnitudes, real_size, widened
from opwright_testing.probes import Probes

_MOST_NARROW_GROWTH = 4
"""A long sum of 16-bit floats needs a wider accumulator; without one it would lose every digit."""


class Rounding:
    """What rounding can do to one result of a call."""

    def __init__(self, probes: Probes, position: int, is_same_kernel: bool) -> None:
        self._probes, self._position, self._is_same_kernel = probes, position, is_same_kernel
        self._expected = probes.results[position]
        self._dtype = self._expected.dtype.type
        self._tolerance = probes.call.tolerance

    def wrong_elements(self, result: Array) -> Array:
        """Where a result of the right dtype and shape is not the kernel's."""
        probes, position, tolerance = self._probes, self._position, self._tolerance
        if result.dtype.hasobject or not (is_inexact(self._dtype) or tolerance.absolute):
            return np.asarray(result != self._expected)
        got, want = widened(result), widened(self._expected)
        if not is_inexact(self._dtype):
            return ~within(got, want, tolerance.absolute)
        info, (ulps, eps) = float_info(self._dtype), self._precision()
        error = ulps * np.maximum(eps * magnitudes(want), info.smallest) + tolerance.absolute
        # An ulp above the largest number is infinity.
        rounded_up = _overflows_to(got, want, info.largest - error) & np.isfinite(want)
        wrong = ~within(got, want, error) & ~rounded_up
        if wrong.any() and not probes.selects(position):
            wrong = self._unexplained(got, want, error, wrong)
        # Zeros may stand in for an absent input, such as a bias, and adding one loses the sign.
        is_complete = all(value is not None for value in probes.call.inputs.values())
        if tolerance.signed_zeros and is_complete and not np.iscomplexobj(want):
            flipped = (got == 0) & (want == 0) & (np.signbit(got) != np.signbit(want))
            if flipped.any() and probes.is_elementwise(position):
                wrong |= flipped & probes.signed_zeros(position)
        return np.asarray(wrong)

    def _precision(self) -> tuple[float, float]:
        """The ulps and their size. A result is no more precise than the most precise input."""
        inputs = [tensor.dtype for tensor in self._probes.floats] or [self._dtype]
        dtype = max(self._dtype, min(inputs, key=float_info), key=float_info)
        return self._tolerance.ulps_for(dtype), float_info(dtype).eps

    def _unexplained(self, got: Array, want: Array, error: Array, wrong: Array) -> Array:
        probes, position = self._probes, self._position
        info, (ulps, eps) = float_info(self._dtype), self._precision()
        if not probes.has_subnormals:  # as when 1 / (1 + exp(100)) is zero
            error = np.maximum(error, info.smallest_normal)
        if probes.is_elementwise(position):
            # The slope comes from a larger step, so that a jump, as at a tie, stays an error.
            step = math.sqrt(eps)
            error = np.maximum(error, probes.movement(position, step) * ulps * eps / step)
        else:
            wrong = wrong & ~self._depends_on_order(got, want)
            error = self._accumulated(error) if wrong.any() else error
        wrong = wrong & ~within(got, want, error)
        precise = probes.precise(position) if wrong.any() else None
        if precise is None:
            return wrong
        error = error + ulps * eps * magnitudes(precise)
        wrong &= ~within(got, precise, error) & ~_overflows_to(got, precise, info.largest)
        if wrong.any():
            wrong &= ~within(got, precise, error + 2 * probes.own_error(position, 4 * eps))
        return wrong

    def _bound(self) -> Array:
        bounds = self._probes.upper_bounds
        return np.abs(widened(bounds[self._position])) if bounds else np.array(np.nan)

    def _depends_on_order(self, got: Array, want: Array) -> Array:
        """Where a partial result overflows or underflows in one order, but not in another."""
        if not self._probes.has_extremes:
            # So does whether a division by zero, or a product with infinity, ends up as NaN.
            is_singular = ~np.isfinite(got) & ~np.isfinite(want)
            if not self._probes.is_finite:
                is_singular &= (len(self._probes.floats) > 1) & (np.isnan(got) | np.isnan(want))
            return np.asarray(np.isinf(self._bound()) | is_singular)
        if self._probes.has_subnormals or np.iscomplexobj(want) or len(self._probes.floats) > 1:
            return np.array(True)
        # All that can be told is an overflow which no order calls for, as in a naive norm.
        return np.asarray(np.isfinite(got) | ~np.isfinite(want) | ~np.isfinite(self._bound()))

    def _accumulated(self, error: Array) -> Array:
        """The error of an element that is made of many terms, given that of one operation."""
        probes, position = self._probes, self._position
        (ulps, eps), terms = self._precision(), probes.terms(position)
        # Errors mostly cancel, but those of a long sum of like terms add up.
        growth, bound = max(math.sqrt(terms), terms / 16), magnitudes(self._bound())
        own = float_info(self._dtype).smallest * growth * bound  # a small factor may underflow
        if real_size(self._dtype) <= 2:
            # NumPy sums 16-bit floats in 16 bits or in 32, depending on the layout.
            growth = min(growth, _MOST_NARROW_GROWTH)
            if self._is_same_kernel:
                own = own + terms * eps / 2 * bound
            else:
                own = own + 3 * probes.layout_error(position)
        if probes.uncancelled:  # a partial sum may be that large
            own = own + growth * eps / 2 * magnitudes(probes.uncancelled[position])
        moved = probes.movement(position, max(ulps, 1) * eps)
        return np.asarray(growth * np.maximum(error, moved) + own)


def _overflows_to(got: Array, exact: Array, limit: Array | float) -> Array:
    return np.asarray(np.isinf(got) & (np.sign(got) == np.sign(exact)) & (np.abs(exact) > limit))

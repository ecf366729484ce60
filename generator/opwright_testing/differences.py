"""Finite differences that know when they cannot be trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from opwright import Array, OpwrightError


class _Accuracy(NamedTuple):
    steps: tuple[float, ...]
    """A later one is for a function that turns too fast for those before."""
    tolerance: float
    least_slope: float


_ACCURACY = {
    8: _Accuracy((1e-4, 1e-6), 1e-4, 1e-6),
    4: _Accuracy((1e-2,), 2e-2, 1e-2),
    2: _Accuracy((1 / 8,), 4e-2, 0.1),
}
"""By the bytes in the narrowest real number of a call."""


class Slope(NamedTuple):
    value: float
    error: float

    def admits(self, claimed: float) -> bool:
        return abs(claimed - self.value) <= 3 * self.error


class Differences:
    """The slopes, at `point`, of the sum of all the elements that `terms` gives."""

    def __init__(
        self,
        terms: Callable[[Array], list[Array]],
        point: Array,
        real_size: int,
        tolerance: float | None = None,
    ) -> None:
        self._terms, self._point = terms, point
        self._steps, usual, least_slope = _ACCURACY[real_size]
        self._tolerance = tolerance or usual
        here = terms(point)
        self._here = _total(here)
        magnitude = _total(list(map(np.abs, here)))
        self._rounding = 8 * float(np.finfo(f"f{real_size}").eps) * magnitude
        self._small_slope = min(0.1, max(0.1 * magnitude, least_slope))
        """Errors are relative to the slope or, if that is smaller, to this."""

    def judge(self, direction: Array, claimed: float) -> Slope | None:
        """The slope against which a claim can be checked, or `None` if there is no telling."""
        for step in self._steps:
            if slope := self._slope(direction, step):
                break
        else:
            return None
        if slope.admits(claimed):
            return slope if slope.error < 0.1 * max(abs(slope.value), self._small_slope) else None
        # Many kinks within one step can pass for a smooth curve, but not at two scales.
        closer = self._slope(direction, step / 7)
        return slope if closer is not None and not closer.admits(claimed) else None

    def _slope(self, direction: Array, step: float) -> Slope | None:
        """The derivative along `direction`, or `None` where the function is not smooth."""
        rises = []
        for multiple in (-1, -0.5, 0.5, 1):
            moved = np.asarray(self._point + multiple * step * direction, self._point.dtype)
            try:
                rises.append((_total(self._terms(moved)) - self._here) / step)
            except (OpwrightError, ValueError):  # outside the op's domain, or the shapes changed
                return None
        far_left, left, right, far_right = rises
        coarse, fine = (far_right - far_left) / 2, right - left
        # At a kink the two sides differ by as much for a small step as for a large one.
        kink = (far_right + far_left) - 4 * (right + left)
        error = self._tolerance * max(abs(fine), self._small_slope) + self._rounding / step
        is_smooth = np.isfinite(fine) and abs(coarse - fine) <= error and abs(kink) <= error
        return Slope(fine, error) if is_smooth else None


def _total(terms: list[Array]) -> float:
    return sum(float(term.sum()) for term in terms)

"""Finite differences that know when they cannot be trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from opwright import Array, OpwrightError

_ACCURACY = {8: (1e-4, 1e-4), 4: (1e-2, 2e-2), 2: (1 / 8, 4e-2)}
"""By the bytes in the narrowest real number of a call: the step, and the relative tolerance."""
_SMALL_SLOPE = 0.1
"""Errors are relative to the slope, or to this if that is smaller."""


class Slope(NamedTuple):
    value: float
    error: float

    def admits(self, claimed: float) -> bool:
        return abs(claimed - self.value) <= 3 * self.error


class Differences:
    """The slopes, at `point`, of the sum of all the elements that `terms` gives."""

    def __init__(self, terms: Callable[[Array], list[Array]], point: Array, real_size: int) -> None:
        self._terms, self._point = terms, point
        self._step, self._tolerance = _ACCURACY[real_size]
        here = terms(point)
        self._here = _total(here)
        self._rounding = 8 * float(np.finfo(f"f{real_size}").eps) * _total(list(map(np.abs, here)))

    def judge(self, index: tuple[int, ...], direction: complex, claimed: float) -> Slope | None:
        """The slope to which a claim can be held, or `None` if there is no telling."""
        slope = self._slope(index, direction * self._step)
        if slope is None or slope.admits(claimed):
            is_sharp = slope is not None and slope.error < 0.1 * max(abs(slope.value), _SMALL_SLOPE)
            return slope if is_sharp else None
        # Many kinks within one step can pass for a smooth curve, but not at two scales.
        closer = self._slope(index, direction * self._step / 7)
        return slope if closer is not None and not closer.admits(claimed) else None

    def _slope(self, index: tuple[int, ...], step: complex) -> Slope | None:
        """The derivative along `step`, or `None` where the function is not smooth."""
        rises = []
        for multiple in (-1, -0.5, 0.5, 1):
            moved = self._point.copy()
            moved[index] += multiple * step
            try:
                rises.append((_total(self._terms(moved)) - self._here) / abs(step))
            except (OpwrightError, ValueError):  # outside the op's domain, or the shapes changed
                return None
        far_left, left, right, far_right = rises
        coarse, fine = (far_right - far_left) / 2, right - left
        # At a kink the two sides differ by as much for a small step as for a large one.
        kink = (far_right + far_left) - 4 * (right + left)
        error = self._tolerance * max(abs(fine), _SMALL_SLOPE) + self._rounding / abs(step)
        is_smooth = np.isfinite(fine) and abs(coarse - fine) <= error and abs(kink) <= error
        return Slope(fine, error) if is_smooth else None


def _total(terms: list[Array]) -> float:
    return sum(float(term.sum()) for term in terms)

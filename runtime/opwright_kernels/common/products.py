"""The matrix product that kernels use, which stays quick when some cores are busy.

BLAS's threads take fixed shares and spin while they wait for each other, so one busy core makes
every product several times slower. When products stall like that, BLAS gets one thread for a while.
"""

from __future__ import annotations

import threading
import timeit
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np
from opwright import Array

UNTHREADED = 400_000
"""BLAS does fewer multiplications than this on the calling thread."""

_READ = 64
"""At worst, reading an element from memory takes as long as this many multiplications."""
_JITTER, _LONGEST_STALL, _PATIENCE = 0.0003, 0.004, 0.01
"""In seconds. One stall counts for so little that a single hiccup changes nothing."""
_SAVING = 0.7
"""The most that threads are credited with saving on a product, as a share of its time."""
_SHORTEST_REST, _LONGEST_REST = 0.25, 4.0


def product(a: Array, b: Array, out: Array | None = None) -> Any:
    """`np.matmul` for matrices, or stacks of them, of one dtype."""
    if a.shape[-2] * a.shape[-1] * b.shape[-1] < UNTHREADED or a.dtype.kind not in "fc":
        return np.matmul(a, b, out)
    start = perf_counter()
    if start < _threads.rest_ends:
        return _threads.multiply_on_one(a, b, out)
    result = np.matmul(a, b, out)
    seconds = perf_counter() - start
    work = result.size * a.shape[-1] + _READ * (a.size + b.size + result.size)
    _threads.note(seconds, work * (a.itemsize // 4) ** 2 * _seconds_per_multiplication())
    return result


@cache
def _seconds_per_multiplication() -> float:
    """In float32, on one thread."""
    square = np.ones((64, 64), np.float32)
    return min(timeit.repeat(lambda: square @ square, number=1, repeat=8)) / 64**3


class _BlasThreads:
    def __init__(self) -> None:
        self.rest_ends = 0.0
        self._rest = _SHORTEST_REST
        self._lost = 0.0
        self._lock = threading.Lock()

    def note(self, seconds: float, on_one: float) -> None:
        """Weigh the time that products lose to stalls against what the others gain."""
        delay = seconds - on_one
        lost = min(delay, _LONGEST_STALL) if delay > _JITTER else max(delay, -_SAVING * seconds)
        self._lost = max(0.0, self._lost + lost)
        if self._lost > _PATIENCE:
            now = perf_counter()
            is_relapse = now < self.rest_ends + self._rest
            self._rest = min(2 * self._rest, _LONGEST_REST) if is_relapse else _SHORTEST_REST
            self.rest_ends, self._lost = now + self._rest, 0.0

    def multiply_on_one(self, a: Array, b: Array, out: Array | None) -> Any:
        # The setting is the whole process's, so one caller at a time changes it and puts it back.
        if not self._lock.acquire(blocking=False):
            return np.matmul(a, b, out)
        try:
            with _blas().limit(limits=1):
                return np.matmul(a, b, out)
        finally:
            self._lock.release()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_threads = _BlasThreads()

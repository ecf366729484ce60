"""Measuring time and memory, for all the benchmarks."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Sequence

Clock = Callable[[], float]

SHORTEST_BATCH = 1e-3
"""Quick calls are timed in batches of at least this many seconds, so the clock does not matter."""


def best_times(
    functions: Sequence[Callable[[], object]],
    *,
    rounds: int = 5,
    clock: Clock = time.process_time,
) -> list[float]:
    """The seconds that one call of each function takes, at best.

    The functions take turns, so that a spell of load on the machine slows them alike.
    """
    batches = [_batch_size(function, clock) for function in functions]
    turns = list(zip(functions, batches, strict=True))
    times = [[_time(f, calls, clock) / calls for f, calls in turns] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def peak_bytes(function: Callable[[], object]) -> int:
    """The most memory that Python and NumPy hold for one call, its result included."""
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _batch_size(function: Callable[[], object], clock: Clock) -> int:
    function()  # the first call may import and plan
    calls = 1
    while _time(function, calls, clock) < SHORTEST_BATCH:
        calls *= 4
    return calls


def _time(function: Callable[[], object], calls: int, clock: Clock) -> float:
    gc.disable()  # as timeit does: a full collection would be charged to whoever triggers it
    try:
        start = clock()
        for _ in range(calls):
            function()
        return clock() - start
    finally:
        gc.enable()

"""Sharing one kernel's work among the processor's cores.

BLAS has threads of its own, but they take fixed shares and spin while they wait for each other,
so a single busy core makes every product several times slower. These threads sleep when idle, and
the caller does whatever pieces no other thread has started. They also run more than products.

There are as many as BLAS is set to use. BLAS itself is held to one only while a kernel needs that,
and such kernels take turns, unless it was set to one already.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextvars import ContextVar, copy_context
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

P = TypeVar("P")

UNTHREADED = 400_000
"""BLAS does fewer multiplications than this on the calling thread."""
SHARE = 8_000_000
"""Fewer multiplications than this do not repay waking a thread."""

_THREADS = ContextVar("threads", default=0)
"""During a turn, how many threads the work at hand may use."""


def share_out(
    work: Callable[[P], object], cut: Callable[[int], Iterable[P]], cost: int, blas: bool = True
) -> None:
    """Call `work` on each of the pieces in `cut(threads)`, in any order and on any thread.

    The pieces never depend on timing, so neither does the result.

    Args:
        cost: The time for all the work, as that of so many multiplications in BLAS.
        blas: Whether the work includes products that BLAS would use its own threads for.
    """
    if cost >= (UNTHREADED if blas else 2 * SHARE) and not _THREADS.get():
        copy_context().run(_team.take_turn, partial(share_out, work, cut, cost), blas)
        return
    threads = min(_THREADS.get(), cost // SHARE) or 1
    pieces = list(cut(threads))
    if (helpers := min(threads, len(pieces)) - 1) > 0:
        _team.run(deque([partial(work, piece) for piece in pieces]), helpers)
    else:
        for piece in pieces:
            work(piece)


def even_runs(length: int, count: int) -> list[slice]:
    """Up to `count` slices of about one size that cover `range(length)`."""
    count = min(count, length)
    return [slice(length * run // count, length * (run + 1) // count) for run in range(count)]


class _Team:
    """The helper threads, which serve one caller at a time."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._limits: Any = None
        self._helpers = 0
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def take_turn(self, function: Callable[[], None], holds_blas: bool) -> None:
        with self._turn:
            if (threads := _blas_threads()) > 1:
                if not holds_blas:
                    _THREADS.set(threads)
                    return function()
                with _blas().limit(limits=1) as self._limits:
                    # The limit has no effect while another thread has set one of its own.
                    _THREADS.set(threads if _blas_threads() == 1 else 1)
                    return function()
        _THREADS.set(1)
        return function()

    def run(self, tasks: deque[partial[object]], helpers: int) -> None:
        while self._helpers < helpers:
            threading.Thread(target=self._serve, name="opwright", daemon=True).start()
            self._helpers += 1
        count = len(tasks)
        outcomes: SimpleQueue[Exception | None] = SimpleQueue()
        try:
            for _ in range(helpers):
                self._calls.put(partial(copy_context().run, _take_tasks, tasks, outcomes))
            copy_context().run(_take_tasks, tasks, outcomes)
            errors = [outcomes.get() for _ in range(count)]
        finally:
            tasks.clear()  # after an interrupt, the helpers stop too
        for error in filter(None, errors):
            raise error

    def _serve(self) -> None:
        while True:
            self._calls.get()()

    def successor(self) -> _Team:
        """The team for a forked process, which has none of these threads."""
        if self._turn.locked() and self._limits:
            self._limits.restore_original_limits()
        return _Team()


def _take_tasks(tasks: deque[partial[object]], outcomes: SimpleQueue[Exception | None]) -> None:
    _THREADS.set(1)
    while True:
        try:
            task = tasks.popleft()
        except IndexError:
            return
        failure = None
        try:
            task()
        except Exception as error:  # noqa: BLE001 (the caller raises it)
            failure = error
        del task  # a session reuses only the arrays that nothing else holds
        outcomes.put(failure)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _blas_threads() -> int:
    return min([library.num_threads or 1 for library in _blas().lib_controllers], default=1)


def _after_fork() -> None:
    global _team
    _team = _team.successor()


_team = _Team()
if hasattr(os, "register_at_fork"):  # Windows cannot fork
    os.register_at_fork(after_in_child=_after_fork)

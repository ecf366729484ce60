"""Sharing one kernel's work among the processor's cores.

BLAS has threads of its own, but they take fixed shares and spin while they wait for each other,
so a single busy core makes every product several times slower. These threads sleep when idle, and
the caller does whatever pieces no other thread has started. They also run more than products.

There are as many as BLAS is set to use. BLAS itself is held to one only while a kernel needs that.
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
_SHARE = 4_000_000
"""Fewer multiplications than this do not repay waking a thread."""

_IS_SHARED = ContextVar("is_shared", default=False)


def share_out(work: Callable[[P], object], cut: Callable[[int], Iterable[P]], cost: int) -> None:
    """Call `work` on each of the pieces in `cut(threads)`, in any order and on any thread.

    The pieces never depend on timing, so neither does the result.

    Args:
        cost: The time for all the work, as that of so many multiplications in BLAS.
    """
    if cost < UNTHREADED or _IS_SHARED.get():
        for piece in cut(1):
            work(piece)
        return
    with _team as available:
        threads = max(min(available, cost // _SHARE), 1)
        tasks = deque([partial(work, piece) for piece in cut(threads)])
        if min(threads, len(tasks)) > 1:
            _team.run(tasks, min(threads, len(tasks)) - 1)
        else:
            for task in tasks:
                task()


def even_runs(length: int, count: int) -> list[slice]:
    """Up to `count` slices of about one size that cover `range(length)`."""
    count = min(count, length)
    return [slice(length * run // count, length * (run + 1) // count) for run in range(count)]


class _Team:
    """The helper threads. As a context, it holds BLAS to one thread and says how many it had."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._settings: list[tuple[Any, int]] = []
        self._helpers = 0
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def __enter__(self) -> int:
        with self._lock:
            if not self._holders:
                self._settings = [(blas, blas.get_num_threads() or 1) for blas in _libraries()]
                for blas, _ in self._settings:
                    blas.set_num_threads(1)
            self._holders += 1
            return min([threads for _, threads in self._settings], default=1)

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._restore()

    def _restore(self) -> None:
        for blas, threads in self._settings:
            blas.set_num_threads(threads)

    def run(self, tasks: deque[partial[object]], helpers: int) -> None:
        with self._lock:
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
        if self._holders:
            self._restore()
        return _Team()


def _take_tasks(tasks: deque[partial[object]], outcomes: SimpleQueue[Exception | None]) -> None:
    _IS_SHARED.set(True)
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
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _after_fork() -> None:
    global _team
    _team = _team.successor()


_team = _Team()
if hasattr(os, "register_at_fork"):  # Windows cannot fork
    os.register_at_fork(after_in_child=_after_fork)

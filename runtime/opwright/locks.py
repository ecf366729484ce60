"""Locks that survive `fork`."""

import os
from collections.abc import Callable
from threading import RLock


def process_lock() -> Callable[[], RLock]:
    """Use as `with lock():`. A forked child gets a new lock, as the holder's thread is gone."""
    locks: dict[int, RLock] = {}
    return lambda: locks.get(os.getpid()) or locks.setdefault(os.getpid(), RLock())

"""Locks on files and folders that end with their process, however it ends, and leave nothing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
    import time

    def lock(descriptor: int) -> None:
        """An open file is locked already, in that Windows will not remove it."""

    def remove_unless_locked(path: Path) -> None:
        with suppress(OSError):
            path.unlink()

    def _hold(folder: Path) -> int:
        # Windows locks no folder, so a file stands for it until the last process closes that.
        flags = os.O_CREAT | os.O_RDWR | os.O_TEMPORARY
        descriptor = os.open(folder / ".opwright-lock", flags)
        while True:
            with suppress(PermissionError):
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return descriptor
            time.sleep(0.05)

else:
    import fcntl

    def lock(descriptor: int) -> None:
        # Some network disks have no locks, and must still be written to.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)

    def remove_unless_locked(path: Path) -> None:
        with suppress(OSError), open(path, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            path.unlink()

    def _hold(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Waits until no other writer holds `folder`."""
    descriptor = _hold(folder)
    try:
        lock(descriptor)
        yield
    finally:
        os.close(descriptor)

"""Writing a file so that a failure or a crash leaves the old one whole.

The new contents go to a hidden partial file, which its writer keeps locked. So one that is not
locked was left by a process that was killed, and the next save into that folder removes it.
"""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from opwright.file_locks import lock, remove_unless_locked

_PREFIX, _SUFFIX = ".opwright-", ".partial"
_DESCRIPTORS = ("/dev/fd/", "/dev/stdout", "/dev/stderr", "/proc/")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, in one step, once it is complete.

    A link is followed. A pipe or a device stays what it is, and is sent the complete contents.
    """
    with reported_as(path):
        mode = None
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
        if (mode and not stat.S_ISREG(mode)) or os.path.abspath(path).startswith(_DESCRIPTORS):
            # Through memory, since a writer may seek and these cannot.
            yield (contents := io.BytesIO())
            with open(path, "ab") as stream:
                stream.write(contents.getbuffer())
            return
        target = Path(os.path.realpath(path))
        _remove_abandoned(target.parent)
        with _new_partial(target.parent) as (partial, file):
            if mode:
                partial.chmod(stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()  # Windows renames no open file.
            partial.replace(target)


@contextmanager
def reported_as(path: str | Path) -> Iterator[None]:
    """Has an `OSError` name `path`, and not a partial file that the user never heard of."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def _new_partial(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    while True:
        partial = folder / f"{_PREFIX}{os.urandom(8).hex()}{_SUFFIX}"
        try:
            with open(partial, "xb") as file:
                lock(file.fileno())
                # Another save may have taken it for abandoned before it was locked.
                if partial.exists():
                    yield partial, file
                    return
        finally:
            partial.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith(_PREFIX) and name.endswith(_SUFFIX):
                remove_unless_locked(folder / name)

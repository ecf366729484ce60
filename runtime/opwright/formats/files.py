"""Opens the files of a model that is not trusted."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opwright.errors import OpwrightError
from opwright.formats.errors import ModelFileError


@contextmanager
def about_file(path: os.PathLike[str], *decode_errors: type[Exception]) -> Iterator[None]:
    """Report what goes wrong inside as a fault of the file at `path`.

    Args:
        decode_errors: What the format's parser raises for a damaged file.
    """
    try:
        yield
    except OSError as error:
        raise ModelFileError(f"{error.filename or path}: {error.strerror}.") from None
    except OpwrightError as error:
        message = str(error)
        # A file in a model's folder has been named already, by a longer path.
        prefix = "" if message.startswith(str(path)) else f"{path}: "
        raise ModelFileError(prefix + message) from error.__cause__
    except decode_errors as error:
        raise ModelFileError(f"{path}: the file is truncated or corrupt ({error}).") from None


def open_file(path: Path) -> io.BufferedReader:
    """Open a regular file. Opening a pipe or reading a device may never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise ModelFileError(f"{path}: this is not a file.")
    return open(path, "rb")


def path_inside(folder: Path, *parts: str) -> Path:
    """The path of one of a model's files, which neither `..` nor a link may lead out of."""
    path = folder.joinpath(*parts)
    if "\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        hint = (
            " If you trust the link, put a copy of its file in its place."
            if os.path.islink(path)
            else ""
        )
        raise ModelFileError(f"{'/'.join(parts)!r} leads out of the model's folder.{hint}")
    return path

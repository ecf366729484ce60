"""The error for a model file that cannot be used."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

from google.protobuf.message import DecodeError
from opwright import OpwrightError


class ModelFileError(OpwrightError, ValueError):
    """A graph, SavedModel or checkpoint is missing, damaged or past a limit."""


class LimitError(ModelFileError):
    """A file asks for more than is allowed. Unlike a fault in one node, it ends the loading."""


@contextmanager
def about_file(path: PathLike[str]) -> Iterator[None]:
    """Report what goes wrong inside as a fault of the file at `path`."""
    try:
        yield
    except OSError as error:
        raise ModelFileError(f"{error.filename or path}: {error.strerror}.") from None
    except DecodeError as error:
        raise ModelFileError(f"{path}: the file is truncated or corrupt ({error}).") from None
    except OpwrightError as error:
        message = str(error)
        # A file of a SavedModel has been named already, by a longer path.
        prefix = "" if message.startswith(str(path)) else f"{path}: "
        raise ModelFileError(prefix + message) from error.__cause__

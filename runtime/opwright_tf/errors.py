"""Names the file that protobuf could not parse."""

from contextlib import AbstractContextManager
from os import PathLike

from google.protobuf.message import DecodeError
from opwright.formats import about_file


def about_proto_file(path: PathLike[str]) -> AbstractContextManager[None]:
    return about_file(path, DecodeError)

"""Saves a graph as a GraphDef."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from google.protobuf import text_format
from google.protobuf.message import EncodeError
from opwright import ArgumentError, DTypeError, Graph
from opwright.files import replacing
from opwright.formats import ModelFileError

from opwright_tf.encoding import GraphDefWriter
from opwright_tf.protos import Message

_MAX_BYTES = 2**31 - 1


def save_graph(graph: Graph, path: str | PathLike[str]) -> None:
    """Write a GraphDef that TensorFlow can import: as text if `path` ends in `.pbtxt`.

    The nodes of a loaded graph are written as its file had them. An earlier file at `path` is
    replaced only once the new one is complete.
    """
    if not isinstance(graph, Graph):
        raise DTypeError(f"save_graph takes a Graph and then a path, not {graph!r}.")
    path, message = Path(path), GraphDefWriter(graph).graph_def()
    as_text = path.suffix == ".pbtxt"
    data = text_format.MessageToString(message).encode() if as_text else serialized(message)
    try:
        with replacing(path) as file:
            file.write(data)
    except OSError as error:
        raise ModelFileError(f"{path} cannot be written: {error.strerror}.") from None


def serialized(message: Message) -> bytes:
    try:
        data: bytes = message.SerializeToString(deterministic=True)
        if len(data) <= _MAX_BYTES:
            return data
    except EncodeError:
        pass
    raise ArgumentError("the graph is larger than 2 GiB, the most that a GraphDef can hold.")

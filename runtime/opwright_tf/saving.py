"""Saves a graph as a GraphDef."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from google.protobuf import text_format
from google.protobuf.message import EncodeError
from opwright import ArgumentError, DTypeError, Graph, Operation
from opwright.files import replacing

from opwright_tf.encoding import Encoder
from opwright_tf.errors import ModelFileError
from opwright_tf.loading import LoadedGraph
from opwright_tf.protos import GraphDef, Message

# Late enough that an empty shape means a scalar, and early enough for the older bundled ops.
_PRODUCER = 24
_MAX_BYTES = 2**31 - 1


def save_graph(graph: Graph, path: str | PathLike[str]) -> None:
    """Write a GraphDef that TensorFlow can import: as text if `path` ends in `.pbtxt`.

    The nodes of a loaded graph are written as its file had them. An earlier file at `path` is
    replaced only once the new one is complete.
    """
    if not isinstance(graph, Graph):
        raise DTypeError(f"save_graph takes a Graph and then a path, not {graph!r}.")
    path, message = Path(path), GraphWriter(graph).write()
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


class GraphWriter:
    """Makes a GraphDef of a graph and, on later calls, of what the graph has gained since."""

    def __init__(self, graph: Graph, *, expand: bool = False) -> None:
        self._graph = graph
        self._loaded = graph if isinstance(graph, LoadedGraph) else None
        library = self._loaded.file.rest.library.function if self._loaded else ()
        self._encoder = Encoder(graph, (each.signature.name for each in library), expand)
        self._written: set[str] = set()

    @property
    def has_file_nodes(self) -> bool:
        """Whether anything that was written came from a file."""
        return self._loaded is not None or self._encoder.has_opaque

    def write(self) -> Message:
        message = GraphDef()
        ops = [op for op in self._graph.operations() if op.name not in self._written]
        if self._loaded is None:
            message.versions.producer = _PRODUCER
        else:
            ops = self._not_as_in_file(self._loaded, ops)
            self._write_file(message, self._loaded, {op.name for op in ops})
        for op in ops:
            self._encoder.write_node(message.node.add(), op)
        if self._encoder.functions:
            message.library.function.extend(self._encoder.functions)
            self._encoder.functions.clear()
        self._written.update(node.name for node in message.node)
        return message

    def _write_file(self, message: Message, graph: LoadedGraph, replaced: set[str]) -> None:
        if self._written:
            message.versions.CopyFrom(graph.file.rest.versions)
            return
        message.CopyFrom(graph.file.rest)
        for node in graph.file.nodes.values():
            if node.name not in replaced:
                proto = message.node.add()
                proto.CopyFrom(node.proto)
                if node.is_stripped:
                    proto.attr["value"].tensor.tensor_content = node.attrs["value"].base

    def _not_as_in_file(self, graph: LoadedGraph, ops: Sequence[Operation]) -> list[Operation]:
        """Those of `ops` for which the file's nodes cannot stand.

        What loading made up is written only if a new op needs it, as the gradient of a loop needs
        the `While`. The loop's results then come from there too, so that it does not run twice.
        """
        readers: dict[str, list[Operation]] = {}
        pending = []
        for op in ops:
            for source in _made_up_sources(graph, op):
                readers.setdefault(source.name, []).append(op)
            is_new = op.name not in graph.file.nodes and op.name not in graph.made_up
            if is_new or op.name in graph.rewritten or self._encoder.expands(op):
                pending.append(op)
        found: set[Operation] = set()
        while pending:
            op = pending.pop()
            if op not in found:
                found.add(op)
                pending += [*_made_up_sources(graph, op), *readers.get(op.name, ())]
        return [op for op in ops if op in found]


def _made_up_sources(graph: LoadedGraph, op: Operation) -> Iterator[Operation]:
    sources = (*(x.op for x in op.inputs), *op.control_inputs)
    return (source for source in sources if source.name in graph.made_up)

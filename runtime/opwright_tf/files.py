"""Reads the bytes of model files into messages and nodes."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from google.protobuf.proto import parse_length_prefixed
from opwright.formats import Budget, ModelFileError, Node, OpCatalog, index_nodes, open_file

from opwright_tf.decoding import decode_node
from opwright_tf.lookalikes import what_file_is
from opwright_tf.protos import GraphDef, Message, NodeDef

_NODE_TAG = b"\n"  # field 1, with a length
_LARGE = 4096
_looks_binary = re.compile(rb"[\x00-\x08\x0e-\x1f]").search


GraphFile: TypeAlias = tuple[dict[str, Node], Message]
"""The nodes of a GraphDef, and the rest of it."""


def parse_text(data: bytes, message: Message, *, allow_unknown_field: bool = False) -> Message:
    try:
        text = data.decode("utf-8-sig")
        return text_format.Parse(text, message, allow_unknown_field=allow_unknown_field)
    except (text_format.ParseError, ValueError, RecursionError) as error:
        raise ModelFileError(f"the text is truncated or corrupt ({error!s:.200}).") from None


def read_graph_file(path: Path, catalog: OpCatalog, budget: Budget) -> GraphFile:
    """Read a GraphDef in either form. The content tells which, as suffixes are not reliable."""
    with open_file(path) as stream:
        start = stream.peek()
        try:
            return _read_graph(stream, catalog, budget)
        except (ModelFileError, DecodeError):
            if other := what_file_is(path, start):
                raise ModelFileError(f"this is not a GraphDef, but {other}") from None
            raise


def _read_graph(stream: io.BufferedReader, catalog: OpCatalog, budget: Budget) -> GraphFile:
    if not _looks_binary(stream.peek()):
        return split_graph(parse_text(stream.read(), GraphDef()), catalog, budget)
    # Node by node: a parsed message has its own copy of each weight, which can go at once.
    nodes = []
    while stream.peek()[:1] == _NODE_TAG:
        stream.read(1)
        nodes.append(_detached(_next_node(stream), catalog, budget))
    return split_graph(GraphDef.FromString(stream.read()), catalog, budget, nodes)


def _next_node(stream: io.BufferedReader) -> Message:
    try:
        proto = parse_length_prefixed(NodeDef, stream)  # type: ignore[arg-type, unused-ignore]
    except (ValueError, OverflowError, MemoryError):
        proto = None  # the length is more than the file has
    if proto is None:
        raise ModelFileError("the file is truncated or corrupt: it ends in the middle of a node.")
    return proto


def split_graph(
    graph: Message, catalog: OpCatalog, budget: Budget, earlier: Iterable[Node] = ()
) -> GraphFile:
    nodes = index_nodes(
        [*earlier, *(_detached(detached_copy(node), catalog, budget) for node in graph.node)]
    )
    if not (nodes or graph.HasField("versions") or graph.HasField("library")):
        raise ModelFileError("the file holds no graph.")
    graph.ClearField("node")
    return nodes, detached_copy(graph)


def _detached(proto: Message, catalog: OpCatalog, budget: Budget) -> Node:
    """The node. A large constant's `tensor_content` lives on only as its value."""
    node = decode_node(proto, catalog, budget)
    if not _is_large_content(node):
        return node
    proto.attr["value"].tensor.ClearField("tensor_content")
    return node._replace(source=detached_copy(proto))


def restore_content(proto: Message, node: Node) -> None:
    """Complete a copy of the source of one of the graph's own nodes."""
    if _is_large_content(node):
        proto.attr["value"].tensor.tensor_content = node.attrs["value"].base


def _is_large_content(node: Node) -> bool:
    value = node.attrs.get("value") if node.op == "Const" and node.op_set is None else None
    # Asking the message whether it has `tensor_content` would make one more copy of that.
    return value is not None and value.nbytes >= _LARGE and isinstance(value.base, bytes)


def detached_copy(message: Message) -> Message:
    """A message keeps alive the memory of all that was parsed with it; a copy does not."""
    copy = type(message)()
    copy.CopyFrom(message)
    return copy

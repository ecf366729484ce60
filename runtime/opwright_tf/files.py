"""Reads the bytes of model files into messages and nodes."""

from __future__ import annotations

import io
import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from google.protobuf.proto import parse_length_prefixed

from opwright_tf.errors import ModelFileError
from opwright_tf.lookalikes import what_file_is
from opwright_tf.nodes import Node, by_name, parse_node
from opwright_tf.protos import GraphDef, Message, NodeDef
from opwright_tf.tensors import Allowance

_NODE_TAG = b"\n"  # field 1, with a length
_LARGE = 4096
_looks_binary = re.compile(rb"[\x00-\x08\x0e-\x1f]").search


class GraphFile(NamedTuple):
    """A GraphDef with its nodes taken out and parsed."""

    nodes: dict[str, Node]
    rest: Message


def open_file(path: Path) -> io.BufferedReader:
    # Opening a pipe or reading a device may never end.
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise ModelFileError(f"{path}: this is not a file.")
    return open(path, "rb")


def inside(folder: Path, *parts: str) -> Path:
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


def parse_text(data: bytes, message: Message, *, allow_unknown_field: bool = False) -> Message:
    try:
        text = data.decode("utf-8-sig")
        return text_format.Parse(text, message, allow_unknown_field=allow_unknown_field)
    except (text_format.ParseError, ValueError, RecursionError) as error:
        raise ModelFileError(f"the text is truncated or corrupt ({error!s:.200}).") from None


def read_graph_file(path: Path, allowance: Allowance) -> GraphFile:
    """Read a GraphDef in either form. The content tells which, as suffixes are not reliable."""
    with open_file(path) as stream:
        start = stream.peek()
        try:
            return _read_graph(stream, allowance)
        except (ModelFileError, DecodeError):
            if other := what_file_is(path, start):
                raise ModelFileError(f"this is not a GraphDef, but {other}") from None
            raise


def _read_graph(stream: io.BufferedReader, allowance: Allowance) -> GraphFile:
    if not _looks_binary(stream.peek()):
        return split_graph(parse_text(stream.read(), GraphDef()), allowance)
    # Node by node: a parsed message has its own copy of each weight, which can go at once.
    nodes = []
    while stream.peek()[:1] == _NODE_TAG:
        stream.read(1)
        nodes.append(_detached(_next_node(stream), allowance))
    return split_graph(GraphDef.FromString(stream.read()), allowance, nodes)


def _next_node(stream: io.BufferedReader) -> Message:
    try:
        proto = parse_length_prefixed(NodeDef, stream)  # type: ignore[arg-type, unused-ignore]
    except (ValueError, OverflowError, MemoryError):
        proto = None  # the length is more than the file has
    if proto is None:
        raise ModelFileError("the file is truncated or corrupt: it ends in the middle of a node.")
    return proto


def split_graph(graph: Message, allowance: Allowance, earlier: Iterable[Node] = ()) -> GraphFile:
    nodes = by_name([*earlier, *(_detached(detached_copy(node), allowance) for node in graph.node)])
    if not (nodes or graph.HasField("versions") or graph.HasField("library")):
        raise ModelFileError("the file holds no graph.")
    graph.ClearField("node")
    return GraphFile(nodes, detached_copy(graph))


def _detached(proto: Message, allowance: Allowance) -> Node:
    node = parse_node(proto, allowance)
    if "value" not in node.attrs or node.attrs["value"].nbytes < _LARGE:
        return node
    # Asking the message whether it has `tensor_content` would make one more copy of that.
    if not isinstance(node.attrs["value"].base, bytes):
        return node
    proto.attr["value"].tensor.ClearField("tensor_content")
    return node._replace(proto=detached_copy(proto), is_stripped=True)


def detached_copy(message: Message) -> Message:
    """A message keeps alive the memory of all that was parsed with it; a copy does not."""
    copy = type(message)()
    copy.CopyFrom(message)
    return copy

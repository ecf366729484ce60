"""Replaces `RestoreV2` nodes with the values that they would read.

The op has no kernel, so no model can name a file to read; and the values reach any engine.
"""

from __future__ import annotations

from collections.abc import Container

import numpy as np
from opwright import Array
from opwright.extend import UniqueNames
from opwright.formats import ModelFileError, Node, Port, Subgraph

from opwright_tf.checkpoint import Checkpoint


def with_restored_values(
    subgraph: Subgraph, checkpoint: Checkpoint, restoring: Container[str]
) -> Subgraph:
    """In the graph itself, only the nodes that the restore op needs, `restoring`, are replaced."""
    nodes, names = dict(subgraph.nodes), UniqueNames(subgraph.nodes)
    for node in subgraph.nodes.values():
        if node.op != "RestoreV2" or not (subgraph.name or node.name in restoring):
            continue
        requests = [_constant_strings(subgraph, port) for port in node.inputs[1:]]
        if len(requests) != 2 or len(requests[0]) != len(requests[1]):
            raise ModelFileError(f"RestoreV2 {node.name!r} needs one slice for each name.")
        if missing := [key for key in requests[0] if key not in checkpoint]:
            nodes[node.name] = node._replace(problem=f"the checkpoint has no {missing[0]!r}.")
            continue
        inputs = []
        for key, part in zip(*requests, strict=True):
            attrs = {"value": _part(checkpoint[key], part), "dtype": checkpoint.dtype(key)}
            constant = Node(names.claim(f"{node.name}/value"), "Const", attrs=attrs)
            nodes[constant.name] = constant
            inputs.append(Port(constant.name))
        nodes[node.name] = Node(node.name, "IdentityN", inputs, node.controls)
    return subgraph.with_nodes(nodes)


def _constant_strings(subgraph: Subgraph, port: Port) -> list[str]:
    value = subgraph.nodes[port.node].attrs.get("value") if port.node in subgraph.nodes else None
    if not isinstance(value, np.ndarray) or value.dtype != object:
        raise ModelFileError(f"RestoreV2 needs constant strings at {port.node!r}.")
    return [item.decode(errors="replace") for item in value.flat]


def _part(array: Array, spec: str) -> Array:
    """`spec` is empty, or the whole shape and then a slice: `"10 4 5,2:-"` is `[5:7, :]`."""
    if not spec:
        return array
    *sizes, extents = spec.split(" ")
    try:
        if tuple(map(int, sizes)) != array.shape:
            raise ValueError
        place = []
        for extent in extents.split(":"):
            start, length = (0, None) if extent == "-" else map(int, extent.split(","))
            place.append(slice(start, None if length is None else start + length))
        return array[tuple(place)]
    except (ValueError, IndexError):
        raise ModelFileError(
            f"{spec!r} is not a part of a tensor of shape {array.shape}."
        ) from None

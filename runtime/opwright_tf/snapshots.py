"""What TensorFlow 1's `w/read` gives to a node that waits for an update of `w`.

That `Identity` may run before the update, but its result shares the variable's memory, so the node
sees the new value. Programs rely on this. Here a value never changes, so such a node reads `w`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from opwright_tf.catalog import Catalog
from opwright_tf.nodes import Body, Namer, Node, Port
from opwright_tf.raising.loops import forward_order
from opwright_tf.raising.regions import VARIABLE_OPS, reopened


def with_fresh_reads(body: Body, catalog: Catalog) -> Body:
    nodes, namer = dict(body.nodes), Namer(body.nodes)

    def fresh(port: Port, variable: Node) -> Port:
        if nodes[port.node].op == "Identity":
            return Port(variable.name)
        # The port is inside a loop or a branch, and waiting for it puts a node there too.
        gate = Node(namer(f"{port.node}/gate"), "Identity", [port])
        inside = reopened(variable, namer(f"{port.node}/variable"), [gate.name])
        nodes.update((node.name, node) for node in (gate, inside))
        return Port(inside.name)

    for node, stale in _stale_reads(body.nodes, catalog):
        inputs = [fresh(p, nodes[stale[p.node]]) if p.node in stale else p for p in node.inputs]
        nodes[node.name] = node._replace(inputs=inputs)
    return body.with_nodes(nodes)


def _stale_reads(
    nodes: Mapping[str, Node], catalog: Catalog
) -> Iterator[tuple[Node, dict[str, str]]]:
    """Each node that has such inputs, with the variable behind each of them."""
    references = {name: name for name, node in nodes.items() if node.op in VARIABLE_OPS}
    # Sets of variables are integers with a bit for each.
    bits = {name: 1 << number for number, name in enumerate(references)}
    snapshots: dict[str, str] = {}
    updated: dict[str, int] = {}
    # A loop that is given a variable itself may have changed it in an earlier turn.
    given: dict[bytes, int] = {}
    for node in nodes.values():
        if node.op == "RefEnter" and node.inputs:
            given[node.frame] = given.get(node.frame, 0) | bits.get(node.inputs[0].node, 0)
    for node in forward_order(nodes) if references else ():
        earlier = 0
        for source in node.sources():
            earlier |= updated.get(source, 0)
        read = {port.node: snapshots[port.node] for port in node.inputs if port.node in snapshots}
        if stale := {source: name for source, name in read.items() if bits[name] & earlier}:
            yield node, stale
        first = node.inputs[0].node if node.inputs else ""
        if first in references:
            written = set(_written(node, references, catalog))
            earlier |= sum(bits[name] for name in written)
            if written or node.op != node.role:
                references[node.name] = references[first]
            elif node.op == "Identity" and first in bits and not node.controls:
                snapshots[node.name] = first
        elif first in snapshots and _leads_inside(node):
            snapshots[node.name] = snapshots[first]
            earlier |= given.get(node.frame, 0)
        updated[node.name] = earlier


def _leads_inside(node: Node) -> bool:
    is_constant = "is_constant" in node.proto.attr and node.proto.attr["is_constant"].b
    return node.op == "Switch" or (node.op == "Enter" and is_constant)


def _written(node: Node, references: Mapping[str, str], catalog: Catalog) -> Iterator[str]:
    """The variables that the node changes. An op that does passes on a reference."""
    definition = catalog.definition(node)
    if definition and any(arg.ref for arg in definition.outputs):
        for arg, port in zip(definition.inputs, node.inputs, strict=False):
            if arg.ref and port.node in references:
                yield references[port.node]

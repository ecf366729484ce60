"""What TensorFlow 1's `w/read` gives to a node that waits for an update of `w`.

That `Identity` may run before the update, but its result shares the variable's memory, so the node
sees the new value. Programs rely on this. Here a value never changes, so such a node reads `w`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from opwright.extend import UniqueNames
from opwright.formats import Node, OpCatalog, Port, Subgraph

from opwright_tf.control_flow.loops import forward_order
from opwright_tf.control_flow.regions import VARIABLE_OPS, frame_name, reopened


def with_fresh_reads(subgraph: Subgraph, catalog: OpCatalog) -> Subgraph:
    nodes, names = dict(subgraph.nodes), UniqueNames(subgraph.nodes)

    def fresh(port: Port, variable: Node) -> Port:
        if nodes[port.node].op == "Identity":
            return Port(variable.name)
        # The port is inside a loop or a branch, and waiting for it puts a node there too.
        gate = Node(names.claim(f"{port.node}/gate"), "Identity", [port])
        inside = reopened(variable, names.claim(f"{port.node}/variable"), [gate.name])
        nodes.update((node.name, node) for node in (gate, inside))
        return Port(inside.name)

    for node, stale in _stale_reads(subgraph.nodes, catalog):
        inputs = [fresh(p, nodes[stale[p.node]]) if p.node in stale else p for p in node.inputs]
        nodes[node.name] = node._replace(inputs=inputs)
    return subgraph.with_nodes(nodes)


def _stale_reads(
    nodes: Mapping[str, Node], catalog: OpCatalog
) -> Iterator[tuple[Node, dict[str, str]]]:
    """Each node that has such inputs, with the variable behind each of them."""
    references = {name: name for name, node in nodes.items() if node.op in VARIABLE_OPS}
    # Sets of variables are integers with a bit for each.
    bits = {name: 1 << number for number, name in enumerate(references)}
    snapshots: dict[str, str] = {}
    updated: dict[str, int] = {}
    # A loop that is given a variable itself may have changed it in an earlier turn.
    given: dict[str, int] = {}
    for node in nodes.values():
        if node.op == "RefEnter" and node.inputs:
            given[frame_name(node)] = given.get(frame_name(node), 0) | bits.get(
                node.inputs[0].node, 0
            )
    for node in forward_order(nodes) if references else ():
        earlier = 0
        for source in node.predecessors():
            earlier |= updated.get(source, 0)
        read = {port.node: snapshots[port.node] for port in node.inputs if port.node in snapshots}
        if stale := {source: name for source, name in read.items() if bits[name] & earlier}:
            yield node, stale
        first = node.inputs[0].node if node.inputs else ""
        if first in references:
            written = set(_written(node, references, catalog))
            earlier |= sum(bits[name] for name in written)
            if written or node.op.startswith("Ref"):
                references[node.name] = references[first]
            elif node.op == "Identity" and first in bits and not node.controls:
                snapshots[node.name] = first
        elif first in snapshots and _leads_inside(node):
            snapshots[node.name] = snapshots[first]
            earlier |= given.get(frame_name(node), 0)
        updated[node.name] = earlier


def _leads_inside(node: Node) -> bool:
    return node.op == "Switch" or (node.op == "Enter" and bool(node.attrs.get("is_constant")))


def _written(node: Node, references: Mapping[str, str], catalog: OpCatalog) -> Iterator[str]:
    """The variables that the node changes. An op that does passes on a reference."""
    definition = catalog.definition(node)
    if definition and any(arg.ref for arg in definition.outputs):
        for arg, port in zip(definition.inputs, node.inputs, strict=False):
            if arg.ref and port.node in references:
                yield references[port.node]

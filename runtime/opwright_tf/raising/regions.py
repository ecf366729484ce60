"""What loops and branches have in common: a region of nodes that becomes a function."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from opwright_tf.nodes import Node, Port

VARIABLE_OPS = ("Variable", "VariableV2")


def passing_on(node: Node, port: Port, nodes: Mapping[str, Node]) -> Node:
    """What takes the place of a control-flow node that only hands on the value at `port`."""
    source = nodes.get(port.node)
    if node.op != node.role and source is not None and source.op in VARIABLE_OPS:
        return reopened(source, node.name, node.controls)
    return node._replace(op="Identity", inputs=[port], attrs={})


def reopened(variable: Node, name: str, controls: Sequence[str]) -> Node:
    """A reference cannot be passed to a function, so the function opens the variable itself."""
    shared = variable.proto.attr.get("shared_name")
    key = shared.s if shared is not None and shared.s else variable.name
    attrs = {"shared_name": key, **variable.attrs}
    return variable._replace(name=name, controls=controls, attrs=attrs)


def outer_ports(regions: Iterable[Mapping[str, Node]], bound: Iterable[Port] = ()) -> list[Port]:
    """The values that the regions read from outside, apart from those that are `bound`."""
    known = set(bound)
    ports = (
        port
        for region in regions
        for node in region.values()
        for port in node.inputs
        if port.node not in region and port not in known
    )
    return list(dict.fromkeys(ports))


def outer_controls(regions: Sequence[Mapping[str, Node]], inner: Iterable[str] = ()) -> list[str]:
    """The nodes outside that the regions wait for. Their caller waits for those in their place."""
    known = set(inner)
    names = (
        name
        for region in regions
        for node in region.values()
        for name in node.controls
        if name not in region and name not in known
    )
    return list(dict.fromkeys(names))


def irregular(node: Node, reason: str) -> Node:
    """What takes the place of a node whose value cannot be had from an `If` or a `While`."""
    return node._replace(
        inputs=(), controls=(), problem=f"its control flow is irregular: {reason}."
    )

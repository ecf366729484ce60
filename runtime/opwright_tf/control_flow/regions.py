"""What loops and branches have in common: a region of nodes that becomes a function."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from opwright.formats import Node, Port

VARIABLE_OPS = ("Variable", "VariableV2")


def role(node: Node) -> str:
    """The op without the prefix of those that pass references on, or `""` for an outside op."""
    return "" if node.op_set else node.op.removeprefix("Ref")


def frame_name(enter: Node) -> str:
    return str(enter.attrs.get("frame_name", ""))


def passing_on(node: Node, port: Port, nodes: Mapping[str, Node]) -> Node:
    """What takes the place of a control-flow node that only hands on the value at `port`."""
    source = nodes.get(port.node)
    if node.op.startswith("Ref") and source is not None and source.op in VARIABLE_OPS:
        return reopened(source, node.name, node.controls)
    attrs = {"T": node.attrs["T"]} if "T" in node.attrs else {}
    return node._replace(op="Identity", inputs=[port], attrs=attrs)


def reopened(variable: Node, name: str, controls: Sequence[str]) -> Node:
    """A reference cannot be passed to a function, so the function opens the variable itself."""
    attrs = {**variable.attrs, "shared_name": variable.attrs.get("shared_name") or variable.name}
    return variable._replace(name=name, controls=controls, attrs=attrs)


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

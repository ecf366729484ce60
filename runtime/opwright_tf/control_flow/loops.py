"""Turns each outermost frame into a `While`.

A loop variable is `Merge(Enter, NextIteration)`. It goes on to `Switch(Merge, LoopCond)`, whose
output 1 feeds the body and whose output 0 feeds `Exit`. Any other `Enter` is a loop constant.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from opwright.extend import UniqueNames
from opwright.formats import Node, Port, Subgraph, free_ports, reachable, topological_order

from opwright_tf.control_flow.regions import frame_name, irregular, outer_controls, passing_on, role


class _Frame(NamedTuple):
    members: dict[str, Node]
    """Everything inside, at any depth."""
    own: list[Node]
    """The members that are not in an inner loop."""
    exits: list[Node]


class _IrregularLoop(Exception):
    pass


def recover_loops(nodes: Mapping[str, Node], names: UniqueNames) -> dict[str, Node]:
    recovered = dict(nodes)
    for frame in _outermost_frames(nodes):
        for name in frame.members:
            del recovered[name]
        try:
            replacements = _as_while(frame, nodes, names) if frame.exits else []
        except _IrregularLoop as error:
            replacements = [irregular(node, str(error)) for node in frame.exits]
        recovered.update((node.name, node) for node in replacements)
    return recovered


def forward_order(nodes: Mapping[str, Node]) -> list[Node]:
    """The nodes in order, if the edges that close loops are ignored."""

    def sources(node: Node) -> Iterator[str]:
        if role(node) != "Merge":
            return node.predecessors()
        return (
            s for s in node.predecessors() if s not in nodes or role(nodes[s]) != "NextIteration"
        )

    return topological_order(nodes, predecessors=sources)


def _outermost_frames(nodes: Mapping[str, Node]) -> list[_Frame]:
    frames: dict[str, _Frame] = {}
    places: dict[str, tuple[int, str]] = {}  # how deep a node's outputs are, and in what frame
    for node in forward_order(nodes):
        depth, name = max((places[s] for s in node.predecessors() if s in places), default=(0, ""))
        if role(node) == "Enter":
            if not depth:
                name = frame_name(node)
            depth += 1
        if not depth:
            continue
        frame = frames.setdefault(name, _Frame({}, [], []))
        if role(node) == "Exit" and depth == 1:
            frame.exits.append(node)
            continue
        frame.members[node.name] = node
        if depth == 1:
            frame.own.append(node)
        places[node.name] = depth - (role(node) == "Exit"), name
    return list(frames.values())


def _as_while(frame: _Frame, nodes: Mapping[str, Node], names: UniqueNames) -> list[Node]:
    conditions = [node for node in frame.own if role(node) == "LoopCond"]
    if len(conditions) != 1:
        raise _IrregularLoop(f"its frame has {len(conditions)} LoopCond nodes")
    condition = Port(conditions[0].name)
    variables = _variables(frame)
    switches = {
        node.name: node
        for node in frame.own
        if role(node) == "Switch" and list(node.inputs[1:]) == [condition]
    }
    inside = _without_frame_nodes(frame, variables, switches, nodes)

    steps = [Port(step.name) for _, step in variables.values()]
    regions = [reachable(inside, [port.node for port in ends]) for ends in ([condition], steps)]
    current = list(map(Port, variables))
    constants = free_ports(regions, current)
    parameters = current + constants
    starts = [start for start, _ in variables.values()]
    awaited = outer_controls([*regions, {node.name: node for node in starts}], frame.members)

    prefix = condition.node.rpartition("/")[0] or "while"
    stem = prefix.replace("/", "_")
    attrs = {
        "cond": Subgraph(f"{stem}_cond", regions[0], parameters, [condition]),
        "body": Subgraph(f"{stem}_body", regions[1], parameters, steps + constants),
    }
    inputs = [_only_input(start) for start in starts] + constants
    loop = Node(names.claim(f"{prefix}/While"), "While", inputs, awaited, attrs=attrs)

    positions = {port: position for position, port in enumerate(current)}
    recovered = [loop]
    for node in frame.exits:
        switch = switches.get(_only_input(node).node)
        if switch is None or switch.inputs[0] not in positions:
            raise _IrregularLoop(f"{node.name!r} does not read a loop variable")
        result = Port(loop.name, positions[switch.inputs[0]])
        outside = [name for name in node.controls if name not in frame.members]
        recovered.append(passing_on(node._replace(controls=outside), result, nodes))
    return recovered


def _only_input(node: Node) -> Port:
    if len(node.inputs) != 1:
        raise _IrregularLoop(f"{node.op} {node.name!r} has {len(node.inputs)} inputs")
    return node.inputs[0]


def _variables(frame: _Frame) -> dict[str, tuple[Node, Node]]:
    """For the `Merge` of each loop variable, its `Enter` and its `NextIteration`."""
    variables = {}
    for node in frame.own:
        if role(node) == "Merge":
            sources = [frame.members[p.node] for p in node.inputs if p.node in frame.members]
            by_role = {role(source): source for source in sources}
            if "NextIteration" in by_role:
                if len(node.inputs) != 2 or "Enter" not in by_role:
                    raise _IrregularLoop(f"{node.name!r} is not a loop variable")
                variables[node.name] = by_role["Enter"], by_role["NextIteration"]
    return variables


def _without_frame_nodes(
    frame: _Frame,
    variables: Mapping[str, object],
    switches: Mapping[str, Node],
    nodes: Mapping[str, Node],
) -> dict[str, Node]:
    """The members as ordinary nodes that read the loop variables at their `Merge`s."""
    inside = {}
    for name, node in frame.members.items():
        if name not in variables:
            inputs = [Port(port.node) if port.node in switches else port for port in node.inputs]
            inside[name] = node._replace(inputs=inputs)
    for node in frame.own:
        if node.name in switches:
            inside[node.name] = passing_on(node, node.inputs[0], nodes)
        elif role(node) in ("Enter", "LoopCond", "NextIteration"):
            node = inside[node.name]
            inside[node.name] = passing_on(node, _only_input(node), nodes)
    return inside

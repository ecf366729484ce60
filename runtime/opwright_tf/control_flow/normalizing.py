"""Restates the rarer control-flow nodes with `Switch` and `Merge` alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from opwright.extend import UniqueNames
from opwright.formats import Node, Port

_MAX_WAYS = 256


def int32(name: str, value: int, controls: Sequence[str] = ()) -> Node:
    attrs = {"value": np.array(value, np.int32), "dtype": np.int32}
    return Node(name, "Const", (), controls, attrs=attrs)


def without_triggers(nodes: Mapping[str, Node], names: UniqueNames) -> dict[str, Node]:
    """A `ControlTrigger` waits for nodes that may not run: for a merge of each with a constant."""
    changed = dict(nodes)
    for trigger in (node for node in nodes.values() if node.op == "ControlTrigger"):
        merges = []
        for awaited in trigger.controls:
            done = int32(names.claim(f"{trigger.name}/done"), 1, [awaited])
            skipped = int32(names.claim(f"{trigger.name}/skipped"), 0)
            merges.append(names.claim(f"{trigger.name}/Merge"))
            merge = Node(merges[-1], "Merge", [Port(done.name), Port(skipped.name)])
            changed.update((node.name, node) for node in (done, skipped, merge))
        changed[trigger.name] = Node(trigger.name, "NoOp", (), merges)
    return changed


def without_many_way_switches(nodes: Mapping[str, Node], names: UniqueNames) -> Mapping[str, Node]:
    """A `_SwitchN`, which is what freezing makes of a `Case`, becomes a tree of `Switch`es."""
    switches = [node for node in nodes.values() if node.op == "_SwitchN" and _ways(node)]
    if not switches:
        return nodes
    changed, leaves = dict(nodes), {}
    predicates: dict[tuple[Port, int], Port] = {}

    def add(op: str, *inputs: Port) -> Port:
        name = names.claim(f"{switch.name}/{op}")
        changed[name] = Node(name, op, inputs, switch.controls)
        return Port(name)

    def is_below(index: Port, limit: int) -> Port:
        """An index that is out of range, even a negative one, chooses the last way."""
        if (index, limit) not in predicates:
            bounds = [int32(names.claim(f"{switch.name}/bound"), bound) for bound in (0, limit)]
            changed.update((node.name, node) for node in bounds)
            low, high = (Port(node.name) for node in bounds)
            tests = add("GreaterEqual", index, low), add("Less", index, high)
            predicates[index, limit] = add("LogicalAnd", *tests)
        return predicates[index, limit]

    for switch in switches:
        data, index = switch.inputs
        changed[switch.name] = Node(switch.name, "Identity", [data], switch.controls)
        # Not the node itself, whose outputs in the file have a value in only one way each.
        pending = [(data if _ways(switch) > 1 else Port(switch.name), range(_ways(switch)))]
        while pending:
            port, ways = pending.pop()
            if len(ways) == 1:
                leaves[Port(switch.name, ways[0])] = port
            else:
                half = len(ways) // 2
                fork = add("Switch", port, is_below(index, ways[half])).node
                pending += [(Port(fork, 1), ways[:half]), (Port(fork, 0), ways[half:])]
    return {name: _rewired(node, leaves) for name, node in changed.items()}


def _ways(switch: Node) -> int:
    """How many outputs it has, or 0 if it is malformed."""
    count = switch.attrs.get("num_outs")
    return (
        count
        if isinstance(count, int) and len(switch.inputs) == 2 and 0 < count <= _MAX_WAYS
        else 0
    )


def _rewired(node: Node, ports: Mapping[Port, Port]) -> Node:
    inputs = [ports.get(Port(port.node, port.position), port) for port in node.inputs]
    return node._replace(inputs=inputs)

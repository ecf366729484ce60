"""Turns the outermost `Merge`s, and the `Switch`es that lead to them, into `If`s.

A `Merge` without a guard is outermost. It becomes an `If` on a predicate that guards its first
input, and each branch gets the merge again, with the inputs that can still have a value there.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np
from opwright.extend import UniqueNames
from opwright.formats import Node, OpCatalog, Port, Subgraph, free_ports

from opwright_tf.control_flow.guards import Guards
from opwright_tf.control_flow.normalizing import int32
from opwright_tf.control_flow.regions import irregular, outer_controls, passing_on, role
from opwright_tf.control_flow.sharing import Grouper


def recover_branches(
    nodes: Mapping[str, Node], names: UniqueNames, kept: Container[str], catalog: OpCatalog
) -> dict[str, Node]:
    """Guarded nodes have no value outside their branch, so they go, unless they must be `kept`."""
    guards = _without_foregone_switches(Guards(nodes))
    recovered: list[Node] = []
    undecided: dict[Port, list[Node]] = {}
    for node in guards.order:
        if guards.is_inside(node.name):
            if node.name in kept:
                recovered.append(irregular(node, "it is needed outside its branch"))
        elif role(node) != "Merge" or node.problem:
            recovered.append(node)
        elif node.inputs and not guards.of(node.inputs[0]):
            recovered += _decided(node, names)
        elif predicate := guards.first_predicate(node):
            undecided.setdefault(predicate, []).append(node)
        else:
            recovered.append(irregular(node, "it may get no value"))
    grouper = Grouper(guards, catalog)
    for predicate, merges in undecided.items():
        groups, impossible = grouper.groups(merges)
        recovered += (node for group in groups for node in _as_if(group, predicate, guards, names))
        reason = "it needs a value with state, such as a random one, from an earlier branch"
        recovered += (irregular(merge, reason) for merge in impossible)
    return {node.name: node for node in recovered}


def _without_foregone_switches(guards: Guards) -> Guards:
    """A loop's next values exist whenever its body runs, so what guards them is known to hold.

    The gradient of a loop inside a branch switches once more on that branch's predicate.
    """
    steps = (node for node in guards.order if node.source and node.source.op == "NextIteration")
    known = {literal for node in steps for literal in guards.of(Port(node.name))}
    if not known:
        return guards
    read = {port for node in guards.order for port in node.inputs}
    foregone = {
        name
        for name, predicate in guards.predicates.items()
        for outcome in (False, True)
        if (predicate, outcome) in known and Port(name, not outcome) not in read
    }
    nodes: dict[str, Node] = {}
    for node in guards.order:
        node = node._replace(
            inputs=[Port(p.node) if p.node in foregone else p for p in node.inputs]
        )
        nodes[node.name] = (
            passing_on(node, node.inputs[0], nodes) if node.name in foregone else node
        )
    return Guards(nodes)


def _positions(merge: Node) -> Sequence[int]:
    """Where each input that a `Merge` still has stood in the file."""
    positions = merge.attrs.get("positions")
    return positions if isinstance(positions, list) else range(len(merge.inputs))


def _decided(merge: Node, names: UniqueNames) -> list[Node]:
    index = int32(names.claim(f"{merge.name}/value_index"), _positions(merge)[0])
    inputs = [merge.inputs[0], Port(index.name)]
    return [index, Node(merge.name, "IdentityN", inputs, merge.controls)]


def _as_if(
    merges: Sequence[Node], predicate: Port, guards: Guards, names: UniqueNames
) -> list[Node]:
    regions = [_branch(merges, predicate, outcome, guards) for outcome in (True, False)]
    parameters = free_ports(regions)
    awaited = [name for name in outer_controls(regions) if not guards.is_inside(name)]
    results = [Port(merge.name, position) for merge in merges for position in (0, 1)]
    prefix = merges[0].name.rpartition("/")[0] or "cond"
    stem = prefix.replace("/", "_")
    attrs: dict[str, Any] = {
        f"{side}_branch": Subgraph(f"{stem}_{side}", region, parameters, results)
        for side, region in zip(("then", "else"), regions, strict=True)
    }
    choice = Node(
        names.claim(f"{prefix}/If"),
        "If",
        [predicate, *parameters],
        awaited,
        attrs | {"Tcond": np.bool_},
    )
    return [choice] + [
        Node(merge.name, "IdentityN", [Port(choice.name, 2 * at), Port(choice.name, 2 * at + 1)])
        for at, merge in enumerate(merges)
    ]


def _branch(
    merges: Sequence[Node], predicate: Port, outcome: bool, guards: Guards
) -> dict[str, Node]:
    """What is left of the merges' region once `predicate` is known to be `outcome`."""
    excluded = (predicate, not outcome)
    region = {}
    for node in guards.region(merges, excluded):
        live = [at for at, port in enumerate(node.inputs) if excluded not in guards.of(port)]
        inputs = [
            Port(port.node) if guards.predicates.get(port.node) == predicate else port
            for port in node.inputs
        ]
        node = node._replace(inputs=inputs)
        own = guards.predicates.get(node.name)
        if role(node) == "Merge":
            positions = [_positions(node)[at] for at in live]
            node = node._replace(
                inputs=[inputs[at] for at in live], attrs={**node.attrs, "positions": positions}
            )
        elif own is not None and not guards.of(own):
            # All switches on one predicate must name it alike, but wait for what they waited for.
            node = node._replace(inputs=[inputs[0], own], controls=[*node.controls, inputs[1].node])
            if own == predicate:
                node = passing_on(node, inputs[0], guards.nodes)
        region[node.name] = node
    return region

"""Turns the outermost `Merge`s, and the `Switch`es that lead to them, into `If`s.

A value's guard is the set of predicates, each with an outcome, under which it exists. `Switch`
adds to the guard, and `Merge` keeps what all of its inputs have in common. A `Merge` with an empty
guard is outermost: it becomes an `If` on one of the predicates that its inputs depend on.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from opwright_tf.errors import LimitError
from opwright_tf.nodes import Body, Namer, Node, Port, in_order
from opwright_tf.raising.regions import irregular, outer_controls, outer_ports, passing_on

_Guard: TypeAlias = frozenset[tuple[Port, bool]]
_ALWAYS: _Guard = frozenset()
_MAX_PREDICATES = 64
# Several branches may each have a copy of these without doing any work twice.
_TRIVIAL = ("Const", "Identity", "Switch")


def raise_branches(
    nodes: Mapping[str, Node], namer: Namer, kept: Container[str]
) -> dict[str, Node]:
    """Guarded nodes have no value outside their branch, so they go, unless they must be `kept`."""
    guards = _Guards(nodes)
    raised: dict[str, Node] = {}
    undecided: dict[Port, list[Node]] = {}
    for node in nodes.values():
        if guards.is_inside(node.name):
            if node.name in kept:
                raised[node.name] = irregular(node, "it is needed outside its branch")
        elif node.role != "Merge" or node.problem:
            raised[node.name] = node
        elif certain := [at for at, port in enumerate(node.inputs) if not guards.of(port)]:
            raised.update((each.name, each) for each in _decided(node, certain[0], namer))
        elif predicate := guards.first_predicate(node):
            undecided.setdefault(predicate, []).append(node)
        else:
            raised[node.name] = irregular(node, "no predicate chooses between its inputs")
    for predicate, merges in undecided.items():
        for group in _sharing_work(merges, guards):
            raised.update((node.name, node) for node in _as_if(group, predicate, guards, namer))
    return raised


class _Guards:
    """The guard of every node and value."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.nodes = nodes
        self.predicates: dict[str, Port] = {}
        """For each `Switch`, where its predicate first comes from."""
        self._origins: dict[str, Port] = {}
        self._of_node: dict[str, _Guard] = {}
        for node in in_order(nodes):
            is_switch = node.role == "Switch" and len(node.inputs) == 2
            if is_switch:
                self.predicates[node.name] = self._origin(node.inputs[1])
            if is_switch or (node.op == "Identity" and node.inputs):
                self._origins[node.name] = self._origin(node.inputs[0])
            self._of_node[node.name] = self._work_out(node)

    def _origin(self, port: Port) -> Port:
        return self._origins.get(port.node, port)

    def _work_out(self, node: Node) -> _Guard:
        guards = list(map(self.of, node.inputs))
        if node.role == "Merge" and guards:
            possible = [g for g in guards if not any((p, not value) in g for p, value in g)]
            return frozenset.intersection(*(possible or guards))
        guard = _ALWAYS.union(*guards, *(self._of_node.get(name, ()) for name in node.controls))
        if len(guard) > _MAX_PREDICATES:
            raise LimitError(f"{node.name!r} is inside more than {_MAX_PREDICATES} branches.")
        return guard

    def of(self, port: Port) -> _Guard:
        guard = self._of_node.get(port.node, _ALWAYS)
        if port.node in self.predicates:
            return guard | {(self.predicates[port.node], port.position == 1)}
        return guard

    def is_inside(self, name: str) -> bool:
        return name in self.predicates or bool(self._of_node.get(name))

    def first_predicate(self, merge: Node) -> Port | None:
        """A predicate that `merge` depends on, and that is itself outside all branches."""
        predicates = {predicate for port in merge.inputs for predicate, _ in self.of(port)}
        return min((p for p in predicates if not self.of(p)), default=None)

    def region(self, merges: Sequence[Node], excluded: tuple[Port, bool] | None) -> list[Node]:
        """The merges and the guarded nodes that they need, but for those guarded by `excluded`."""

        def sources(node: Node) -> Iterator[str]:
            live = [port.node for port in node.inputs if excluded not in self.of(port)]
            live += [name for name in node.controls if excluded not in self._of_node.get(name, ())]
            return filter(self.is_inside, live)

        return in_order(self.nodes, [merge.name for merge in merges], sources)


def _positions(merge: Node) -> Sequence[int]:
    """Where each input that a `Merge` still has stood in the file."""
    positions: Sequence[int] = merge.attrs.get("positions", range(len(merge.inputs)))
    return positions


def _decided(merge: Node, chosen: int, namer: Namer) -> list[Node]:
    position = np.array(_positions(merge)[chosen], np.int32)
    attrs = {"value": position, "dtype": np.int32}
    index = Node(namer(f"{merge.name}/value_index"), "Const", attrs=attrs)
    inputs = [merge.inputs[chosen], Port(index.name)]
    return [index, Node(merge.name, "IdentityN", inputs, merge.controls)]


def _sharing_work(merges: Sequence[Node], guards: _Guards) -> list[list[Node]]:
    """Merges on one predicate, grouped so that no real op ends up in two `If`s."""
    leaders = {merge.name: merge.name for merge in merges}

    def leader(name: str) -> str:
        while leaders[name] != name:
            leaders[name] = leaders[leaders[name]]
            name = leaders[name]
        return name

    users: dict[str, str] = {}
    for merge in merges:
        for node in guards.region([merge], None):
            if node.role not in _TRIVIAL:
                leaders[leader(merge.name)] = leader(users.setdefault(node.name, merge.name))
    groups: dict[str, list[Node]] = {}
    for merge in merges:
        groups.setdefault(leader(merge.name), []).append(merge)
    return list(groups.values())


def _as_if(merges: Sequence[Node], predicate: Port, guards: _Guards, namer: Namer) -> list[Node]:
    regions = [_branch(merges, predicate, outcome, guards) for outcome in (True, False)]
    parameters = outer_ports(regions)
    awaited = [name for name in outer_controls(regions) if not guards.is_inside(name)]
    results = [Port(merge.name, position) for merge in merges for position in (0, 1)]
    prefix = merges[0].name.rpartition("/")[0] or "cond"
    stem = prefix.replace("/", "_")
    attrs = {
        f"{side}_branch": Body(f"{stem}_{side}", region, parameters, results)
        for side, region in zip(("then", "else"), regions, strict=True)
    }
    choice = Node(namer(f"{prefix}/If"), "If", [predicate, *parameters], awaited, attrs=attrs)
    return [choice] + [
        Node(merge.name, "IdentityN", [Port(choice.name, 2 * at), Port(choice.name, 2 * at + 1)])
        for at, merge in enumerate(merges)
    ]


def _branch(
    merges: Sequence[Node], predicate: Port, outcome: bool, guards: _Guards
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
        if node.role == "Merge":
            positions = [_positions(node)[at] for at in live]
            node = node._replace(inputs=[inputs[at] for at in live], attrs={"positions": positions})
        elif own is not None and not guards.of(own):
            # All switches on one predicate must name it alike, but wait for what they waited for.
            node = node._replace(inputs=[inputs[0], own], controls=[*node.controls, inputs[1].node])
            if own == predicate:
                node = passing_on(node, inputs[0], guards.nodes)
        region[node.name] = node
    return region

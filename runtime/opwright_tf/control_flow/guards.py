"""A value's guard is the set of predicates, each with an outcome, under which it exists.

`Switch` adds to the guard, and `Merge` keeps what all of its inputs have in common.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from opwright.formats import LimitError, Node, Port, topological_order

from opwright_tf.control_flow.regions import role

_Guard: TypeAlias = frozenset[tuple[Port, bool]]
_ALWAYS: _Guard = frozenset()
_MAX_PREDICATES = 64


class Guards:
    """The guard of every node and value."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.nodes = nodes
        self.predicates: dict[str, Port] = {}
        """For each `Switch`, where its predicate first comes from."""
        self._origins: dict[str, Port] = {}
        self._of_node: dict[str, _Guard] = {}
        self.order = topological_order(nodes)
        for node in self.order:
            is_switch = role(node) == "Switch" and len(node.inputs) == 2
            if is_switch:
                self.predicates[node.name] = self._origin(node.inputs[1])
            if is_switch or (node.op == "Identity" and node.inputs):
                self._origins[node.name] = self._origin(node.inputs[0])
            self._of_node[node.name] = self._work_out(node)

    def _origin(self, port: Port) -> Port:
        return self._origins.get(port.node, port)

    def _work_out(self, node: Node) -> _Guard:
        guards = list(map(self.of, node.inputs))
        if role(node) == "Merge" and guards:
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
        """A predicate that guards the first input, and that is itself outside all branches."""
        predicates = {predicate for port in merge.inputs[:1] for predicate, _ in self.of(port)}
        # The one that guards the most inputs leaves the least to be decided again in each branch.
        counts = Counter(predicate for port in merge.inputs for predicate, _ in self.of(port))
        free = sorted(predicate for predicate in predicates if not self.of(predicate))
        return max(free, key=counts.__getitem__, default=None)

    def region(self, merges: Sequence[Node], excluded: tuple[Port, bool] | None) -> list[Node]:
        """The merges and the guarded nodes that they need, but for those guarded by `excluded`."""

        def sources(node: Node) -> Iterator[str]:
            live = [port.node for port in node.inputs if excluded not in self.of(port)]
            live += [name for name in node.controls if excluded not in self._of_node.get(name, ())]
            return filter(self.is_inside, live)

        return topological_order(self.nodes, [merge.name for merge in merges], sources)

"""Decides which `Merge`s become outputs of one `If`.

Merges that need the same node either share an `If`, or each get a copy of the node. A copy is
better for a gradient's merge, which a run for the forward result must not have to compute.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from opwright.formats import Node, OpCatalog, Subgraph

from opwright_tf.control_flow.guards import Guards
from opwright_tf.control_flow.regions import role

_TRIVIAL = ("Const", "Identity", "Switch")
# These have state, but a copy that runs later gives the same results.
_REPEATABLE = ("Assert", "CheckNumerics", "ReadVariableOp", "ResourceGather", "TensorArray", "Var")
_CONTROL_FLOW = ("Switch", "Merge", "Enter", "Exit", "NextIteration", "LoopCond", "ControlTrigger")


class Grouper:
    def __init__(self, guards: Guards, catalog: OpCatalog) -> None:
        self._guards = guards
        self._catalog = catalog
        # Sets of merges are integers with a bit for each.
        self._bits: dict[str, int] = {}
        self._upstream: dict[str, int] = {}
        for node in guards.order:
            upstream = 0
            for source in node.predecessors():
                upstream |= self._upstream.get(source, 0) | self._bits.get(source, 0)
            self._upstream[node.name] = upstream
            if role(node) == "Merge":
                self._bits[node.name] = 1 << len(self._bits)

    def groups(self, merges: Sequence[Node]) -> tuple[list[list[Node]], list[Node]]:
        """The groups, and the merges that can neither join one nor do with copies."""
        group_of: dict[str, list[Node]] = {}
        first_users: dict[str, Node] = {}
        impossible = []
        for merge in merges:
            region = [n for n in self._guards.region([merge], None) if role(n) not in _TRIVIAL]
            shared: dict[str, list[Node]] = {}
            for node in region:
                if node.name in first_users:
                    shared.setdefault(first_users[node.name].name, []).append(node)
            group = [merge]
            for user, nodes in shared.items():
                others, must_join = group_of[user], not self._can_copy(nodes, region)
                if any(each is others[0] for each in group):
                    continue
                is_sibling = user.rpartition("/")[0] == merge.name.rpartition("/")[0]
                if (must_join or is_sibling) and self._are_independent([*others, *group]):
                    group = [*others, *group]
                elif must_join:
                    impossible.append(merge)
                    break
            else:
                group_of.update((each.name, group) for each in group)
                for node in region:
                    first_users.setdefault(node.name, merge)
        return list({id(group): group for group in group_of.values()}.values()), impossible

    def _are_independent(self, merges: Sequence[Node]) -> bool:
        members = sum(self._bits[merge.name] for merge in merges)
        return not any(self._upstream[merge.name] & members for merge in merges)

    def _can_copy(self, nodes: Sequence[Node], region: Sequence[Node]) -> bool:
        # A gradient may push a loop's values again, as it also pops them.
        pops = any(node.op == "StackPopV2" for node in _unnested(region))
        repeatable = (*_REPEATABLE, "StackV2", *["StackPushV2"] * pops)
        return all(n.op.startswith(repeatable) or self._is_pure(n) for n in _unnested(nodes))

    def _is_pure(self, node: Node) -> bool:
        definition = self._catalog.definition(node)
        if definition is None:
            return role(node) in _CONTROL_FLOW
        return not (definition.stateful or any(arg.ref for arg in definition.inputs))


def _unnested(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        bodies = [value for value in node.attrs.values() if isinstance(value, Subgraph)]
        yield from (inner for body in bodies for inner in body.nodes.values())
        if not bodies:
            yield node

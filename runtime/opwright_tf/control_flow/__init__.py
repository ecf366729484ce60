"""Recovers `While` and `If` from TensorFlow 1's Switch and Merge control flow.

Each pass recovers only the outermost loops and branches. Those inside end up in the new bodies, and
are recovered in turn when those are built. The nodes through which values leave (`Exit`, `Merge`)
keep their names, so the rest of the graph needs no change.
"""

from opwright.extend import UniqueNames
from opwright.formats import OpCatalog, Subgraph

from opwright_tf.control_flow.branches import recover_branches
from opwright_tf.control_flow.loops import recover_loops
from opwright_tf.control_flow.normalizing import without_many_way_switches, without_triggers
from opwright_tf.control_flow.regions import role

_MARKS = ("Switch", "Merge", "Enter", "ControlTrigger")


def recover_control_flow(subgraph: Subgraph, catalog: OpCatalog) -> Subgraph:
    if not any(role(node) in _MARKS for node in subgraph.nodes.values()):
        return subgraph
    names = UniqueNames([*subgraph.nodes, *(port.node for port in subgraph.parameters)])
    kept = {*(port.node for port in subgraph.results), *subgraph.effects}
    nodes = without_many_way_switches(
        without_triggers(recover_loops(subgraph.nodes, names), names), names
    )
    return subgraph.with_nodes(recover_branches(nodes, names, kept, catalog))

"""Raises TensorFlow 1's Switch and Merge control flow to `While` and `If`.

Each pass raises only the outermost loops and branches. Those inside end up in the new bodies, and
are raised in turn when those are built. The nodes through which values leave (`Exit`, `Merge`)
keep their names, so the rest of the graph needs no change.
"""

from opwright_tf.catalog import Catalog
from opwright_tf.nodes import Body, Namer, has_v1_control_flow
from opwright_tf.raising.branches import raise_branches
from opwright_tf.raising.loops import raise_loops
from opwright_tf.raising.plain import without_many_way_switches, without_triggers


def raise_control_flow(body: Body, catalog: Catalog) -> Body:
    if not has_v1_control_flow(body.nodes):
        return body
    namer = Namer([*body.nodes, *(port.node for port in body.parameters)])
    kept = {*(port.node for port in body.results), *body.effects}
    nodes = without_many_way_switches(
        without_triggers(raise_loops(body.nodes, namer), namer), namer
    )
    return body.with_nodes(raise_branches(nodes, namer, kept, catalog))

"""The order in which one run uses state. TensorFlow follows only the edges, so it is given more."""

from __future__ import annotations

from collections.abc import Iterable

from opwright import Operation, Resource

_READERS = frozenset(
    [
        "ReadVariableOp",
        "ResourceGather",
        "ResourceGatherNd",
        "VarIsInitializedOp",
        "VariableShape",
        "LookupTableFindV2",
        "LookupTableSizeV2",
    ]
)


def ordering_edges(ops: Iterable[Operation]) -> dict[Operation, list[Operation]]:
    """What each of a run's operations must also wait for, to act in the order of creation."""
    edges: dict[Operation, list[Operation]] = {}
    last_write: list[Operation] = []
    reads: list[Operation] = []
    for op in filter(_uses_state, ops):
        if op.type in _READERS:
            edges[op] = last_write
            reads.append(op)
        else:
            edges[op] = [*last_write, *reads]
            last_write, reads = [op], []
    return edges


def _uses_state(op: Operation) -> bool:
    """Whether it acts on something shared, as drawing a random number does not."""
    if any(arg.ref for arg in op.definition.inputs):
        return True
    return op.call.has_state and (not op.outputs or any(x.dtype is Resource for x in op.inputs))

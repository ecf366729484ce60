"""A file's content as plain data, before any op is looked up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from opwright.dtypes import DType
from opwright.formats.errors import ModelFileError
from opwright.shapes import Shape


class Port(NamedTuple):
    """An output of a node, or a parameter of a function."""

    node: str
    position: int = 0
    arg: str = ""
    """The name of an output in the definition, if `position` counts only within that."""


class FunctionName(str):
    """The value of an attr that names a function of the file."""


class Node(NamedTuple):
    """One use of an op."""

    name: str
    op: str
    inputs: Sequence[Port] = ()
    """With lists flattened, and absent inputs left out."""
    controls: Sequence[str] = ()
    """The nodes that it waits for."""
    attrs: Mapping[str, Any] = {}
    """A struct is a dict of its fields, and a function is a `FunctionName` or a `Subgraph`."""
    device: str = ""
    op_set: str | None = None
    """The package that has the op. With `None`, it is the first that has an op of this name."""
    version: int | None = None
    """The version of the op. With `None`, it is the one that is installed."""
    layout: Sequence[int | None] | None = None
    """For each input of the op: `SINGLE`, the length of a list, or `None` if it is absent."""
    source: Any = None
    """What it was made from: the format's own record, or the operation that was written."""
    problem: str | None = None
    """Why it cannot run, if that is known before its op is looked up."""

    def predecessors(self) -> Iterator[str]:
        """The names of the nodes that it reads or waits for."""
        yield from (port.node for port in self.inputs)
        yield from self.controls


class ArgumentType(NamedTuple):
    """What is known of a function's argument."""

    dtype: DType
    shape: Shape = None
    held: tuple[DType, Shape] | None = None
    """For the handle of a variable, the variable's own dtype and shape."""


@dataclass(frozen=True, eq=False)
class Subgraph:
    """Nodes that compute `results`, and run `effects`, from values for `parameters`."""

    name: str
    nodes: Mapping[str, Node]
    parameters: Sequence[Port] = ()
    results: Sequence[Port] = ()
    effects: Sequence[str] = ()
    parameter_types: Sequence[ArgumentType] | None = None
    """As the file declares them. With `None`, they are those of the caller's last inputs."""
    result_dtypes: Sequence[DType | None] = ()
    source: Any = None
    """What it was made from: the format's own record, or the function that was written."""

    def with_nodes(self, nodes: Mapping[str, Node]) -> Subgraph:
        return replace(self, nodes=nodes)


def index_nodes(nodes: Iterable[Node], given: Iterable[str] = ()) -> dict[str, Node]:
    """Index nodes whose inputs all come from each other, or from the names that are `given`."""
    index: dict[str, Node] = {}
    outside = set(given)
    for node in nodes:
        if node.name in index or node.name in outside:
            raise ModelFileError(f"two nodes are called {node.name!r}.")
        index[node.name] = node
    for node in index.values():
        for name in node.predecessors():
            if name not in index and name not in outside:
                raise ModelFileError(
                    f"{node.op} {node.name!r} reads {name!r}, but there is no such node."
                )
    return index


def topological_order(
    nodes: Mapping[str, Node],
    roots: Iterable[str] | None = None,
    predecessors: Callable[[Node], Iterator[str]] = Node.predecessors,
) -> list[Node]:
    """What `roots`, or else all nodes, need of `nodes`: each node after its predecessors."""
    ordered: list[Node] = []
    finished: dict[str, bool] = {}
    for root in nodes if roots is None else roots:
        if root in finished or root not in nodes:
            continue
        finished[root] = False
        path = [(nodes[root], predecessors(nodes[root]))]
        while path:
            node, pending = path[-1]
            for name in pending:
                if name not in finished and name in nodes:
                    finished[name] = False
                    path.append((nodes[name], predecessors(nodes[name])))
                    break
                if finished.get(name) is False:
                    names = [each.name for each, _ in path]
                    cycle = " <- ".join([*names[names.index(name) :][:10], name])
                    raise ModelFileError(f"the graph has a cycle: {cycle}.")
            else:
                finished[node.name] = True
                ordered.append(node)
                path.pop()
    return ordered


def reachable(nodes: Mapping[str, Node], roots: Iterable[str]) -> dict[str, Node]:
    """What `roots` need of `nodes`, which may have cycles."""
    found: dict[str, Node] = {}
    pending = list(roots)
    while pending:
        name = pending.pop()
        if name in nodes and name not in found:
            found[name] = nodes[name]
            pending += nodes[name].predecessors()
    return found


def free_ports(regions: Iterable[Mapping[str, Node]], bound: Iterable[Port] = ()) -> list[Port]:
    """The values that the regions read from outside, apart from those that are `bound`."""
    known = set(bound)
    ports = (
        port
        for region in regions
        for node in region.values()
        for port in node.inputs
        if port.node not in region and port not in known
    )
    return list(dict.fromkeys(ports))

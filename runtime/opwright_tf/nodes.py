"""A file's nodes with their connections parsed: the form in which loading rearranges them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from opwright.dtypes import dtype_kind
from opwright.errors import attributed

from opwright_tf.errors import ModelFileError
from opwright_tf.protos import Message, NodeDef
from opwright_tf.tensors import Allowance, read_dtype, read_tensor

_NO_ATTRS = NodeDef()
_MAX_INDEX_DIGITS = 5
# Control flow is raised before any definition is at hand, so these outputs go by position.
_POSITIONS = {
    ("Switch", "output_false"): 0,
    ("Switch", "output_true"): 1,
    ("Merge", "output"): 0,
    ("Merge", "value_index"): 1,
    ("Enter", "output"): 0,
    ("Exit", "output"): 0,
    ("NextIteration", "output"): 0,
    ("LoopCond", "output"): 0,
}


class Port(NamedTuple):
    """An output of a node. In a function, `position` counts within the output called `arg`."""

    node: str
    position: int = 0
    arg: str = ""


class Node(NamedTuple):
    """A node of the file, or one that loading has put in its place."""

    name: str
    op: str
    inputs: Sequence[Port] = ()
    controls: Sequence[str] = ()
    proto: Message = _NO_ATTRS
    """The source of its attrs and its device."""
    attrs: Mapping[str, Any] = {}
    """Attr values that take the place of the proto's. A function is a `Body`."""
    problem: str | None = None
    """Why it cannot run, if that is known before its op is looked up."""
    is_stripped: bool = False
    """Whether it is a large constant whose `tensor_content` lives on only as its value."""

    @property
    def role(self) -> str:
        """The op, without the prefix of the control-flow ops that pass references on."""
        return self.op.removeprefix("Ref")

    @property
    def frame(self) -> bytes:
        """For an `Enter`, the name of the loop that it leads into."""
        return self.proto.attr["frame_name"].s if "frame_name" in self.proto.attr else b""

    def sources(self) -> Iterator[str]:
        """The names of the nodes that it waits for."""
        yield from (port.node for port in self.inputs)
        yield from self.controls


class Body:
    """Nodes that compute `results`, and run `effects`, from values for `parameters`."""

    def __init__(
        self,
        name: str,
        nodes: Mapping[str, Node],
        parameters: Sequence[Port] = (),
        results: Sequence[Port] = (),
        effects: Sequence[str] = (),
        signature: Message = None,
    ) -> None:
        self.name = name
        self.nodes = nodes
        self.parameters = parameters
        self.results = results
        self.effects = effects
        self.signature = signature
        """For a function of the file, the `OpDef` that declares its arguments."""

    def with_nodes(self, nodes: Mapping[str, Node]) -> Body:
        return Body(self.name, nodes, self.parameters, self.results, self.effects, self.signature)


def parse_port(text: str) -> Port:
    """`node`, `node:1` or, in a function, `node:arg:1`."""
    node, _, rest = text.partition(":")
    if not rest:
        return Port(node)
    arg, _, index = rest.rpartition(":")
    if not (index.isdecimal() or arg):
        return Port(node, 0, index)
    if not index.isdecimal() or len(index) > _MAX_INDEX_DIGITS:
        raise ModelFileError(f"{text!r} is not the name of an output.")
    return Port(node, int(index), arg)


def parse_node(proto: Message, allowance: Allowance) -> Node:
    """A constant's value is read now, so that it is shared by all that is built from the node."""
    if not (proto.op.isprintable() and proto.op):
        raise ModelFileError(f"the node {proto.name!r} has the op {proto.op!r}.")
    inputs, controls = [], []
    for text in proto.input:
        if text.startswith("^"):
            controls.append(text[1:])
        else:
            inputs.append(parse_port(text))
    attrs = {}
    if proto.op == "Const" and "value" in proto.attr:
        tensor = proto.attr["value"].tensor
        try:
            dtype = read_dtype(tensor.dtype)
            if dtype_kind(dtype) != "opaque":
                attrs = {"value": read_tensor(tensor, allowance), "dtype": dtype}
        except ModelFileError as error:
            raise attributed(error, f"Const {proto.name!r}") from None
    return Node(proto.name, proto.op, inputs, controls, proto, attrs)


def by_name(nodes: Iterable[Node], given: Iterable[str] = ()) -> dict[str, Node]:
    """Index nodes whose inputs all come from each other, or from the names that are `given`."""
    index: dict[str, Node] = {}
    outside = set(given)
    for node in nodes:
        if node.name in index or node.name in outside:
            raise ModelFileError(f"two nodes are called {node.name!r}.")
        index[node.name] = node
    for node in index.values():
        for source in node.sources():
            if source not in index and source not in outside:
                raise ModelFileError(
                    f"{node.op} {node.name!r} reads {source!r}, but there is no such node."
                )
    return index


def parse_function(proto: Message, allowance: Allowance) -> Body:
    signature = proto.signature
    parameters = [arg.name for arg in signature.input_arg]
    nodes = by_name((parse_node(node, allowance) for node in proto.node_def), parameters)
    if missing := [arg.name for arg in signature.output_arg if arg.name not in proto.ret]:
        raise ModelFileError(f"the function {signature.name!r} does not return {missing[0]!r}.")
    results = [parse_port(proto.ret[arg.name]) for arg in signature.output_arg]
    effects = sorted(proto.control_ret.values())
    for name in (*(port.node for port in results), *effects):
        if name not in nodes and name not in parameters:
            raise ModelFileError(f"the function {signature.name!r} has no node {name!r}.")

    def positional(port: Port) -> Port:
        position = _POSITIONS.get((nodes[port.node].role, port.arg)) if port.node in nodes else None
        return port if position is None else Port(port.node, position)

    if has_v1_control_flow(nodes):
        nodes = {k: v._replace(inputs=list(map(positional, v.inputs))) for k, v in nodes.items()}
        results = list(map(positional, results))
    return Body(signature.name, nodes, list(map(Port, parameters)), results, effects, signature)


def has_v1_control_flow(nodes: Mapping[str, Node]) -> bool:
    return any(
        node.role in ("Switch", "Merge", "Enter", "ControlTrigger") for node in nodes.values()
    )


def in_order(
    nodes: Mapping[str, Node],
    roots: Iterable[str] | None = None,
    sources: Callable[[Node], Iterator[str]] = Node.sources,
) -> list[Node]:
    """What `roots`, or else all nodes, need of `nodes`: each node after its sources."""
    ordered: list[Node] = []
    finished: dict[str, bool] = {}
    for root in nodes if roots is None else roots:
        if root in finished or root not in nodes:
            continue
        finished[root] = False
        path = [(nodes[root], sources(nodes[root]))]
        while path:
            node, pending = path[-1]
            for name in pending:
                if name not in finished and name in nodes:
                    finished[name] = False
                    path.append((nodes[name], sources(nodes[name])))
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
    """What `roots` need of `nodes`, which may have the cycles of loops."""
    found: dict[str, Node] = {}
    pending = list(roots)
    while pending:
        name = pending.pop()
        if name in nodes and name not in found:
            found[name] = nodes[name]
            pending += nodes[name].sources()
    return found


class Namer:
    """Makes up names that no node has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def __call__(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._counts[wanted] = self._counts.get(wanted, 0) + 1
            name = f"{wanted}_{self._counts[wanted]}"
        self._taken.add(name)
        return name

"""Turns a graph into plain nodes, and the functions that it calls into subgraphs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from opwright.builder.graph import Graph
from opwright.errors import OpwrightError, attributed
from opwright.formats.errors import LimitError
from opwright.formats.limits import MAX_NESTING
from opwright.formats.loaded import LoadedGraph
from opwright.formats.nodes import ArgumentType, FunctionName, Node, Port, Subgraph
from opwright.formats.opaque import opaque_node
from opwright.ir.names import UniqueNames
from opwright.ir.nodes import Function, Operand, Operation
from opwright.ir.traversal import function_operations
from opwright.spec import AttrType, ListType, StructType


class GraphWriter:
    """Writes one graph. A format overrides `node`, `port` and `replaces`.

    Args:
        verbatim: For a graph that was loaded from the same format: gives the file's own nodes
            wherever they still say what the operations do.
        function_names: The names of the functions that the file has already.
    """

    def __init__(
        self, graph: Graph, *, verbatim: bool = False, function_names: Iterable[str] = ()
    ) -> None:
        self.graph = graph
        self._loaded = graph if verbatim and isinstance(graph, LoadedGraph) else None
        self._function_names = UniqueNames(function_names)
        self._names: dict[Function, FunctionName] = {}
        self._differing: dict[Function, bool] = {}
        self._subgraphs: list[Subgraph] = []
        self._depth = 0
        self._written: set[str] = set()

    def write(self) -> tuple[list[Node], list[Subgraph]]:
        """The nodes and the functions. A later call gives what the graph has gained since."""
        ops = [op for op in self.graph.operations() if op.name not in self._written]
        nodes: dict[str, Node] = {}
        if self._loaded is not None:
            ops = self._not_as_in_file(self._loaded, ops)
            nodes = {k: v for k, v in self._loaded.nodes.items() if k not in self._written}
        for op in ops:
            nodes[op.name] = self._connected(op, map(self.port, op.inputs), op.control_inputs)
        self._written.update(nodes)
        subgraphs, self._subgraphs = self._subgraphs, []
        return list(nodes.values()), subgraphs

    def node(self, op: Operation) -> Node:
        """The node for an operation. Its name, inputs, controls and device are set afterwards."""
        if opaque := opaque_node(op):
            return opaque
        definition = op.definition
        attrs = {
            attr.name: self._plain(attr.type, op.attrs[attr.name])
            for attr in definition.attrs
            if op.attrs[attr.name] is not None or attr.type == "shape"
        }
        return Node(
            op.name,
            op.type,
            attrs=attrs,
            op_set=op.op_type.op_set.package,
            version=definition.version,
            layout=op.call.layout,
            source=op,
        )

    def port(self, output: Operand[Any]) -> Port:
        """How the nodes that read an output refer to it."""
        return Port(output.op.name, output.as_output().index)

    def replaces(self, op: Operation) -> bool:
        """Whether `node` must write an operation, though the file has a node for it."""
        return False

    def function_name(self, function: Function, *, shared: bool = True) -> FunctionName:
        """The name under which a function is written. Unless it is `shared`, it is a new copy."""
        if not shared or function not in self._names:
            wanted = re.sub(r"\W", "_", function.name, flags=re.ASCII)
            name = FunctionName(self._function_names.claim(wanted))
            if self._depth >= MAX_NESTING:
                raise LimitError(f"functions and expansions nest more than {MAX_NESTING} deep.")
            self._depth += 1
            try:
                self._subgraphs.append(self._subgraph(function, name))
            finally:
                self._depth -= 1
            self._names[function] = name
        return self._names[function]

    def _plain(self, attr_type: AttrType, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(attr_type, ListType):
            return tuple([self._plain(attr_type.item, item) for item in value])
        if isinstance(attr_type, StructType):
            return {f.name: self._plain(f.type, getattr(value, f.name)) for f in attr_type.fields}
        if attr_type == "func":
            function = self.graph.functions.get(value) if isinstance(value, str) else value
            return FunctionName(value) if function is None else self.function_name(function)
        return value

    def _connected(
        self, op: Operation, inputs: Iterable[Port], controls: Iterable[Operation]
    ) -> Node:
        try:
            node = self.node(op)
        except LimitError:
            raise
        except OpwrightError as error:
            raise attributed(error, f"{op.type} {op.name!r}") from None
        awaited = [control.name for control in controls]
        return node._replace(name=op.name, inputs=list(inputs), controls=awaited, device=op.device)

    def _subgraph(self, function: Function, name: str) -> Subgraph:
        ops = function_operations(function)
        names = UniqueNames(op.name for op in ops)
        parameters = {x: Port(names.claim(f"input_{at}")) for at, x in enumerate(function.inputs)}

        def ports(operands: Iterable[Operand[Any]]) -> list[Port]:
            return [parameters.get(x) or self.port(x) for x in operands]

        # Here, effects happen in the order of their creation. A file has only the edges.
        effects = sorted(set(function.effects), key=lambda op: op.position)
        previous = {later: [earlier] for earlier, later in pairwise(effects)}
        nodes, present = {}, set(ops)
        for op in ops:
            awaited = dict.fromkeys([*op.control_inputs, *previous.get(op, ())])
            nodes[op.name] = self._connected(
                op, ports(op.inputs), filter(present.__contains__, awaited)
            )
        return Subgraph(
            name,
            nodes,
            ports(function.inputs),
            ports(function.outputs),
            [op.name for op in effects],
            tuple(ArgumentType(x.dtype, x.shape) for x in function.inputs),
            [y.dtype for y in function.outputs],
            function,
        )

    def _not_as_in_file(self, graph: LoadedGraph, ops: Sequence[Operation]) -> list[Operation]:
        """Those of `ops` for which the file's nodes cannot stand.

        What loading made up is written only if another such op needs it, as the gradient of a loop
        needs the loop. Its readers then read it there too, so that it does not run twice.
        """
        readers: dict[str, list[Operation]] = {}
        pending = []
        for op in ops:
            for source in _made_up_sources(graph, op):
                readers.setdefault(source.name, []).append(op)
            is_new = op.name not in graph.nodes and op.name not in graph.made_up
            if is_new or self._differs(op):
                pending.append(op)
        found: set[Operation] = set()
        while pending:
            op = pending.pop()
            if op not in found:
                found.add(op)
                pending += [*_made_up_sources(graph, op), *readers.get(op.name, ())]
        return [op for op in ops if op in found]

    def _differs(self, op: Operation) -> bool:
        """Whether the operation, or one in a function that it calls, is not as its file has it."""
        if op.name in getattr(op.env, "rewritten", ()) or self.replaces(op):
            return True
        for function in op.call.functions:
            if function not in self._differing:
                self._differing[function] = any(map(self._differs, function_operations(function)))
            if self._differing[function]:
                return True
        return False


def _made_up_sources(graph: LoadedGraph, op: Operation) -> Iterator[Operation]:
    sources = (*(x.op for x in op.inputs), *op.control_inputs)
    return (source for source in sources if source.name in graph.made_up)

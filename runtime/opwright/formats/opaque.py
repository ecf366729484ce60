"""Opaque operations: nodes that are kept as they are, because their op is unknown or refused them.

They can be fed, saved, and run by an engine that knows them. The NumPy engine refuses a run that
needs one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from opwright.builder.dispatch import create_operation
from opwright.builder.scope import Scope
from opwright.dtypes import DType
from opwright.formats.catalog import OpCatalog
from opwright.formats.nodes import Node, Port, Subgraph
from opwright.formats.stated import stated_dtypes
from opwright.ir.call import OpType
from opwright.ir.nodes import Operand, Operation
from opwright.registry.op_set import OpSet
from opwright.spec import ArgDef, AttrDef, ListType, OpDef

__opwright_plumbing__ = True

_OPAQUE = OpSet("opwright.formats", {})
_UNNAMED = ""
"""The name of an opaque op's one list of outputs, where the file does not tell their real names."""


class _OpaqueType(OpType):
    """An attr cannot hold a node, so an operation has the position of its own among `nodes`."""

    def __init__(self, name: str, outputs: Sequence[str], reason: str) -> None:
        definition = OpDef(
            name,
            (ArgDef("inputs", "input_types"),),
            tuple(ArgDef(output, f"{output}:types") for output in outputs),
            (
                AttrDef("input_types", ListType("type"), ()),
                *(AttrDef(f"{output}:types", ListType("type")) for output in outputs),
                AttrDef("node", "int"),
            ),
            stateful=True,
        )
        super().__init__(_OPAQUE, definition)
        self.why_no_kernel = reason
        self.nodes: list[Node] = []


class OpaqueOps:
    """Creates the opaque operations of one file. Those that are alike share an op."""

    def __init__(self) -> None:
        self._types: dict[tuple[str, tuple[str, ...], str], _OpaqueType] = {}

    def create(
        self,
        scope: Scope,
        node: Node,
        inputs: Sequence[Operand[Any]],
        outputs: Mapping[str, Sequence[DType]],
        reason: str,
    ) -> Operation:
        key = node.op, tuple(outputs), reason
        if key not in self._types:
            self._types[key] = _OpaqueType(*key)
        op_type = self._types[key]
        attrs = {f"{name}:types": dtypes for name, dtypes in outputs.items()}
        op_type.nodes.append(node)
        position = {"node": len(op_type.nodes) - 1}
        return create_operation(scope, op_type, [inputs], attrs | position, node.name)


def opaque_node(op: Operation) -> Node | None:
    """The node that an opaque operation came from, or `None` for any other operation."""
    return op.op_type.nodes[op.attrs["node"]] if isinstance(op.op_type, _OpaqueType) else None


class OutputGuesser:
    """Works out the outputs of nodes whose op cannot be asked, from all that the file says."""

    def __init__(self, subgraph: Subgraph, catalog: OpCatalog) -> None:
        self._subgraph = subgraph
        self._catalog = catalog
        self._input_dtypes: dict[str, Sequence[DType | None]] = {}

    def outputs(self, node: Node) -> dict[str, list[DType]]:
        """The dtypes of the node's outputs, under the names of its op's outputs or else `""`."""
        definition = self._catalog.definition(node)
        stated = list(stated_dtypes(node, definition, definition.outputs)) if definition else []
        ports = self._readers.get(node.name, {})
        outputs: dict[str, list[DType | None]] = {}
        for name, dtype in stated:
            outputs.setdefault(name, []).append(dtype)
        likely = self._catalog.likely_dtypes(node)
        if not (definition or any(port.arg for port in ports)):
            outputs[_UNNAMED] = [None] * len(likely)

        for port in ports:
            name, position = port.arg, port.position
            if not name:  # counted across all arguments, of which only the last can grow
                *earlier, name = outputs or [_UNNAMED]
                position -= sum(len(outputs[each]) for each in earlier)
                if position < 0:
                    continue
            dtypes = outputs.setdefault(name, [])
            dtypes += [None] * (position + 1 - len(dtypes))
            dtypes[position] = dtypes[position] or self._wanted_dtype(port)

        likely = likely or [np.float32]
        return {
            name: [dtype or likely[min(at, len(likely) - 1)] for at, dtype in enumerate(dtypes)]
            for name, dtypes in outputs.items()
        }

    @cached_property
    def _readers(self) -> dict[str, dict[Port, list[tuple[Node | None, int]]]]:
        """Who reads each output of each node, and as which input. `None` is the caller."""
        readers: dict[str, dict[Port, list[tuple[Node | None, int]]]] = {}
        users = [(node, node.inputs) for node in self._subgraph.nodes.values()]
        for reader, ports in [*users, (None, self._subgraph.results)]:
            for position, port in enumerate(ports):
                readers.setdefault(port.node, {}).setdefault(port, []).append((reader, position))
        return readers

    def _wanted_dtype(self, port: Port) -> DType | None:
        """The dtype that the first reader who says so expects at `port`."""
        for reader, position in self._readers.get(port.node, {}).get(port, ()):
            if reader is not None and reader.name not in self._input_dtypes:
                self._input_dtypes[reader.name] = list(self._expected(reader))
            dtypes = self._input_dtypes[reader.name] if reader else self._subgraph.result_dtypes
            for dtype in filter(None, dtypes[position : position + 1]):
                return dtype
        return None

    def _expected(self, reader: Node) -> Iterator[DType | None]:
        definition = self._catalog.definition(reader)
        pairs = stated_dtypes(reader, definition, definition.inputs) if definition else ()
        stated = [dtype for _, dtype in pairs]
        yield from stated
        # Where the attrs say no more, the nodes that the last inputs are passed to may.
        bodies = [
            value
            for value in reader.attrs.values()
            if isinstance(value, Subgraph) and value.parameter_types is None
        ]
        if bodies and len(stated) + len(bodies[0].parameters) == len(reader.inputs):
            inner = [OutputGuesser(body, self._catalog) for body in bodies]
            for port in bodies[0].parameters:
                yield next(filter(None, (each._wanted_dtype(port) for each in inner)), None)

"""Opaque operations: nodes that are kept as they are, because their op is unknown or refused them.

They can be fed, saved, and run by TensorFlow. The NumPy engine refuses a run that needs one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from opwright import (
    DType,
    Operand,
    Operation,
    OpSet,
    OpType,
    OpwrightError,
    Scope,
    create_operation,
)
from opwright.spec import ArgDef, AttrDef, ListType, OpDef

from opwright_tf.catalog import Catalog, stated_dtypes
from opwright_tf.nodes import Body, Node, Port
from opwright_tf.protos import Message, NodeDef
from opwright_tf.tensors import read_dtype

__opwright_plumbing__ = True

OPAQUE = OpSet("opwright_tf", {})
UNNAMED = "unnamed_outputs"
"""The name of an opaque op's one list of outputs, where the file does not tell their real names."""

# Where nothing else tells, these attrs are taken to give the outputs' dtypes, in this order.
_USUAL_TYPE_ATTRS = ("output_types", "Tout", "dtypes", "out_type", "output_type", "dtype", "T")


def create_opaque(
    scope: Scope,
    node: Node,
    inputs: Sequence[Operand[Any]],
    outputs: Mapping[str, Sequence[DType]],
    reason: str,
) -> Operation:
    attrs = {f"{name}:types": dtypes for name, dtypes in outputs.items()}
    op_type = _opaque_type(node.op, tuple(outputs), reason)
    node_def = node.proto.SerializeToString()
    return create_operation(scope, op_type, [inputs], {**attrs, "node_def": node_def}, node.name)


def opaque_proto(op: Operation) -> Message:
    """The node that an opaque operation came from."""
    return NodeDef.FromString(op.attrs["node_def"].encode(errors="surrogateescape"))


@lru_cache(maxsize=1024)
def _opaque_type(name: str, outputs: tuple[str, ...], reason: str) -> OpType:
    definition = OpDef(
        name,
        (ArgDef("inputs", "input_types"),),
        tuple(ArgDef(output, f"{output}:types") for output in outputs),
        (
            AttrDef("input_types", ListType("type"), ()),
            *(AttrDef(f"{output}:types", ListType("type")) for output in outputs),
            AttrDef("node_def", "string"),
        ),
        stateful=True,
    )
    op_type = OpType(OPAQUE, definition)
    op_type.why_no_kernel = reason
    return op_type


class OutputGuesser:
    """Works out the outputs of nodes whose op cannot be asked, from all that the file says."""

    def __init__(self, body: Body, catalog: Catalog) -> None:
        self._body = body
        self._catalog = catalog
        self._input_dtypes: dict[str, list[DType | None]] = {}

    def outputs(self, node: Node) -> dict[str, list[DType]]:
        """The dtypes of the node's outputs, under the names of its op's output arguments."""
        definition = self._catalog.definition(node)
        stated = list(stated_dtypes(node, definition, definition.outputs)) if definition else []
        ports = self._readers.get(node.name, {})
        outputs: dict[str, list[DType | None]] = {}
        for name, dtype in stated:
            outputs.setdefault(name, []).append(dtype)
        usual = _usual_dtypes(node) + [np.int32] * (node.role == "Merge")
        if not (definition or any(port.arg for port in ports)):
            shapes = node.proto.attr.get("_output_shapes")
            outputs[UNNAMED] = [None] * (len(shapes.list.shape) if shapes else len(usual))

        for port in ports:
            name, position = port.arg, port.position
            if not name:  # counted across all arguments, of which only the last can grow
                *earlier, name = outputs or [UNNAMED]
                position -= sum(len(outputs[each]) for each in earlier)
                if position < 0:
                    continue
            dtypes = outputs.setdefault(name, [])
            dtypes += [None] * (position + 1 - len(dtypes))
            dtypes[position] = dtypes[position] or self.wanted_dtype(port)

        return {
            name: [dtype or usual[min(at, len(usual) - 1)] for at, dtype in enumerate(dtypes)]
            for name, dtypes in outputs.items()
        }

    @cached_property
    def _readers(self) -> dict[str, dict[Port, list[tuple[Node | None, int]]]]:
        """Who reads each output of each node, and as which input. `None` is the body's caller."""
        readers: dict[str, dict[Port, list[tuple[Node | None, int]]]] = {}
        users = [(node, node.inputs) for node in self._body.nodes.values()]
        for reader, ports in [*users, (None, self._body.results)]:
            for position, port in enumerate(ports):
                readers.setdefault(port.node, {}).setdefault(port, []).append((reader, position))
        return readers

    def wanted_dtype(self, port: Port) -> DType | None:
        """The dtype that the first reader who says so expects at `port`."""
        for reader, position in self._readers.get(port.node, {}).get(port, ()):
            name = "" if reader is None else reader.name
            if name not in self._input_dtypes:
                self._input_dtypes[name] = list(self._expected(reader))
            for dtype in filter(None, self._input_dtypes[name][position : position + 1]):
                return dtype
        return None

    def _expected(self, reader: Node | None) -> Iterator[DType | None]:
        if reader is None:
            for arg in self._body.signature.output_arg if self._body.signature else ():
                yield read_dtype(arg.type) if arg.type else None
        elif bodies := [value for value in reader.attrs.values() if isinstance(value, Body)]:
            # Raised control flow has no attrs of its own, but the nodes inside it do.
            inner = [OutputGuesser(body, self._catalog) for body in bodies]
            yield from [np.bool_] * (reader.op == "If")
            for port in bodies[0].parameters:
                yield next(filter(None, (each.wanted_dtype(port) for each in inner)), None)
        elif definition := self._catalog.definition(reader):
            yield from (dtype for _, dtype in stated_dtypes(reader, definition, definition.inputs))


def _usual_dtypes(node: Node) -> list[DType]:
    for name in _USUAL_TYPE_ATTRS:
        if name in node.proto.attr:
            value = node.proto.attr[name]
            with suppress(OpwrightError):
                return list(map(read_dtype, value.list.type or [value.type]))
    return [np.float32]

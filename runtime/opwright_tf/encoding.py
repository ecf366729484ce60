"""Writes a graph as a GraphDef: nodes as `NodeDef`s, and subgraphs as `FunctionDef`s."""

from __future__ import annotations

from typing import Any

from opwright import ArgumentError, Function, Graph, Operand, Operation, OpwrightError
from opwright.errors import attributed
from opwright.extend import CONST, CORE, UniqueNames, expansion_of, function_operations
from opwright.formats import GraphWriter, LoadedGraph, Node, Port, Subgraph, opaque_node

from opwright_tf import attrs
from opwright_tf.catalog import BUNDLED
from opwright_tf.files import restore_content
from opwright_tf.protos import GraphDef, Message, NodeDef
from opwright_tf.tensors import dtype_number, write_shape, write_tensor

# Late enough that an empty shape means a scalar, and early enough for the older bundled ops.
_PRODUCER = 24
_STATE_OPS = ("VarHandleOp", "VariableV2", "HashTableV2", "MutableHashTableV2")


class GraphDefWriter(GraphWriter):
    """Makes a GraphDef of a graph and, on later calls, of what the graph has gained since.

    An outside op that can be said in the bundled ones is written as a call of those, which
    TensorFlow runs. The call carries the op's own node, which loading puts back.

    Args:
        expand_bundled: Also write in that way the bundled ops that are composites.
    """

    def __init__(self, graph: Graph, *, expand_bundled: bool = False) -> None:
        rest = graph.source if isinstance(graph, LoadedGraph) else None
        self._rest: Message = rest if isinstance(rest, GraphDef) else None
        library = self._rest.library.function if self._rest else ()
        names = (each.signature.name for each in library)
        super().__init__(graph, verbatim=self._rest is not None, function_names=names)
        self._expand_bundled = expand_bundled
        self._expansions: dict[object, Function | OpwrightError | None] = {}
        self._is_first = True
        self.has_file_nodes = self._rest is not None
        """Whether anything that was written came from a file as it was."""

    def graph_def(self) -> Message:
        message = GraphDef()
        if self._rest is None:
            message.versions.producer = _PRODUCER
        elif self._is_first:
            message.CopyFrom(self._rest)
        else:
            message.versions.CopyFrom(self._rest.versions)
        nodes, subgraphs = self.write()
        self._is_first = False
        in_file = self.graph.nodes if isinstance(self.graph, LoadedGraph) else {}
        for node in nodes:
            proto = message.node.add()
            if in_file.get(node.name) is node:
                proto.CopyFrom(node.source)
                restore_content(proto, node)
            elif node.name.startswith("_"):
                raise ArgumentError(
                    f"{node.op} {node.name!r}: TensorFlow refuses names that start so."
                )
            else:
                _encode_node(proto, node, "")
        for subgraph in subgraphs:
            _encode_function(message.library.function.add(), subgraph)
        return message

    def node(self, op: Operation) -> Node:
        node, expansion = super().node(op), self._expansion(op)
        if opaque_node(op):
            if not isinstance(node.source, (NodeDef, type(None))):
                raise ArgumentError("its op is not known, and it is from another kind of file.")
            self.has_file_nodes = True
            return node._replace(source=node.source or NodeDef(op=node.op))
        if expansion is None:
            return node
        proto = NodeDef()
        _encode_op(proto, node, op)
        if isinstance(expansion, OpwrightError):
            proto.attr[attrs.NOT_EXPANDED_ATTR].s = str(expansion).encode(errors="replace")
            return node._replace(source=proto)
        call = NodeDef(op="StatefulPartitionedCall")
        call.attr[attrs.ORIGINAL_ATTR].s = proto.SerializeToString(deterministic=True)
        # Equal calls share an expansion, but each operation has its own state.
        call.attr["f"].func.name = self.function_name(expansion, shared=not expansion.effects)
        for name, operands in (("Tin", op.inputs), ("Tout", op.outputs)):
            call.attr[name].list.SetInParent()
            call.attr[name].list.type.extend(dtype_number(x.dtype) for x in operands)
        return node._replace(source=call)

    def port(self, output: Operand[Any]) -> Port:
        port, op = super().port(output), output.op
        if op.env is self.graph:
            return port
        if isinstance(self._expansion(op), Function):
            return port._replace(arg="output")
        position = port.position
        for arg, outputs in op.outputs_by_name.items():
            if position < len(outputs) and arg:
                return Port(op.name, position, arg)
            position -= len(outputs)
        raise ArgumentError(
            f"{op.type} {op.name!r} cannot be saved in a function, as its op is not known. "
            "Name an op set that has it in op_sets when loading."
        )

    def replaces(self, op: Operation) -> bool:
        node = op.env.nodes.get(op.name) if isinstance(op.env, LoadedGraph) else None
        is_call = node is not None and attrs.ORIGINAL_ATTR in getattr(node.source, "attr", ())
        return not is_call and isinstance(self._expansion(op), Function)

    def _expansion(self, op: Operation) -> Function | OpwrightError | None:
        package, call = op.op_type.op_set.package, op.call
        if package in (BUNDLED, CORE.package):
            return call.expansion if self._expand_bundled and package == BUNDLED else None
        if call not in self._expansions:
            try:
                found = expansion_of(op, BUNDLED) or call.expansion or expansion_of(op)
                self._expansions[call] = found
            except OpwrightError as error:
                # The graph can still be saved for its own op set.
                self._expansions[call] = error
        return self._expansions[call]


def _encode_node(proto: Message, node: Node, prefix: str) -> None:
    if isinstance(node.source, Operation):
        try:
            _encode_op(proto, node, node.source)
        except OpwrightError as error:
            raise attributed(error, f"{node.op} {node.name!r}") from None
    else:
        proto.CopyFrom(node.source)
    proto.name, proto.device = node.name, node.device
    proto.input[:] = [*map(_port_text, node.inputs), *(f"^{name}" for name in node.controls)]
    if proto.op in _STATE_OPS and not proto.attr["shared_name"].s:
        # To TensorFlow, all handles without a name are one, and each copy of a table is another.
        proto.attr["shared_name"].s = (prefix + node.name).encode()


def _encode_op(proto: Message, node: Node, op: Operation) -> None:
    proto.op = node.op
    if op.op_type is CONST:
        dtype = op.outputs[0].dtype
        proto.attr["dtype"].type = dtype_number(dtype)
        write_tensor(proto.attr["value"].tensor, node.attrs["value"], dtype)
        return
    attrs.write_attrs(proto.attr, op.definition.attrs, node.attrs)
    is_outside = node.op_set not in (BUNDLED, CORE.package)
    if is_outside or node.version != 1:
        proto.attr[attrs.VERSION_ATTR].i = node.version
    if is_outside:
        proto.attr[attrs.OP_SET_ATTR].s = str(node.op_set).encode()
        layout = proto.attr[attrs.LAYOUT_ATTR].list
        layout.SetInParent()
        layout.i.extend(attrs.ABSENT if each is None else each for each in node.layout or ())
        if len(groups := op.outputs_by_name) > 1:
            names = (name.encode() for name, group in groups.items() for _ in group)
            proto.attr[attrs.OUTPUTS_ATTR].list.s.extend(names)
    elif any(function.has_gradient_rule for function in op.call.functions):
        proto.attr[attrs.GRADIENT_ATTR].s = b"lost"


def _port_text(port: Port) -> str:
    if port.arg:
        return f"{port.node}:{port.arg}:{port.position}"
    return f"{port.node}:{port.position}" if port.position else port.node


def _encode_function(message: Message, subgraph: Subgraph) -> None:
    signature = message.signature
    signature.name = subgraph.name
    signature.is_stateful = any(op.call.has_state for op in function_operations(subgraph.source))
    types = subgraph.parameter_types or ()
    for position, (port, each) in enumerate(zip(subgraph.parameters, types, strict=True)):
        signature.input_arg.add(name=port.node, type=dtype_number(each.dtype))
        write_shape(message.arg_attr[position].attr["_output_shapes"].list.shape.add(), each.shape)
    for node in subgraph.nodes.values():
        _encode_node(message.node_def.add(), node, f"{subgraph.name}/")
    names = UniqueNames(subgraph.nodes)
    for position, port in enumerate(subgraph.results):
        result, dtype = names.claim(f"output_{position}"), subgraph.result_dtypes[position]
        assert dtype is not None
        signature.output_arg.add(name=result, type=dtype_number(dtype))
        message.ret[result] = _port_text(port)
    signature.control_output.extend(subgraph.effects)
    message.control_ret.update({name: name for name in subgraph.effects})

"""Turns `NodeDef`s into nodes, and `FunctionDef`s into subgraphs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from opwright import OpwrightError, Shape
from opwright.dtypes import dtype_kind
from opwright.errors import attributed
from opwright.extend import SINGLE
from opwright.formats import (
    ArgumentType,
    Budget,
    LimitError,
    ModelFileError,
    Node,
    OpCatalog,
    Port,
    Subgraph,
    index_nodes,
    stated_dtypes,
    stated_length,
)

from opwright_tf.attrs import (
    ABSENT,
    ABSENT_ATTR,
    LAYOUT_ATTR,
    OP_SET_ATTR,
    ORIGINAL_ATTR,
    OUTPUTS_ATTR,
    VERSION_ATTR,
    private_text,
    read_attrs,
)
from opwright_tf.protos import Message, NodeDef
from opwright_tf.tensors import read_dtype, read_shape, read_tensor

_MAX_INDEX_DIGITS = 5
# Control flow is recovered before any definition is at hand, so these outputs go by position.
_CONTROL_FLOW_OUTPUTS = {
    "Switch": ["output_false", "output_true"],
    "Merge": ["output", "value_index"],
    **dict.fromkeys(["Enter", "Exit", "NextIteration", "LoopCond"], ("output",)),
}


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


def decode_node(proto: Message, catalog: OpCatalog, budget: Budget) -> Node:
    if not (proto.op.isprintable() and proto.op):
        raise ModelFileError(f"the node {proto.name!r} has the op {proto.op!r}.")
    inputs, controls = [], []
    for text in proto.input:
        if text.startswith("^"):
            controls.append(text[1:])
        else:
            inputs.append(parse_port(text))
    described = _described(proto, catalog)
    messages = described.attr
    op_set = private_text(described, OP_SET_ATTR) or None
    version = messages[VERSION_ATTR].i if VERSION_ATTR in messages else 1
    node = Node(
        proto.name, described.op, inputs, controls, {}, proto.device, op_set, version, None, proto
    )
    if node.op == "Const" and op_set is None and "value" in messages:
        return _with_value(node, messages["value"].tensor, budget)
    definition = catalog.definition(node) if op_set else None
    known = definition.attr_by_name if definition else ()
    try:
        names = [name for name in messages if name[:1] != "_" or name in known]
        attrs = read_attrs(messages, names, budget)
    except LimitError:
        raise
    except OpwrightError as error:
        return node._replace(problem=str(error))
    # An empty list may be stored as no value at all.
    attrs |= {k: () for k, v in attrs.items() if v is None and not messages[k].HasField("shape")}
    node = node._replace(attrs=attrs)
    return node._replace(layout=_layout(node, messages, catalog)) if op_set else node


def _described(proto: Message, catalog: OpCatalog) -> Message:
    """The node that a call was written for, if its op is known here, or else the call itself."""
    if ORIGINAL_ATTR in proto.attr:
        original = NodeDef.FromString(proto.attr[ORIGINAL_ATTR].s)
        if catalog.find(Node("", original.op, op_set=private_text(original, OP_SET_ATTR))):
            return original
    return proto


def _with_value(node: Node, tensor: Message, budget: Budget) -> Node:
    try:
        dtype = read_dtype(tensor.dtype)
        if dtype_kind(dtype) == "opaque":
            return node._replace(problem="a constant of its dtype is not supported.")
        return node._replace(attrs={"value": read_tensor(tensor, budget), "dtype": dtype})
    except ModelFileError as error:
        raise attributed(error, f"Const {node.name!r}") from None


def _layout(
    node: Node, messages: Mapping[str, Message], catalog: OpCatalog
) -> list[int | None] | None:
    if LAYOUT_ATTR in messages:
        return [None if each <= ABSENT else each for each in messages[LAYOUT_ATTR].list.i]
    definition = catalog.definition(node)
    if definition is None or ABSENT_ATTR not in messages:
        return None
    absent = _texts(messages[ABSENT_ATTR])
    if not set(absent) <= set(definition.input_names):
        raise ModelFileError(
            f"{node.op} {node.name!r} leaves out the inputs {absent}, which its op does not have."
        )
    return [
        None
        if arg.name in absent
        else (stated_length(node, definition, arg) or 0)
        if definition.is_list(arg)
        else SINGLE
        for arg in definition.inputs
    ]


def _texts(message: Message) -> list[str]:
    return [each.decode(errors="replace") for each in message.list.s]


def decode_function(
    name: str, library: Mapping[str, Message], catalog: OpCatalog, budget: Budget
) -> Subgraph:
    proto = library[name]
    signature = proto.signature
    parameters = [arg.name for arg in signature.input_arg]
    nodes = index_nodes((decode_node(each, catalog, budget) for each in proto.node_def), parameters)
    if missing := [arg.name for arg in signature.output_arg if arg.name not in proto.ret]:
        raise ModelFileError(f"the function {name!r} does not return {missing[0]!r}.")
    results = [parse_port(proto.ret[arg.name]) for arg in signature.output_arg]
    effects = sorted(proto.control_ret.values())
    for each in (*(port.node for port in results), *effects):
        if each not in nodes and each not in parameters:
            raise ModelFileError(f"the function {name!r} has no node {each!r}.")

    starts = {
        Port(node.name, 0, arg): position
        for node in nodes.values()
        for position, arg in reversed(list(enumerate(_output_names(node, library, catalog))))
    }

    def by_position(port: Port) -> Port:
        start = starts.get(Port(port.node, 0, port.arg))
        return port if start is None else Port(port.node, start + port.position)

    if starts:
        nodes = {k: v._replace(inputs=list(map(by_position, v.inputs))) for k, v in nodes.items()}
    types = [
        ArgumentType(read_dtype(arg.type), _declared_shape(proto, position))
        for position, arg in enumerate(signature.input_arg)
        if arg.type
    ]
    dtypes = [read_dtype(arg.type) if arg.type else None for arg in signature.output_arg]
    ports = list(map(Port, parameters)), list(map(by_position, results))
    return Subgraph(name, nodes, *ports, effects, tuple(types), dtypes)


def _output_names(node: Node, library: Mapping[str, Message], catalog: OpCatalog) -> Sequence[str]:
    """The name for each output tensor of a node whose operation will have other names."""
    if node.op_set is None:
        if node.op in library:
            return [arg.name for arg in library[node.op].signature.output_arg]
        return _CONTROL_FLOW_OUTPUTS.get(node.op.removeprefix("Ref"), ())
    op_type = catalog.find(node)
    if op_type is None:
        return ()
    if ORIGINAL_ATTR in node.source.attr:
        return ["output"]
    if OUTPUTS_ATTR in node.source.attr:
        return _texts(node.source.attr[OUTPUTS_ATTR])
    definition = op_type.definition
    if node.version == definition.version or len(definition.outputs) < 2:
        return ()
    return [name for name, _ in stated_dtypes(node, definition, definition.outputs)]


def _declared_shape(function: Message, position: int) -> Shape:
    attrs = function.arg_attr[position].attr if position in function.arg_attr else {}
    shapes = attrs["_output_shapes"].list.shape if "_output_shapes" in attrs else ()
    return read_shape(shapes[0]) if shapes else None

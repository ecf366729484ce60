"""Writes operations as `NodeDef`s, and the functions that they call as `FunctionDef`s."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from opwright import ArgumentError, Function, Graph, Operand, Operation, OpwrightError
from opwright.errors import attributed
from opwright.extend import CORE, function_operations
from opwright.spec import AttrDef, ListType

from opwright_tf.attrs import ABSENT_ATTR, OP_SET_ATTR, write_attr
from opwright_tf.catalog import BUNDLED
from opwright_tf.nodes import Namer
from opwright_tf.opaque import OPAQUE, UNNAMED, opaque_proto
from opwright_tf.protos import FunctionDef, Message
from opwright_tf.tensors import dtype_number, write_shape, write_tensor

_DTYPES = AttrDef("dtypes", ListType("type"))


class Encoder:
    """Encodes the operations of one graph, and each function once.

    Args:
        taken: The names of functions that the file has already.
        expand: Whether to write a composite op as a call of the ops that it stands for.
    """

    def __init__(self, graph: Graph, taken: Iterable[str], expand: bool) -> None:
        self._graph = graph
        self._namer = Namer(taken)
        self._expand = expand
        self._names: dict[Function, str] = {}
        self.functions: list[Message] = []
        """The functions that have been encoded, for the caller to take."""
        self.has_opaque = False

    def write_node(self, node: Message, op: Operation) -> None:
        """Fill in the node for an operation of the graph itself."""
        if op.name.startswith("_"):
            raise ArgumentError(f"{op.type} {op.name!r}: TensorFlow refuses names that start so.")
        self._write(node, op, "")
        node.input.extend(x.name.removesuffix(":0") for x in op.inputs)
        node.input.extend(f"^{control.name}" for control in op.control_inputs)

    def _write(self, node: Message, op: Operation, prefix: str) -> None:
        try:
            if op.op_type.op_set is OPAQUE:
                node.CopyFrom(opaque_proto(op))
                del node.input[:]
                self.has_opaque = True
            elif self.expands(op):
                self._write_call(node, op)
            else:
                self._write_plain(node, op)
        except OpwrightError as error:
            raise attributed(error, f"{op.type} {op.name!r}") from None
        node.name, node.device = op.name, op.device
        if node.op == "VarHandleOp" and not node.attr["shared_name"].s:
            # To TensorFlow, all variables without a name are one.
            node.attr["shared_name"].s = (prefix + op.name).encode()

    def expands(self, op: Operation) -> bool:
        return self._expand and op.call.expansion is not None

    def _write_call(self, node: Message, op: Operation) -> None:
        assert op.call.expansion is not None
        node.op = "StatefulPartitionedCall"
        node.attr["f"].func.name = self._name_of(op.call.expansion)
        write_attr(node.attr["Tin"], _DTYPES, [x.dtype for x in op.inputs])
        write_attr(node.attr["Tout"], _DTYPES, [y.dtype for y in op.outputs])

    def _write_plain(self, node: Message, op: Operation) -> None:
        node.op, definition = op.type, op.op_type.definition
        for attr in definition.attrs:
            value = op.attrs[attr.name]
            if value is None and attr.type != "shape":
                continue
            if attr.kind == "func":
                value = list(map(self._name_of, value)) if attr.is_list else self._name_of(value)
            if attr.type == "tensor" and op.op_type.op_set is CORE:
                write_tensor(node.attr[attr.name].tensor, value, op.outputs[0].dtype)
            else:
                write_attr(node.attr[attr.name], attr, value)
        if (package := op.op_type.op_set.package) not in (BUNDLED, CORE.package):
            node.attr[OP_SET_ATTR].s = package.encode()
        for arg, length in zip(definition.inputs, op.call.layout, strict=True):
            if length is None:
                node.attr[ABSENT_ATTR].list.s.append(arg.name.encode())

    def _name_of(self, function: Function | str) -> str:
        if isinstance(function, str):
            if function not in self._graph.functions:
                return function
            function = self._graph.functions[function]
        if function not in self._names:
            self._names[function] = self._namer(re.sub(r"\W", "_", function.name, flags=re.ASCII))
            self.functions.append(self._function_def(function, self._names[function]))
        return self._names[function]

    def _function_def(self, function: Function, name: str) -> Message:
        message, ops = FunctionDef(), function_operations(function)
        signature, namer = message.signature, Namer(op.name for op in ops)
        signature.name = name
        signature.is_stateful = any(op.call.has_state for op in ops)
        sources: dict[Operand[Any], str] = {}
        for position, x in enumerate(function.inputs):
            sources[x] = namer(f"input_{position}")
            signature.input_arg.add(name=sources[x], type=dtype_number(x.dtype))
            write_shape(message.arg_attr[position].attr["_output_shapes"].list.shape.add(), x.shape)

        # Here, effects happen in the order of their creation. TensorFlow follows only the edges.
        effects = sorted(set(function.effects), key=lambda op: op.position)
        previous = {later: [earlier] for earlier, later in pairwise(effects)}
        present = set(ops)
        for op in ops:
            node = message.node_def.add()
            self._write(node, op, f"{name}/")
            controls = dict.fromkeys([*op.control_inputs, *previous.get(op, ())])
            node.input.extend(sources[x] for x in op.inputs)
            node.input.extend(f"^{control.name}" for control in controls if control in present)
            for output, source in self._output_names(op):
                sources.setdefault(output, source)

        for position, y in enumerate(function.outputs):
            result = namer(f"output_{position}")
            signature.output_arg.add(name=result, type=dtype_number(y.dtype))
            message.ret[result] = sources[y]
        for op in effects:
            signature.control_output.append(op.name)
            message.control_ret[op.name] = op.name
        return message

    def _output_names(self, op: Operation) -> Iterable[tuple[Operand[Any], str]]:
        groups = {"output": op.outputs} if self.expands(op) else op.outputs_by_name
        if op.op_type.op_set is OPAQUE and UNNAMED in groups:
            raise ArgumentError(
                f"{op.type} {op.name!r} cannot be saved in a function, as its op is not known. "
                "Name an op set that has it in op_sets when loading."
            )
        for arg, outputs in groups.items():
            yield from ((y, f"{op.name}:{arg}:{position}") for position, y in enumerate(outputs))

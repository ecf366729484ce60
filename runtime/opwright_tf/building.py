"""Builds the nodes of a graph or a function as operations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from opwright import (
    Function,
    Graph,
    Operand,
    Operation,
    OpType,
    OpwrightError,
    RegistrationError,
    Scope,
    create_operation,
)
from opwright.extend import declare_held, shared_constant

from opwright_tf.arguments import grouped_inputs, node_attrs, require_stated_dtypes
from opwright_tf.catalog import wanted_package
from opwright_tf.custom_gradients import ATTACHED
from opwright_tf.errors import ModelFileError
from opwright_tf.nodes import Body, Node, Port, in_order
from opwright_tf.opaque import OutputGuesser, create_opaque

if TYPE_CHECKING:
    from opwright_tf.functions import Loader, Types

__opwright_plumbing__ = True

_LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS = 21


class Builder:
    """Builds one body, whose control flow has been raised, in one graph."""

    def __init__(self, loader: Loader, body: Body, graph: Graph) -> None:
        self._loader = loader
        self._body = body
        self._graph = graph
        self._guesser = OutputGuesser(body, loader.catalog)
        self._arguments: dict[Port, Operand[Any]] = {}
        self._ops: dict[str, Operation] = {}
        self._outputs: dict[str, Sequence[Operand[Any]]] = {}
        self.has_refusals = False
        """Whether a known op has refused its node, which is then opaque."""

    def build_function(self, types: Types) -> Function:
        body = self._body
        for port, (dtype, shape, held) in zip(body.parameters, types, strict=True):
            self._arguments[port] = self._graph.scope.placeholder(dtype, shape, name=port.node)
            if held:
                declare_held(self._arguments[port], held)
        # Before functions listed their effects, all that had state was run.
        effects = body.effects or (body.signature and filter(self._only_acts, body.nodes)) or ()
        effects = [name for name in effects if name in body.nodes]
        self.build([*effects, *(port.node for port in body.results)])
        inputs = [self._arguments[port] for port in body.parameters]
        outputs = [self._operand(port) for port in body.results]
        return Function(body.name, self._graph, inputs, outputs, [self._ops[n] for n in effects])

    def _only_acts(self, name: str) -> bool:
        definition = self._loader.catalog.definition(self._body.nodes[name])
        return definition is not None and definition.stateful and not definition.outputs

    def build(self, roots: Sequence[str] | None = None) -> None:
        """Build what `roots` need, or else every node."""
        for node in in_order(self._body.nodes, roots):
            # What a function's nodes wait for outside has run before it is called.
            controls = [self._ops[name] for name in node.controls if name in self._ops]
            scope = Scope(self._graph, "", None, node.proto.device, tuple(dict.fromkeys(controls)))
            op = self._ops[node.name] = self._create(scope, node)
            self._outputs[node.name] = op.outputs
            self._loader.allowance.spend_outputs(len(self._outputs[node.name]))

    def _operand(self, port: Port) -> Operand[Any]:
        if port in self._arguments:
            return self._arguments[port]
        outputs = self._outputs.get(port.node, ())
        if port.arg and outputs:
            outputs = self._named_outputs(port.node, port.arg)
        if port.position >= len(outputs):
            name = ":".join(filter(None, [port.node, port.arg, str(port.position)]))
            raise ModelFileError(f"the output {name!r} is read, but there is no such output.")
        return outputs[port.position]

    def _named_outputs(self, name: str, arg_name: str) -> Sequence[Operand[Any]]:
        outputs, called = self._outputs[name], self._loader.library.get(self._body.nodes[name].op)
        if called is not None:
            pairs = zip(called.signature.output_arg, outputs, strict=False)
            return [output for arg, output in pairs if arg.name == arg_name]
        groups = self._ops[name].outputs_by_name
        return outputs if len(groups) == 1 else groups.get(arg_name, ())

    def _create(self, scope: Scope, node: Node) -> Operation:
        if node.op == "Const" and "value" in node.attrs:
            return shared_constant(scope, node.attrs["value"], node.attrs["dtype"], node.name).op
        inputs = [self._operand(port) for port in node.inputs]
        if custom := node.attrs.get(ATTACHED):
            inputs = list(custom.attached(scope, inputs, self._loader.as_declared))
            node = node._replace(attrs={})
        plain = self._in_plain_form(node)
        op_type = None if node.problem else self._loader.catalog.find(plain)
        if op_type is None:
            reason = node.problem or _why_unknown(node)
        else:
            try:
                return self._create_known(scope, op_type, plain, inputs)
            except (ModelFileError, RegistrationError):
                raise
            except OpwrightError as error:
                self.has_refusals = True
                reason = str(error).removeprefix(f"{op_type.name} {node.name!r}: ")
        return create_opaque(scope, node, inputs, self._guesser.outputs(node), reason)

    def _in_plain_form(self, node: Node) -> Node:
        """The node as today's TensorFlow would write it."""
        if node.op in self._loader.library:
            return Node(node.name, "StatefulPartitionedCall", attrs={"f": node.op})
        if node.op == "PlaceholderV2":
            return node._replace(op="Placeholder")
        if (
            node.op == "Placeholder"
            and self._loader.producer <= _LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS
            and "shape" in node.proto.attr
            and not node.proto.attr["shape"].shape.dim
        ):
            return node._replace(attrs={"shape": None})
        return node

    def _create_known(
        self, scope: Scope, op_type: OpType, node: Node, inputs: Sequence[Operand[Any]]
    ) -> Operation:
        definition = op_type.definition
        grouped = grouped_inputs(node, definition, inputs)
        attrs = node_attrs(node, definition, self._loader.allowance)
        require_stated_dtypes(definition, grouped, attrs)
        if any(attr.kind == "func" for attr in definition.attrs):
            attrs |= self._loader.function_attrs(definition, attrs, inputs)
        return create_operation(scope, op_type, grouped, attrs, node.name)


def _why_unknown(node: Node) -> str:
    if package := wanted_package(node):
        return f"its op belongs to {package!r}. Name that package in op_sets when loading."
    return "this op is not supported."

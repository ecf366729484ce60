"""Builds a file's nodes as a graph, and its functions as they are called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from opwright.builder.dispatch import create_operation
from opwright.builder.scope import Operators, Scope, shared_constant
from opwright.dtypes import as_dtype
from opwright.errors import ArgumentError, OpwrightError, RegistrationError, did_you_mean
from opwright.formats.catalog import OpCatalog
from opwright.formats.errors import LimitError, ModelFileError
from opwright.formats.limits import MAX_NESTING, Budget
from opwright.formats.loaded import LoadedGraph
from opwright.formats.nodes import (
    ArgumentType,
    FunctionName,
    Node,
    Port,
    Subgraph,
    topological_order,
)
from opwright.formats.opaque import OpaqueOps, OutputGuesser
from opwright.formats.stated import grouped_inputs
from opwright.formats.upgrading import create_upgraded, upgrade_for
from opwright.inference.static import declare_held, held_type
from opwright.ir.call import OpType
from opwright.ir.nodes import Function, Operand, Operation
from opwright.registry.core_ops import CONST
from opwright.shapes import common
from opwright.spec import StructLiteral, counted

__opwright_plumbing__ = True

Operands: TypeAlias = Sequence[Operand[Any]]
_Types: TypeAlias = tuple[ArgumentType, ...]
_MAX_INSTANCES = 16


class GraphReader:
    """Reads one file. A format overrides `subgraph`, `prepare`, `adapt` and `function_attrs`.

    A function is built only if it is called, and once for each set of argument shapes, so that
    static shapes reach through calls.

    Args:
        functions: The file's functions, by name.
        operators: The op set behind Python's operators on the graph's operands.
    """

    def __init__(
        self,
        catalog: OpCatalog,
        functions: Mapping[str, Subgraph] | None = None,
        *,
        budget: Budget | None = None,
        operators: Operators = None,
    ) -> None:
        self.catalog = catalog
        self.budget = budget or Budget()
        self._functions = dict(functions or {})
        self._operators = operators
        self._opaque = OpaqueOps()
        self._prepared: dict[Subgraph, Subgraph] = {}
        self._instances: dict[Subgraph, dict[_Types, Function]] = {}
        self._callers: list[Subgraph] = []

    def read(self, nodes: Mapping[str, Node], source: Any = None) -> LoadedGraph:
        """The graph of `nodes`. One whose op is unknown, or refuses it, is an opaque operation."""
        graph = LoadedGraph(nodes, source, operators=self._operators)
        _Builder(self, self.prepare(Subgraph("", nodes)), graph).build()
        graph.made_up.update(op.name for op in graph.operations() if op.name not in nodes)
        return graph

    def subgraph(self, name: str) -> Subgraph | None:
        """The file's function of this name. A format may put off parsing it until now."""
        return self._functions.get(name)

    def prepare(self, subgraph: Subgraph) -> Subgraph:
        """Rearrange nodes before they are built. The graph itself has an empty name."""
        return subgraph

    def adapt(self, scope: Scope, node: Node, inputs: Operands) -> tuple[Node, Operands]:
        """The node to build in place of this one, and its inputs, which may be new operations."""
        return node, inputs

    def function_attrs(self, op_type: OpType, node: Node, inputs: Operands) -> dict[str, Any]:
        """Attrs that the format builds itself, such as functions that see their caller's shapes."""
        return {}

    def function(self, function: Subgraph | str, arguments: Operands | None = None) -> Function:
        """A function of the file, built for `arguments` or else for the types that it declares."""
        subgraph = self._named(function)
        declared = tuple(subgraph.parameter_types or ())
        return self._instance(subgraph, declared if arguments is None else _types_of(arguments))

    def loop_body(self, function: Subgraph | str, arguments: Operands) -> Function:
        """A function that gets its own results, built for the shapes that hold on every call."""
        subgraph, types = self._named(function), _types_of(arguments)
        while True:
            body = self._instance(subgraph, types)
            if len(body.outputs) != len(types):
                return body  # for the op to refuse
            relaxed = tuple(map(_covering, types, _types_of(body.outputs)))
            if relaxed == types:
                return body
            types = relaxed

    def _named(self, function: Any) -> Subgraph:
        if isinstance(function, Subgraph):
            return function
        if not isinstance(function, str):
            raise ArgumentError(f"{function!r:.80} is not a function.")
        if function not in self._functions:
            subgraph = self.subgraph(function)
            if subgraph is None:
                raise ArgumentError(f"the file has no function {function!r}.")
            self._functions[function] = subgraph
        return self._functions[function]

    def _instance(self, subgraph: Subgraph, types: _Types) -> Function:
        name = subgraph.name
        if len(types) != len(subgraph.parameters):
            takes = counted(len(subgraph.parameters), "argument")
            raise ArgumentError(f"the function {name} takes {takes}, not {len(types)}.")
        instances = self._instances.setdefault(subgraph, {})
        if types in instances:
            return instances[types]
        if subgraph in self._callers:
            raise ArgumentError(f"the function {name} calls itself, which is not supported.")
        if len(self._callers) >= MAX_NESTING:
            raise LimitError(f"functions and control flow nest more than {MAX_NESTING} deep.")
        if len(instances) >= 4 * _MAX_INSTANCES:
            raise LimitError(f"the function {name} is called with too many different dtypes.")
        shapeless = tuple(ArgumentType(each.dtype) for each in types)
        if types != shapeless and len(instances) >= _MAX_INSTANCES:
            return self._instance(subgraph, shapeless)

        if subgraph not in self._prepared:
            self._prepared[subgraph] = self.prepare(subgraph)
        graph = LoadedGraph(subgraph.nodes, operators=self._operators)
        builder = _Builder(self, self._prepared[subgraph], graph)
        self._callers.append(subgraph)
        try:
            instances[types] = builder.build_function(types)
        finally:
            self._callers.pop()
        if builder.has_refusals and types not in (shapeless, subgraph.parameter_types):
            # A branch may be wrong for these shapes, and never be taken with them.
            instances[types] = self._instance(subgraph, shapeless)
        return instances[types]

    def _attr_value(self, value: Any, inputs: Operands) -> Any:
        """A node's attr as an op takes it."""
        if isinstance(value, (Subgraph, FunctionName)):
            subgraph = self._named(value)
            passed = inputs[max(len(inputs) - len(subgraph.parameters), 0) :]
            return self.function(subgraph, passed if subgraph.parameter_types is None else None)
        if isinstance(value, dict):
            return StructLiteral(**{k: self._attr_value(v, inputs) for k, v in value.items()})
        if isinstance(value, (list, tuple)):
            return tuple([self._attr_value(item, inputs) for item in value])
        return value


def _types_of(operands: Operands) -> _Types:
    return tuple(ArgumentType(x.dtype, x.shape, held_type(x)) for x in operands)


def _covering(first: ArgumentType, second: ArgumentType) -> ArgumentType:
    held = first.held if first.held == second.held else None
    return ArgumentType(first.dtype, common(first.shape, second.shape), held)


class _Builder:
    """Builds one prepared subgraph in one graph."""

    def __init__(self, reader: GraphReader, subgraph: Subgraph, graph: LoadedGraph) -> None:
        self._reader = reader
        self._subgraph = subgraph
        self._graph = graph
        self._guesser = OutputGuesser(subgraph, reader.catalog)
        self._arguments: dict[Port, Operand[Any]] = {}
        self._ops: dict[str, Operation] = {}
        self._outputs: dict[str, Operands] = {}
        self.has_refusals = False
        """Whether a known op has refused its node, which is then opaque."""
        # What is made on the way must not take the name of a node that is still to come.
        graph.names.reserve([*graph.nodes, *subgraph.nodes])

    def build_function(self, types: _Types) -> Function:
        subgraph = self._subgraph
        for port, (dtype, shape, held) in zip(subgraph.parameters, types, strict=True):
            self._arguments[port] = self._graph.scope.placeholder(dtype, shape, name=port.node)
            if held:
                declare_held(self._arguments[port], held)
        effects = [name for name in subgraph.effects if name in subgraph.nodes]
        self.build([*effects, *(port.node for port in subgraph.results)])
        inputs = [self._arguments[port] for port in subgraph.parameters]
        outputs = [self._operand(port) for port in subgraph.results]
        acting = [self._ops[name] for name in effects]
        return Function(subgraph.name, self._graph, inputs, outputs, acting)

    def build(self, roots: Sequence[str] | None = None) -> None:
        """Build what `roots` need, or else every node."""
        for node in topological_order(self._subgraph.nodes, roots):
            # What a function's nodes wait for outside has run before it is called.
            controls = [self._ops[name] for name in node.controls if name in self._ops]
            scope = Scope(self._graph, "", None, node.device, tuple(dict.fromkeys(controls)))
            op = self._ops[node.name] = self._create(scope, node)
            self._outputs[node.name] = op.outputs
            self._reader.budget.spend_outputs(len(self._outputs[node.name]))

    def _operand(self, port: Port) -> Operand[Any]:
        if port in self._arguments:
            return self._arguments[port]
        outputs = self._outputs.get(port.node, ())
        if port.arg and outputs:
            groups = self._ops[port.node].outputs_by_name
            outputs = outputs if len(groups) == 1 else groups.get(port.arg, ())
        if not 0 <= port.position < len(outputs):
            name = ":".join(filter(None, [port.node, port.arg, str(port.position)]))
            raise ModelFileError(f"the output {name!r} is read, but there is no such output.")
        return outputs[port.position]

    def _create(self, scope: Scope, node: Node) -> Operation:
        reader = self._reader
        inputs: Operands = [self._operand(port) for port in node.inputs]
        try:
            adapted, arguments = reader.adapt(scope, node, inputs)
            self._graph.names.release(node.name)
            op_type = None if adapted.problem else reader.catalog.find(adapted)
            if op_type is not None:
                return self._create_known(scope, op_type, adapted, arguments)
            reason = adapted.problem or reader.catalog.why_unknown(adapted)
        except (ModelFileError, RegistrationError):
            raise
        except OpwrightError as error:
            self.has_refusals = True
            self._graph.names.release(node.name)
            reason = str(error).removeprefix(f"{node.op} {node.name!r}: ")
        return reader._opaque.create(scope, node, inputs, self._guesser.outputs(node), reason)

    def _create_known(
        self, scope: Scope, op_type: OpType, node: Node, inputs: Operands
    ) -> Operation:
        if op_type is CONST and isinstance(array := node.attrs.get("value"), np.ndarray):
            dtype = as_dtype(node.attrs.get("dtype", array.dtype))
            return shared_constant(scope, array, dtype, node.name).op
        if upgrade := upgrade_for(node, op_type):
            self._graph.rewritten.add(node.name)
            attrs = self._attrs(node, inputs, {})
            return create_upgraded(scope, node, op_type, upgrade, inputs, attrs)
        known = op_type.definition.attr_by_name
        for name in node.attrs.keys() - known.keys():
            raise ArgumentError(f'there is no attr "{name}".{did_you_mean(name, known)}')
        grouped = grouped_inputs(node, op_type.definition, inputs)
        attrs = self._attrs(node, inputs, self._reader.function_attrs(op_type, node, inputs))
        return create_operation(scope, op_type, grouped, attrs, node.name)

    def _attrs(self, node: Node, inputs: Operands, built: dict[str, Any]) -> dict[str, Any]:
        convert = self._reader._attr_value
        return built | {k: convert(v, inputs) for k, v in node.attrs.items() if k not in built}

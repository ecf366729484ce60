"""Loads a GraphDef file as a graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from opwright import Operand, OpType, Scope
from opwright.extend import Operators
from opwright.formats import (
    MAX_CONSTANT_BYTES,
    Budget,
    FunctionName,
    GraphReader,
    LoadedGraph,
    ModelFileError,
    Node,
    OpCatalog,
    OpSets,
    Subgraph,
)

from opwright_tf.catalog import BUNDLED, CALLS, TensorFlowCatalog
from opwright_tf.control_flow import recover_control_flow
from opwright_tf.custom_gradients import (
    CustomGradient,
    attach_gradient,
    mapped_gradients,
    with_custom_gradients,
)
from opwright_tf.decoding import decode_function
from opwright_tf.errors import about_proto_file
from opwright_tf.files import read_graph_file
from opwright_tf.protos import Message
from opwright_tf.snapshots import with_fresh_reads

__opwright_plumbing__ = True

_LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS = 21
# For the ops that pass their inputs on to their functions: how many they keep for themselves.
_OWN_INPUTS = dict.fromkeys(CALLS, 0) | dict.fromkeys(
    ["If", "StatelessIf", "Case", "StatelessCase"], 1
)


def load_graph(
    path: str | PathLike[str],
    *,
    op_sets: OpSets = (),
    operators: Operators = None,
    max_constant_bytes: int = MAX_CONSTANT_BYTES,
) -> LoadedGraph:
    """Read a binary or text GraphDef.

    A node whose op is unknown, or refuses it, is kept. Only a run that needs it fails.

    Args:
        op_sets: Generated packages, or their names, for ops that are not bundled.
        operators: The package whose ops back Python's operators, as for `Graph`.
        max_constant_bytes: How much memory, in all, constants may take by repeating a value.
    """
    path, catalog, budget = Path(path), TensorFlowCatalog(op_sets), Budget(max_constant_bytes)
    with about_proto_file(path):
        if path.is_dir():
            raise ModelFileError("this is not a GraphDef. For a SavedModel, use load_saved_model.")
        nodes, rest = read_graph_file(path, catalog, budget)
        return GraphDefReader(rest, catalog, budget, operators).read(nodes, rest)


class GraphDefReader(GraphReader):
    """Reads the nodes of `graph_def`, which has only the rest of the file.

    Args:
        rewrite: Changes the nodes of the graph and of each function first.
        gradients: What a SavedModel has for each `tf.custom_gradient`.
    """

    def __init__(
        self,
        graph_def: Message,
        catalog: OpCatalog,
        budget: Budget,
        operators: Operators,
        rewrite: Callable[[Subgraph], Subgraph] = lambda subgraph: subgraph,
        gradients: Mapping[str, CustomGradient] = {},
    ) -> None:
        super().__init__(catalog, budget=budget, operators=operators)
        self._producer: int = graph_def.versions.producer
        self._library = {each.signature.name: each for each in graph_def.library.function}
        self._rewrite = rewrite
        self._gradients = gradients
        self._mapped = mapped_gradients(graph_def.library)

    def subgraph(self, name: str) -> Subgraph | None:
        if name not in self._library:
            return None
        return decode_function(name, self._library, self.catalog, self.budget)

    def prepare(self, subgraph: Subgraph) -> Subgraph:
        is_function = subgraph.parameter_types is not None
        if is_function or not subgraph.name:  # not a loop or a branch that was cut out of those
            subgraph = self._rewrite(subgraph)
            subgraph = subgraph if is_function else with_fresh_reads(subgraph, self.catalog)
            subgraph = with_custom_gradients(subgraph, self._gradients)
        subgraph = recover_control_flow(subgraph, self.catalog)
        if is_function and not subgraph.effects:
            # Before functions listed their effects, all that had state was run.
            acting = [name for name, node in subgraph.nodes.items() if self._only_acts(node)]
            return replace(subgraph, effects=acting)
        return subgraph

    def _only_acts(self, node: Node) -> bool:
        definition = self.catalog.definition(node)
        return definition is not None and definition.stateful and not definition.outputs

    def adapt(
        self, scope: Scope, node: Node, inputs: Sequence[Operand[Any]]
    ) -> tuple[Node, Sequence[Operand[Any]]]:
        if node.op_set is not None:
            return node, inputs
        if node.op in self._library:
            node = Node(node.name, "StatefulPartitionedCall", attrs={"f": FunctionName(node.op)})
        elif node.op == "PlaceholderV2":
            node = node._replace(op="Placeholder")
        elif (
            node.op == "Placeholder"
            and self._producer <= _LAST_PRODUCER_WITHOUT_SCALAR_PLACEHOLDERS
            and node.attrs.get("shape") == ()
        ):
            node = node._replace(attrs={**node.attrs, "shape": None})
        outputs = attach_gradient(scope, node, inputs, self, self._mapped)
        return (node, inputs) if outputs is None else (Node(node.name, "IdentityN"), outputs)

    def function_attrs(
        self, op_type: OpType, node: Node, inputs: Sequence[Operand[Any]]
    ) -> dict[str, Any]:
        attrs = node.attrs
        if op_type.op_set.package != BUNDLED:
            return {}
        if node.op in ("While", "StatelessWhile") and "cond" in attrs and "body" in attrs:
            body = self.loop_body(attrs["body"], inputs)
            return {"body": body, "cond": self.function(attrs["cond"], body.inputs)}
        if node.op not in _OWN_INPUTS:
            return {}
        built: dict[str, Any] = {}
        for attr in op_type.definition.attrs:
            if attr.kind == "func" and (value := attrs.get(attr.name)):
                names = value if isinstance(value, tuple) else [value]
                functions = [self.function(each, inputs[_OWN_INPUTS[node.op] :]) for each in names]
                built[attr.name] = functions if isinstance(value, tuple) else functions[0]
                if "Tout" not in attrs:
                    built["Tout"] = [y.dtype for y in functions[0].outputs]
        return built

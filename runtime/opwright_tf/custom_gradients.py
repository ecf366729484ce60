"""The gradients that a file gives to a node in place of its op's own.

`tf.custom_gradient` marks its results with an `IdentityN`, which passes on the results and then the
arguments. A SavedModel has a function from the gradients of all of those, and from values of the
forward pass, to the gradients of some. A `Defun` has one in the library's gradient map, from its
arguments and its results' gradients. Any other such gradient is Python, and no file holds it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import opwright_flow
from opwright import Function, Operand, Scope
from opwright.dtypes import dtype_kind
from opwright.extend import UniqueNames, zeros_like
from opwright.formats import GraphReader, Node, Port, Subgraph
from opwright_ops import control

from opwright_tf.attrs import GRADIENT_ATTR, private_text
from opwright_tf.catalog import CALLS
from opwright_tf.decoding import parse_port
from opwright_tf.protos import Message

__opwright_plumbing__ = True

_Operands: TypeAlias = Sequence[Operand[Any]]
_ATTACHED = "_custom_gradient"
"""The attr of a node that holds its `CustomGradient`."""
_LOST = {
    "message": "it has a tf.custom_gradient or other rule that cannot be loaded from the file."
}


class CustomGradient(NamedTuple):
    function: str
    answered: Sequence[bool]
    """For each input of the `IdentityN`, whether the function gives its gradient."""
    bound: Sequence[tuple[str, Port]]
    """The values of the forward pass that it takes, each with the function that has it."""

    def fits(self, node: Node, subgraph: Subgraph) -> bool:
        return (node.op, len(node.inputs)) == ("IdentityN", len(self.answered)) and all(
            owner == subgraph.name and (port.node in subgraph.nodes or port in subgraph.parameters)
            for owner, port in self.bound
        )


def custom_gradients(meta: Message) -> dict[str, CustomGradient]:
    """By key, those that a SavedModel has a function for."""
    found, objects = {}, meta.object_graph_def
    captured = {number: node.captured_tensor for number, node in enumerate(objects.nodes)}
    for entry in meta.graph_def.library.registered_gradients:
        described = objects.concrete_functions.get(entry.gradient_func)
        if described and all(number in captured for number in described.bound_inputs):
            results = described.output_signature
            items = results.list_value.values or results.tuple_value.values
            answered = [not item.HasField("none_value") for item in items]
            tensors = [captured[number] for number in described.bound_inputs]
            bound = [(each.concrete_function, parse_port(each.name)) for each in tensors]
            found[entry.registered_op_type] = CustomGradient(entry.gradient_func, answered, bound)
    return found


def mapped_gradients(library: Message) -> dict[str, str]:
    """For each function that has one, its gradient function."""
    return {each.function_name: each.gradient_func for each in library.gradient}


def _gradient_key(node: Node) -> str:
    """The key of the node's custom gradient, or an empty string if it has its op's own."""
    key = private_text(node.source, "_gradient_op_type")
    # TensorFlow gives each call a key for the gradient that it derives.
    is_own = key == node.op or (key.startswith("PartitionedCall") and node.op != "IdentityN")
    return private_text(node.source, GRADIENT_ATTR) or ("" if is_own else key)


def with_custom_gradients(subgraph: Subgraph, gradients: Mapping[str, CustomGradient]) -> Subgraph:
    """Give each mark the forward values that its gradient needs, or else make it refuse one."""
    marked = list(filter(_gradient_key, subgraph.nodes.values()))
    if not marked:
        return subgraph
    nodes, names = dict(subgraph.nodes), UniqueNames(subgraph.nodes)
    for node in marked:
        custom = gradients.get(_gradient_key(node))
        if custom and custom.fits(node, subgraph):
            inputs = [*node.inputs, *(port for _, port in custom.bound)]
            nodes[node.name] = node._replace(inputs=inputs, attrs={_ATTACHED: custom})
        else:
            guards = [
                Node(names.claim(f"{node.name}/guard"), "PreventGradient", [port], attrs=_LOST)
                for port in node.inputs
            ]
            nodes.update((guard.name, guard) for guard in guards)
            nodes[node.name] = node._replace(inputs=[Port(guard.name) for guard in guards])
    return subgraph.with_nodes(nodes)


def attach_gradient(
    scope: Scope, node: Node, inputs: _Operands, reader: GraphReader, mapped: Mapping[str, str]
) -> _Operands | None:
    """The node's outputs with the gradient that its file has for it, if there is one."""
    if isinstance(custom := node.attrs.get(_ATTACHED), CustomGradient):
        count = len(custom.answered)

        def of_mark(scope: Scope, seeds: _Operands, values: _Operands) -> list[Any]:
            found = iter(_call(scope, reader.function(custom.function), [*seeds, *values[count:]]))
            flags = [*custom.answered, *[False] * len(custom.bound)]
            return [next(found, None) if flag else None for flag in flags]

        return _with_rule(scope, inputs, lambda _, values: values[:count], of_mark)

    name = node.attrs.get("f") if node.op in CALLS else None
    if not isinstance(name, str) or name not in mapped:
        return None
    forward = reader.function(name, inputs)

    def of_function(scope: Scope, seeds: _Operands, values: _Operands) -> list[Any]:
        arguments = [*values, *seeds]
        found = _call(scope, reader.function(mapped[name], arguments), arguments)
        return [None if dtype_kind(each.dtype) in ("int", "bool") else each for each in found]

    return _with_rule(scope, inputs, lambda scope, xs: _call(scope, forward, xs), of_function)


def _with_rule(
    scope: Scope,
    inputs: _Operands,
    forward: Callable[[Scope, _Operands], _Operands],
    backward: Callable[[Scope, _Operands, _Operands], list[Any]],
) -> _Operands:
    @opwright_flow.function
    def custom_gradient(scope: Scope, *values: Operand[Any]) -> list[Operand[Any]]:
        return list(forward(scope, values))

    @custom_gradient.gradient
    def rule(scope: Scope, grads: Sequence[Any], *values: Operand[Any]) -> list[Any]:
        if any(grad is None for grad in grads):
            pairs = zip(grads, forward(scope, values), strict=True)
            grads = [zeros_like(scope, y) if grad is None else grad for grad, y in pairs]
        return backward(scope, grads, values)

    return custom_gradient(scope, *inputs)


def _call(scope: Scope, function: Function, arguments: _Operands) -> _Operands:
    op = control.StatefulPartitionedCall if function.effects else control.PartitionedCall
    dtypes = [y.dtype for y in function.outputs]
    return op.create(scope, arguments, Tout=dtypes, f=function).op.outputs

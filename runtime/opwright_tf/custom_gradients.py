"""The gradients of `tf.custom_gradient`, which marks its results with an `IdentityN`.

That op passes on the results and then the arguments. A SavedModel has a function from the gradients
of all of those, and from values of the forward pass, to the gradients of some.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from opwright import Function, Operand, Scope

from opwright_tf.nodes import Body, Namer, Node, Port, parse_port
from opwright_tf.protos import Message

__opwright_plumbing__ = True

ATTACHED = "_custom_gradient"
"""The attr of a node that holds its `CustomGradient`."""


class CustomGradient(NamedTuple):
    function: str
    answered: Sequence[bool]
    """For each input of the `IdentityN`, whether the function gives its gradient."""
    bound: Sequence[tuple[str, Port]]
    """The values of the forward pass that it takes, each with the function that has it."""

    def fits(self, node: Node, body: Body) -> bool:
        return len(self.answered) == len(node.inputs) and all(
            owner == body.name and (port.node in body.nodes or port in body.parameters)
            for owner, port in self.bound
        )

    def attached(
        self, scope: Scope, inputs: Sequence[Operand[Any]], build: Callable[[str], Function]
    ) -> Sequence[Operand[Any]]:
        """`inputs` with this gradient, and without the bound values that they end with."""
        from opwright.extend import zeros_like
        from opwright_flow import function
        from opwright_flow.function_ops import add_call

        count = len(self.answered)

        @function
        def custom_gradient(scope: Scope, *values: Operand[Any]) -> list[Operand[Any]]:
            return list(values[:count])

        @custom_gradient.gradient
        def rule(scope: Scope, grads: Sequence[Any], *values: Operand[Any]) -> list[Any]:
            pairs = zip(grads, values[:count], strict=True)
            seeds = [zeros_like(scope, value) if grad is None else grad for grad, value in pairs]
            found = iter(add_call(scope, build(self.function), [*seeds, *values[count:]]).outputs)
            flags = [*self.answered, *[False] * len(self.bound)]
            return [next(found, None) if flag else None for flag in flags]

        return custom_gradient(scope, *inputs)


def marker(node: Node) -> str:
    """The key of the node's custom gradient, or else an empty string."""
    if node.op != "IdentityN" or "_gradient_op_type" not in node.proto.attr:
        return ""
    key: str = node.proto.attr["_gradient_op_type"].s.decode(errors="replace")
    return key


def custom_gradients(meta: Message) -> dict[str, CustomGradient]:
    """By key, those that the model has a function for."""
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


def with_custom_gradients(body: Body, gradients: Mapping[str, CustomGradient]) -> Body:
    """Give each mark the forward values that its gradient needs, or else make it refuse one."""
    nodes, namer = dict(body.nodes), Namer(body.nodes)
    for node in filter(marker, body.nodes.values()):
        custom = gradients.get(marker(node))
        if custom and custom.fits(node, body):
            inputs = [*node.inputs, *(port for _, port in custom.bound)]
            nodes[node.name] = node._replace(inputs=inputs, attrs={ATTACHED: custom})
        else:
            reason = {"message": "it has a tf.custom_gradient that cannot be loaded from the file."}
            guards = [
                Node(namer(f"{node.name}/guard"), "PreventGradient", [port], attrs=reason)
                for port in node.inputs
            ]
            nodes.update((guard.name, guard) for guard in guards)
            nodes[node.name] = node._replace(inputs=[Port(guard.name) for guard in guards])
    return body.with_nodes(nodes)

"""The gradients of `tf.custom_gradient`, which marks its results with an `IdentityN`.

That op passes on the results and then the arguments. A SavedModel has a function from the gradients
of all of those to the gradients of some.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from opwright import Function, Operand, Scope

from opwright_tf.nodes import Node
from opwright_tf.protos import Message

__opwright_plumbing__ = True


class CustomGradient(NamedTuple):
    function: str
    answered: Sequence[bool]
    """For each input of the `IdentityN`, whether the function gives its gradient."""

    def attached(
        self, scope: Scope, inputs: Sequence[Operand[Any]], build: Callable[[str], Function]
    ) -> Sequence[Operand[Any]]:
        """The same values as `inputs`, with this gradient. Its function is built on first use."""
        from opwright.opsets.core_ops import zeros_like
        from opwright_flow import function
        from opwright_flow.building import add_call

        @function
        def custom_gradient(scope: Scope, *values: Operand[Any]) -> list[Operand[Any]]:
            return list(values)

        @custom_gradient.gradient
        def rule(scope: Scope, grads: Sequence[Any], *values: Operand[Any]) -> list[Any]:
            pairs = zip(grads, values, strict=True)
            seeds = [zeros_like(scope, value) if grad is None else grad for grad, value in pairs]
            found = iter(add_call(scope, build(self.function), seeds).outputs)
            return [next(found, None) if flag else None for flag in self.answered]

        return custom_gradient(scope, *inputs)


def marker(node: Node) -> str:
    """The key of the node's custom gradient, or else an empty string."""
    if node.op != "IdentityN" or "_gradient_op_type" not in node.proto.attr:
        return ""
    key: str = node.proto.attr["_gradient_op_type"].s.decode(errors="replace")
    return key


def custom_gradients(meta: Message) -> dict[str, CustomGradient]:
    """By key, those that use nothing from the forward pass.

    Those that do, such as `tf.nn.silu`'s, are mostly cheaper forms of the plain gradient, and a
    call in the way would keep the optimiser from fusing each such activation.
    """
    found, described = {}, meta.object_graph_def.concrete_functions
    for entry in meta.graph_def.library.registered_gradients:
        if (name := entry.gradient_func) in described and not described[name].bound_inputs:
            results = described[name].output_signature
            items = results.list_value.values or results.tuple_value.values
            answered = [not item.HasField("none_value") for item in items]
            found[entry.registered_op_type] = CustomGradient(name, answered)
    return found

"""Keeps from TensorFlow the nodes that it does not know, or must not run.

One unknown op would make it refuse a whole graph, so placeholders take the place of such nodes,
and only a run that needs one fails.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import Any

from opwright import DType, Graph, MissingKernelError, Operation, Output
from opwright.opsets.opset import LOADED
from tensorflow.python.framework import op_def_registry

from opwright_tf.attrs import OP_SET_ATTR
from opwright_tf.catalog import Catalog
from opwright_tf.files import detached_copy
from opwright_tf.loading import LoadedGraph
from opwright_tf.nodes import Body, Namer, parse_port
from opwright_tf.opaque import OutputGuesser
from opwright_tf.protos import Message
from opwright_tf.tensors import dtype_number
from opwright_tf.trust import is_confined


class Screen:
    """Sees every node and function on its way to TensorFlow, and remembers what each needs."""

    def __init__(self, graph: Graph, trusted: bool) -> None:
        self._graph = graph
        self._restricted = isinstance(graph, LoadedGraph) and not trusted
        self._inputs: dict[str, list[str]] = {}
        self._refusals: dict[str, list[str]] = {}
        """For each node that cannot run, a line about it or about each such node that it calls."""
        self._functions: dict[str, Message] = {}

    def screened(self, message: Message) -> Message:
        """`message`, changed in place so that TensorFlow can import it."""
        for function in message.library.function:
            self._functions[function.signature.name] = detached_copy(function)
        names = {node.name for node in message.node}
        namer = Namer([*names, *self._inputs])
        for node in list(message.node):
            self._inputs[node.name] = list(node.input)
            _drop_stale_hints(node, names)
            if refusals := self._refusals_in(node):
                self._refusals[node.name] = refusals
                self._replace(message, node, namer)
        return message

    def _refusals_in(self, node: Message) -> list[str]:
        refusals, pending = [], [node]
        seen: set[str] = set()
        while pending:
            current = pending.pop()
            if reason := self._reason_to_refuse(current):
                refusals.append(f"{current.op} {current.name!r}: {reason}")
            for name in {current.op, *_function_names(current)} - seen:
                seen.add(name)
                pending += self._functions[name].node_def if name in self._functions else ()
        return refusals

    def _reason_to_refuse(self, node: Message) -> str | None:
        op_def = op_def_registry.get(node.op)
        if op_def is None:
            return None if node.op in self._functions else "TensorFlow has no such op."
        if OP_SET_ATTR in node.attr and not _is_tensorflows_own(node, op_def):
            return "TensorFlow's op of that name is not known to be the same op."
        if self._restricted and not is_confined(op_def):
            return (
                "this op may reach files, code or machines outside the model. If you trust the "
                "file, use TensorFlowEngine(trusted=True)."
            )
        return None

    def _replace(self, message: Message, node: Message, namer: Namer) -> None:
        dtypes = list(map(dtype_number, self._output_dtypes(node.name)))
        node.op = "IdentityN" if dtypes else "NoOp"
        node.ClearField("attr")
        node.ClearField("input")
        for dtype in dtypes:
            placeholder = message.node.add(name=namer(f"{node.name}/missing"), op="Placeholder")
            placeholder.attr["dtype"].type = dtype
            node.attr["T"].list.type.append(dtype)
            node.input.append(placeholder.name)

    def _output_dtypes(self, name: str) -> list[DType]:
        if name in self._graph:
            return [y.dtype for y in self._graph.operation(name).outputs]
        # It is inside one of a file's loops or branches.
        assert isinstance(self._graph, LoadedGraph)
        nodes = self._graph.file.nodes
        guessed = OutputGuesser(Body("", nodes), Catalog()).outputs(nodes[name])
        return [dtype for dtypes in guessed.values() for dtype in dtypes]

    def require_runnable(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> None:
        if not self._refusals:
            return
        fed = {parse_port(x.name) for x in feeds}
        pending = [*(y.name for y in fetches), *(f"^{op.name}" for op in targets)]
        needed: set[str] = set()
        while pending:
            text = pending.pop()
            name = parse_port(text.lstrip("^")).node
            if name not in needed and parse_port(text) not in fed:
                needed.add(name)
                pending += self._inputs[name]
        lines = [line for name, found in self._refusals.items() if name in needed for line in found]
        if lines:
            # One line for each op is enough.
            raise MissingKernelError("\n".join({x.partition(" ")[0]: x for x in lines}.values()))


def _is_tensorflows_own(node: Message, op_def: Message) -> bool:
    """Whether a node's op, which is from an outside op set, has the signature of TensorFlow's."""
    op_set = LOADED.get(node.attr[OP_SET_ATTR].s.decode(errors="replace"))
    if op_set is None or node.op not in op_set:
        return False
    ours = op_set.op_type(node.op).definition
    arguments = [arg.name for arg in (*op_def.input_arg, *op_def.output_arg)]
    same_arguments = [arg.name for arg in (*ours.inputs, *ours.outputs)] == arguments
    return same_arguments and ours.attr_by_name.keys() <= {attr.name for attr in op_def.attr}


def _function_names(holder: Message) -> Iterator[str]:
    """The functions in the attrs of a node, or in those that a function is given in turn."""
    for value in holder.attr.values():
        for reference in (value.func, *value.list.func):
            if reference.name:
                yield reference.name
                yield from _function_names(reference)


def _drop_stale_hints(node: Message, names: Container[str]) -> None:
    """Freezing a graph leaves behind wishes to be placed beside nodes that are gone."""
    if "_class" in node.attr:
        wishes = node.attr["_class"].list.s
        wishes[:] = [w for w in wishes if w.decode(errors="replace").removeprefix("loc:@") in names]

"""Decides what TensorFlow is handed: only nodes and functions that it knows and may run.

TensorFlow finds functions in ways that no node shows, such as gradient maps and `api_implements`,
so a function that fails is left out of the library. One unknown op would make it refuse a whole
graph, so placeholders take the place of the nodes that fail, and only a run that needs one does.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import Any

from opwright import DType, Graph, MissingKernelError, Operation, Output
from opwright.extend import UniqueNames, imported_op_set
from opwright.formats import LoadedGraph, OutputGuesser, Subgraph
from tensorflow.python.framework import op_def_registry

from opwright_tf.attrs import NOT_EXPANDED_ATTR, OP_SET_ATTR, private_text
from opwright_tf.catalog import BUNDLED, TensorFlowCatalog
from opwright_tf.decoding import parse_port
from opwright_tf.files import detached_copy
from opwright_tf.protos import Message
from opwright_tf.tensors import dtype_number
from opwright_tf.trust import drop_directives, is_confined

# Why something cannot run: a line for each op that is at fault.
_Refusals = dict[str, str]
_NO_OP = "TensorFlow has no such op."
_GRADIENTS = "SymbolicGradient"
"""This op may run any function that the library names as a gradient."""


class Screen:
    """Sees every node and function on its way to TensorFlow, and remembers what each needs."""

    def __init__(self, graph: Graph, trusted: bool) -> None:
        self._graph = graph
        self._trusted = trusted
        self._restricted = False
        self._guesser: OutputGuesser | None = None
        self._inputs: dict[str, list[str]] = {}
        self._of_node: dict[str, _Refusals] = {}
        self._of_function: dict[str, _Refusals] = {}

    def screened(self, message: Message, has_file_nodes: bool) -> Message:
        """`message`, changed in place so that TensorFlow can import it and run any part of it."""
        self._restricted |= has_file_nodes and not self._trusted
        self._screen_library(message.library)
        present = {node.name for node in message.node}
        names = UniqueNames([*present, *self._inputs])
        for node in list(message.node):
            self._inputs[node.name] = list(node.input)
            _drop_stale_hints(node, present)
            refusals = self._own_refusals(node)
            for name in _callees(node):
                refusals |= self._of_function.get(name, {})
            if refusals:
                self._of_node[node.name] = refusals
                self._replace(message, node, names)
        if self._restricted:
            drop_directives(message)
        return message

    def _screen_library(self, library: Message) -> None:
        functions = {each.signature.name: detached_copy(each) for each in library.function}
        gradients = {each.function_name: each.gradient_func for each in library.gradient}
        self._of_function.update((name, {}) for name in functions)
        self._of_function.setdefault(_GRADIENTS, {})
        callers: dict[str, set[str]] = {name: {_GRADIENTS} for name in gradients.values()}
        for name, function in functions.items():
            for node in function.node_def:
                self._of_function[name] |= self._own_refusals(node)
                for callee in _callees(node):
                    callers.setdefault(callee, set()).add(name)
        pending = [name for name, refusals in self._of_function.items() if refusals]
        while pending:
            callee = pending.pop()
            refusals = self._of_function[callee]
            for caller in callers.get(callee, ()):
                if not refusals.keys() <= self._of_function[caller].keys():
                    self._of_function[caller] |= refusals
                    pending.append(caller)

        passed = {name: each for name, each in functions.items() if not self._of_function[name]}
        library.Clear()
        library.function.extend(passed.values())
        for name, gradient in gradients.items():
            if name in passed and gradient in passed:
                library.gradient.add(function_name=name, gradient_func=gradient)

    def _own_refusals(self, node: Message) -> _Refusals:
        """Those of the node's op, and of each op that an attr names in place of a function."""
        op_def = op_def_registry.get(node.op)
        named = [op_def, *map(op_def_registry.get, _function_names(node))]
        if OP_SET_ATTR in node.attr and not (op_def and _is_tensorflows_own(node, op_def)):
            lacking = (
                "TensorFlow's op of that name is not known to be the same op." if op_def else _NO_OP
            )
            advice = f'Register a @composite for it, or a @lowering to "{BUNDLED}".'
            reason = f"{lacking} {private_text(node, NOT_EXPANDED_ATTR) or advice}"
        elif op_def is None and node.op not in self._of_function:
            reason = _NO_OP
        elif self._restricted and not all(map(is_confined, filter(None, named))):
            reason = (
                "this op may reach files, code or machines outside the model. If you trust the "
                "file, use TensorFlowEngine(trusted=True)."
            )
        else:
            return {}
        return {node.op: f"{node.op} {node.name!r}: {reason}"}

    def _replace(self, message: Message, node: Message, names: UniqueNames) -> None:
        dtypes = list(map(dtype_number, self._output_dtypes(node.name)))
        node.op = "IdentityN" if dtypes else "NoOp"
        node.ClearField("attr")
        node.ClearField("input")
        for dtype in dtypes:
            placeholder = message.node.add(
                name=names.claim(f"{node.name}/missing"), op="Placeholder"
            )
            placeholder.attr["dtype"].type = dtype
            node.attr["T"].list.type.append(dtype)
            node.input.append(placeholder.name)

    def _output_dtypes(self, name: str) -> list[DType]:
        if name in self._graph:
            return [y.dtype for y in self._graph.operation(name).outputs]
        # It is inside one of a file's loops or branches.
        assert isinstance(self._graph, LoadedGraph)
        nodes = self._graph.nodes
        self._guesser = self._guesser or OutputGuesser(Subgraph("", nodes), TensorFlowCatalog())
        guessed = self._guesser.outputs(nodes[name])
        return [dtype for dtypes in guessed.values() for dtype in dtypes]

    def require_runnable(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> None:
        if not self._of_node:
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
        found = (refusals for name, refusals in self._of_node.items() if name in needed)
        if lines := {op: line for refusals in found for op, line in refusals.items()}:
            raise MissingKernelError("\n".join(lines.values()))


def _is_tensorflows_own(node: Message, op_def: Message) -> bool:
    """Whether a node's op, which is from an outside op set, has the signature of TensorFlow's."""
    op_set = imported_op_set(private_text(node, OP_SET_ATTR))
    if op_set is None or node.op not in op_set:
        return False
    ours = op_set.op_type(node.op).definition
    arguments = [arg.name for arg in (*op_def.input_arg, *op_def.output_arg)]
    same_arguments = [arg.name for arg in (*ours.inputs, *ours.outputs)] == arguments
    return same_arguments and ours.attr_by_name.keys() <= {attr.name for attr in op_def.attr}


def _callees(node: Message) -> set[str]:
    return {node.op, *_function_names(node)}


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

"""TensorFlow's runtime as the engine of a `Session`."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from opwright import (
    Array,
    DType,
    DTypeError,
    Graph,
    KernelError,
    NotFoundError,
    Operation,
    Output,
)
from opwright.dtypes import dtype_kind, dtype_name
from opwright.extend import Executor, Runner, operations_for
from opwright.formats import LoadedGraph

from opwright_tf.encoding import GraphDefWriter
from opwright_tf.ordering import ordering_edges
from opwright_tf.protos import Message
from opwright_tf.saving import serialized


class TensorFlowEngine:
    """Runs graphs with TensorFlow, which has a kernel for each of its ops, on any of its devices.

    Args:
        target: A `tf.distribute.Server`'s target, such as `"grpc://localhost:2222"`, to run on its
            cluster. The default is this process.
        config: A `tf.compat.v1.ConfigProto`. By default, an op whose device is missing runs on
            another, and sessions on one cluster do not share variables.
        trusted: Lets a loaded graph use ops that reach files, Python or the network.
    """

    def __init__(self, target: str = "", *, config: Any = None, trusted: bool = False) -> None:
        try:
            import tensorflow
        except ImportError as error:
            raise NotFoundError(
                f"TensorFlowEngine needs TensorFlow ({error}).\n"
                "  Install it from Opwright's checkout: pip install '.[tensorflow]'"
            ) from None
        self._tf = tensorflow
        self.target = target
        self.trusted = trusted
        self.config = config or tensorflow.compat.v1.ConfigProto(
            allow_soft_placement=True, isolate_session_state=True
        )

    def open(self, graph: Graph) -> Executor:
        return _TensorFlowExecutor(self._tf, self, graph)


class _TensorFlowExecutor:
    """Keeps a TensorFlow graph in step with ours, which may grow between runs."""

    def __init__(self, tf: Any, engine: TensorFlowEngine, graph: Graph) -> None:
        from opwright_tf.screening import Screen

        self._tf = tf
        self._graph = tf.Graph()
        self._screen = Screen(graph, engine.trusted)
        self._writer = GraphDefWriter(graph, expand_bundled=True)
        self._ops: dict[str, Any] = {}
        self._copies: dict[Hashable, dict[str, Any]] = {}
        """For each kind of run, what was added to TensorFlow's graph, which can only grow."""
        self._unsent: Message = None
        self._loaded = {*graph.nodes, *graph.made_up} if isinstance(graph, LoadedGraph) else set()
        try:
            self._session = tf.compat.v1.Session(engine.target, self._graph, engine.config)
        except tf.errors.OpError as error:
            raise _failure(error) from None

    def prepare(
        self,
        feeds: Sequence[Output[Any]],
        fetches: Sequence[Output[Any]],
        targets: Sequence[Operation],
    ) -> Runner:
        for operand in (*feeds, *fetches):
            if dtype_kind(operand.dtype) == "opaque":
                raise DTypeError(
                    f"{operand.name!r} is a {dtype_name(operand.dtype)}, which cannot enter or "
                    "leave TensorFlow."
                )
        self._catch_up()
        self._screen.require_runnable(feeds, fetches, targets)
        if not (fetches or targets):
            return lambda arrays: []
        request = (*(x.name for x in feeds), None, *(y.name for y in fetches), *targets)
        needed = operations_for(fetches, feeds, targets)
        if copies := self._copies.get(request) or self._ordered_copies(needed):
            self._copies[request] = copies
        ops = ChainMap(copies, self._ops)
        fed = [ops[x.op.name].outputs[x.index] for x in feeds]
        wanted = [ops[y.op.name].outputs[y.index] for y in fetches]
        wanted += [ops[op.name] for op in targets]
        dtypes = [y.dtype for y in fetches]

        def run(arrays: Sequence[Array]) -> list[Array]:
            try:
                results = self._session.run(wanted, dict(zip(fed, arrays, strict=True)))
            except (self._tf.errors.OpError, ValueError) as error:
                raise _failure(error) from None
            return list(map(_as_array, results, dtypes))

        return run

    def _ordered_copies(self, needed: Sequence[Operation]) -> dict[str, Any]:
        """Copies of the operations that must wait for more in this run, and of all after them.

        An edge cannot be added to the operations themselves, as other runs would follow it. The
        nodes of a file are left in the order that TensorFlow gives them.
        """
        edges = ordering_edges(op for op in needed if op.name in self._ops)
        copies: dict[str, Any] = {}
        ops = ChainMap(copies, self._ops)
        for op in needed:
            awaited = [*op.control_inputs, *edges.get(op, ())]
            sources = (*awaited, *(x.op for x in op.inputs))
            is_affected = edges.get(op) or any(each.name in copies for each in sources)
            if is_affected and op.name not in self._loaded:
                original, graph = self._ops[op.name], self._graph
                inputs = [ops[x.op.name].outputs[x.index] for x in op.inputs]
                controls = [ops[each.name] for each in awaited]
                with (
                    graph.as_default(),
                    graph.device(original.device),
                    graph.control_dependencies(controls),
                ):
                    attrs = dict(original.node_def.attr)
                    copies[op.name] = graph.create_op(
                        original.type, inputs, name=op.name, attrs=attrs
                    )
        return copies

    def _catch_up(self) -> None:
        # What TensorFlow has refused once is offered again, so that each run reports the refusal.
        if self._unsent is None:
            message = self._writer.graph_def()
            self._unsent = self._screen.screened(message, self._writer.has_file_nodes)
        names = [node.name for node in self._unsent.node]
        if names:
            earlier = dict(self._earlier_inputs(self._unsent, set(names)))
            graph_def = self._tf.compat.v1.GraphDef.FromString(serialized(self._unsent))
            try:
                with self._graph.as_default():
                    ops = self._tf.import_graph_def(graph_def, earlier, names, name="")
            except (self._tf.errors.OpError, ValueError) as error:
                raise _failure(error) from None
            self._ops.update(zip(names, ops, strict=True))
        self._unsent = None

    def _earlier_inputs(self, message: Message, new: set[str]) -> Iterator[tuple[str, Any]]:
        for text in {text for node in message.node for text in node.input}:
            name, _, index = text.lstrip("^").partition(":")
            if name in new:
                continue
            if text.startswith("^"):
                yield text, self._stand_in_for(self._ops[name])
            else:
                yield text, self._ops[name].outputs[int(index or 0)]

    def _stand_in_for(self, op: Any) -> Any:
        """A tensor that waits for `op`, as an import can only refer to tensors."""
        with self._graph.as_default(), self._tf.control_dependencies([op]):
            return self._tf.constant(0, name="after")

    def close(self) -> None:
        self._session.close()


def _as_array(value: Any, dtype: DType) -> Array:
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    # TensorFlow holds quantized numbers in records with one field.
    return array.view(dtype) if array.dtype.names else array


def _failure(error: Exception) -> KernelError:
    message = getattr(error, "message", str(error))
    # TensorFlow adds the Python stack of the import, which says nothing about the model.
    message = message.partition("\nOriginal stack trace")[0]
    if message.startswith("Graph execution error"):
        message = message[message.rfind("\nNode: ") + 1 :]
    return KernelError(f"TensorFlow reports: {message.strip()}")

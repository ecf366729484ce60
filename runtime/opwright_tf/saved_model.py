"""Loads a SavedModel: its graph, the values of its variables, and its signatures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self

from opwright import Engine, NumPyEngine, Operation, Session
from opwright.extend import Operators
from opwright.formats import (
    MAX_CONSTANT_BYTES,
    Budget,
    LoadedGraph,
    ModelFileError,
    OpCatalog,
    OpSets,
    open_file,
    path_inside,
    reachable,
)

from opwright_tf import protos
from opwright_tf.assets import asset_paths, provide_contents
from opwright_tf.catalog import CALLS, TensorFlowCatalog
from opwright_tf.checkpoint import Checkpoint
from opwright_tf.custom_gradients import custom_gradients
from opwright_tf.decoding import parse_port
from opwright_tf.errors import about_proto_file
from opwright_tf.files import parse_text, split_graph
from opwright_tf.initializing import InitGuard
from opwright_tf.loading import GraphDefReader
from opwright_tf.lookalikes import folder_hint
from opwright_tf.protos import Message
from opwright_tf.restoring import with_restored_values
from opwright_tf.signatures import ModelSignature, Signatures

__opwright_plumbing__ = True

_INIT_SIGNATURE = "__saved_model_init_op"
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op")
_STATE_OPS = ("VarHandleOp", "Variable", "MutableHashTable", "MutableDenseHashTable")


class SavedModel:
    """A loaded model. `session` holds its variables, and can run anything in `graph`."""

    def __init__(
        self, session: Session, signatures: Iterable[ModelSignature], tags: Iterable[str]
    ) -> None:
        self.session = session
        self.graph = session.graph
        self.signatures: Mapping[str, ModelSignature] = Signatures(
            (signature.key, signature) for signature in signatures
        )
        self.tags = tuple(tags)

    def __repr__(self) -> str:
        return f"<SavedModel with signatures {', '.join(self.signatures) or 'none'}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.session.close()


def load_saved_model(
    folder: str | PathLike[str],
    *,
    tags: Iterable[str] | None = None,
    engine: Engine | None = None,
    op_sets: OpSets = (),
    operators: Operators = None,
    max_constant_bytes: int = MAX_CONSTANT_BYTES,
) -> SavedModel:
    """Read a SavedModel of TensorFlow 1 or 2, restore its variables and run its init op.

    Args:
        tags: Which of the model's graphs to load. The default is the one for serving.
        engine: What runs the model. The default is NumPy.
        op_sets: Generated packages, or their names, for ops that are not bundled.
        operators: The package whose ops back Python's operators, as for `Graph`.
        max_constant_bytes: How much memory, in all, constants may take by repeating a value.
    """
    folder, budget = Path(folder), Budget(max_constant_bytes)
    with about_proto_file(folder):
        meta = _chosen_graph(_read_model(folder), tags)
        catalog = TensorFlowCatalog(op_sets, meta.meta_info_def.stripped_op_list.op)
        graph, restores = _build(folder, meta, catalog, budget, operators)
    guard = InitGuard(engine or NumPyEngine())
    session = Session(graph, engine=guard)
    with about_proto_file(folder):
        paths = asset_paths(folder, meta)
        assets = {name: bytes(path) for name, path in paths.items()}
        provide_contents(paths.values(), session, graph)
        if restores:
            saver = meta.saver_def
            restore = graph.operation(parse_port(saver.restore_op_name).node)
            session.run(restore, {saver.filename_tensor_name: b"", **assets})
        for op in _init_ops(graph, meta):
            guard.initialize(session, op, assets)
        keys = sorted(key for key in meta.signature_def if not key.startswith("__saved_model_"))
        signatures = [
            ModelSignature(key, meta.signature_def[key], session, guard, budget) for key in keys
        ]
    return SavedModel(session, signatures, meta.meta_info_def.tags)


def _read_model(folder: Path) -> Message:
    binary, text = path_inside(folder, "saved_model.pb"), path_inside(folder, "saved_model.pbtxt")
    if not (binary.exists() or text.exists()):
        raise ModelFileError(
            f"this is not a folder that holds a saved_model.pb.{folder_hint(folder)}"
        )
    path = binary if binary.exists() else text
    with about_proto_file(path), open_file(path) as stream:
        if path is binary:
            return protos.SavedModel.FromString(stream.read())
        return parse_text(stream.read(), protos.SavedModel(), allow_unknown_field=True)


def _chosen_graph(model: Message, tags: Iterable[str] | None) -> Message:
    graphs = {frozenset(meta.meta_info_def.tags): meta for meta in model.meta_graphs}
    if not graphs:
        raise ModelFileError("the file is truncated or corrupt: it holds no graph.")
    if tags is None:
        return graphs[min(graphs, key=lambda found: ("serve" not in found, len(found)))]
    wanted = frozenset([tags] if isinstance(tags, str) else tags)
    if wanted not in graphs:
        choices = " and ".join(str(sorted(found)) for found in graphs)
        raise ModelFileError(f"no graph has the tags {sorted(wanted)}; there are {choices}.")
    return graphs[wanted]


def _build(
    folder: Path, meta: Message, catalog: OpCatalog, budget: Budget, operators: Operators
) -> tuple[LoadedGraph, bool]:
    """The graph, and whether it has variables to restore."""
    gradients = custom_gradients(meta)
    nodes, rest = split_graph(meta.graph_def, catalog, budget)
    reader = partial(GraphDefReader, rest, catalog, budget, operators, gradients=gradients)
    restore = parse_port(meta.saver_def.restore_op_name).node
    if not (restore and any(node.op.startswith(_STATE_OPS) for node in nodes.values())):
        return reader().read(nodes, rest), False
    checkpoint = Checkpoint(path_inside(folder, "variables") / "variables")
    restoring = reachable(nodes, [restore])
    rewrite = partial(with_restored_values, checkpoint=checkpoint, restoring=restoring)
    graph = reader(rewrite).read(nodes, rest)
    graph.rewritten.update(
        name for name, node in restoring.items() if node.op in ("RestoreV2", *CALLS)
    )
    return graph, True


def _init_ops(graph: LoadedGraph, meta: Message) -> list[Operation]:
    names = []
    if _INIT_SIGNATURE in meta.signature_def:
        names = [info.name for info in meta.signature_def[_INIT_SIGNATURE].outputs.values()]
    for collection in _INIT_COLLECTIONS:
        if not names and collection in meta.collection_def:
            names = meta.collection_def[collection].node_list.value
    return [graph.operation(parse_port(name).node) for name in names]

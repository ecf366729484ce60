"""Loads a GraphDef file as a graph."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from opwright import Graph, NotFoundError, Operation

from opwright_tf.building import Builder
from opwright_tf.catalog import Catalog, OpSets
from opwright_tf.custom_gradients import with_custom_gradients
from opwright_tf.errors import ModelFileError, about_file
from opwright_tf.files import GraphFile, read_graph_file
from opwright_tf.functions import Loader
from opwright_tf.nodes import Body
from opwright_tf.raising import raise_control_flow
from opwright_tf.snapshots import with_fresh_reads
from opwright_tf.tensors import MAX_CONSTANT_BYTES, Allowance

__opwright_plumbing__ = True


class LoadedGraph(Graph):
    """A graph that remembers the file it came from, so that saving it loses nothing."""

    def __init__(self, file: GraphFile, loader: Loader, body: Body | None = None) -> None:
        """`body` holds the nodes to build, if they are not the file's own."""
        super().__init__()
        self.file = file
        body = with_fresh_reads(body or Body("", file.nodes), loader.catalog)
        raised = raise_control_flow(with_custom_gradients(body, {}), loader.catalog)
        Builder(loader, raised, self).build()
        self.made_up = raised.nodes.keys() - file.nodes.keys()
        """The operations that loading added, such as a `While` for a frame."""
        self.rewritten: set[str] = set()
        """The operations that no longer do what the file's nodes of their names say."""
        self._nested = file.nodes.keys() - raised.nodes.keys()
        self.names.reserve(self._nested)

    def operation(self, name: str) -> Operation:
        if name in self._nested:
            raise NotFoundError(
                f"{self.file.nodes[name].op} {name!r} is inside a loop or a branch, so it has no "
                "operation of its own. Use the Exit or Merge through which its value leaves."
            )
        return super().operation(name)


def load_graph(
    path: str | PathLike[str],
    *,
    op_sets: OpSets = (),
    max_constant_bytes: int = MAX_CONSTANT_BYTES,
) -> LoadedGraph:
    """Read a binary or text GraphDef.

    A node whose op is unknown, or refuses it, is kept. Only a run that needs it fails.

    Args:
        op_sets: Generated packages, or their names, for ops that are not bundled.
        max_constant_bytes: How much memory, in all, constants may take by repeating a value.
    """
    path, catalog, allowance = Path(path), Catalog(op_sets), Allowance(max_constant_bytes)
    with about_file(path):
        if path.is_dir():
            raise ModelFileError("this is not a GraphDef. For a SavedModel, use load_saved_model.")
        file = read_graph_file(path, allowance)
        return LoadedGraph(file, Loader(file.rest, catalog, allowance))

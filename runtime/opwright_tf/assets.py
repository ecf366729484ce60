"""The files in a SavedModel's `assets` folder, such as vocabularies."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from opwright import Session, String
from opwright.formats import LoadedGraph, about_file, open_file, path_inside
from opwright_ops import lookup

from opwright_tf import protos
from opwright_tf.protos import Message

__opwright_plumbing__ = True

_TABLE = "opwright_assets"
"""The table in which `InitializeTableFromTextFileV2` looks for the contents of files."""


def asset_paths(folder: Path, meta: Message) -> dict[str, Path]:
    """For each tensor that names one of the model's other files, the file's path."""
    assets = list(meta.asset_file_def)
    if not assets and "saved_model_assets" in meta.collection_def:
        packed = meta.collection_def["saved_model_assets"].any_list.value
        assets = [protos.AssetFileDef.FromString(each.value) for each in packed]
    return {each.tensor_info.name: path_inside(folder, "assets", each.filename) for each in assets}


def provide_contents(paths: Iterable[Path], session: Session, graph: LoadedGraph) -> None:
    """Put the files' contents in the table that the model's ops read in their place."""
    in_functions = (node for each in graph.source.library.function for node in each.node_def)
    nodes = (*graph.nodes.values(), *in_functions)
    if not any(node.op == "InitializeTableFromTextFileV2" for node in nodes):
        return
    scope = session.graph.scope.with_sub_scope(_TABLE)
    keys, values = (scope.placeholder(String, (None,)) for _ in range(2))
    table = lookup.HashTableV2.create(scope, String, String, shared_name=_TABLE)
    fill = lookup.LookupTableImportV2.create(scope, table, keys, values)
    contents = {bytes(path): _contents(path) for path in paths if not path.is_dir()}
    arrays = (np.array(list(each), object) for each in (contents, contents.values()))
    session.run(fill, dict(zip((keys, values), arrays, strict=True)))


def _contents(path: Path) -> bytes:
    with about_file(path), open_file(path) as stream:
        return stream.read()

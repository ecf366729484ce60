"""What the commands that take a model file share."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
from opwright import Engine, Graph, Output, Session
from opwright_tf import SavedModel, load_graph, load_saved_model

from opwright_cli._common import PATH

model_argument = click.argument("model", type=PATH)
op_set_option = click.option(
    "--op-set",
    "op_sets",
    multiple=True,
    metavar="PACKAGE",
    help="A generated package with further ops. May be repeated.",
)
tag_option = click.option(
    "--tag",
    "tags",
    multiple=True,
    metavar="TAG",
    help="A tag of the SavedModel's graph to load. May be repeated.",
)


class Model(NamedTuple):
    session: Session
    saved: SavedModel | None


def open_model(
    path: Path, op_sets: Sequence[str], tags: Sequence[str], engine: Engine | None = None
) -> Model:
    """A GraphDef file, or a SavedModel given as its folder or as the main file in that."""
    if path.stem == "saved_model" and path.is_file() and (path.parent / "variables").is_dir():
        path = path.parent
    if path.is_dir():
        saved = load_saved_model(path, tags=tags or None, engine=engine, op_sets=op_sets)
        return Model(saved.session, saved)
    return Model(Session(load_graph(path, op_sets=op_sets), engine=engine), None)


def final_outputs(graph: Graph) -> list[Output[Any]]:
    """The first output of each operation that nothing reads or waits for."""
    ops = list(graph.operations())
    used = {source for op in ops for source in (*(x.op for x in op.inputs), *op.control_inputs)}
    return [y for op in ops if op not in used and op.inputs for y in op.outputs[:1]]


def printable(text: str) -> str:
    """Text from a file, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else repr(text)

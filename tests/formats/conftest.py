from types import SimpleNamespace

import pytest
from opwright_tf import load_graph, save_graph

from tests.conftest import ROOT
from tests.markdown import code_blocks


@pytest.fixture(scope="session")
def json_format():
    """The format that the manual defines."""
    names = {}
    exec(code_blocks(ROOT / "docs/formats.md")[0].code, names)  # noqa: S102
    return SimpleNamespace(save=names["save"], load=names["load"])


@pytest.fixture(params=["graph.json", "graph.pb", "graph.pbtxt"])
def file(request, json_format, tmp_path):
    """A file in each format, which `save` writes and `load` reads."""
    path = tmp_path / request.param
    if path.suffix == ".json":
        save, load = json_format.save, json_format.load
    else:
        save, load = save_graph, lambda path, op_sets: load_graph(path, op_sets=op_sets)
    return SimpleNamespace(
        path=path, save=lambda graph: save(graph, path), load=lambda *op_sets: load(path, op_sets)
    )

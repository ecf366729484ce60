"""Other people's models, with the answers that TensorFlow gave."""

import subprocess
import sys

import pytest
from google.protobuf import text_format
from opwright_tf import load_graph, protos, save_graph

pytestmark = pytest.mark.slow

WITHOUT_TENSORFLOW = """
import runpy, sys
sys.modules["tensorflow"] = None
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_all_run_without_tensorflow(shared):
    checker = shared / "conformance" / "check_graphs.py"
    command = [sys.executable, "-c", WITHOUT_TENSORFLOW, checker]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def test_all_graph_defs_are_saved_as_they_were(shared, tmp_path):
    paths = sorted((shared / "conformance" / "graphs").glob("*/graph.pb*"))
    assert paths
    for path in paths:
        save_graph(load_graph(path), tmp_path / "again.pb")
        if path.suffix == ".pbtxt":
            original = text_format.Parse(path.read_text(), protos.GraphDef())
        else:
            original = protos.GraphDef.FromString(path.read_bytes())
        same = protos.GraphDef.FromString((tmp_path / "again.pb").read_bytes()) == original
        assert same, path

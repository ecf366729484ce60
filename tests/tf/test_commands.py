"""`opwright show` and `opwright run`, and drawings."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from opwright import Graph, draw
from opwright_ops.math import Neg

from tests.project import run_cli
from tests.tf.making import const, node, placeholder, write_version_2_model
from tests.tf.test_loading import LAYER

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def rows(result):
    assert result.exit_code == 0, result.output
    return [" ".join(line.split()) for line in result.output.splitlines()]


@pytest.fixture
def feed(tmp_path):
    np.save(tmp_path / "x.npy", np.array([[3, 1]], np.float32))
    return f"x={tmp_path / 'x.npy'}"


def test_show_a_graph(write, tmp_path):
    path = write(*LAYER, node("odd", "<script>&", "x", device="\x1b[2J"))
    shown = rows(run_cli("show", path, "--svg", tmp_path / "graph.svg"))
    assert {"x:0 float32[?, 2]", "y:0 float32[?, 1]", "MatMul 1"} <= set(shown)
    assert shown[shown.index("Unsupported ops") + 1] == "<script>& 1 this op is not supported."
    drawn = texts((tmp_path / "graph.svg").read_text(encoding="utf-8"))
    assert {"Placeholder", "MatMul", "product", "float32[?, 1]", "<script>&"} <= set(drawn)


def test_show_a_saved_model(tmp_path):
    shown = rows(run_cli("show", write_version_2_model(tmp_path)))
    start = shown.index("Signature serving_default")
    assert shown[start + 1 : start + 3] == ["input x float32[?, 2]", "output same float32[?, 2]"]
    assert {"MatMul 1", "Unsupported ops: none"} <= set(shown)


def test_placeholders_that_nothing_reads_are_not_shown_as_inputs(write):
    shown = rows(run_cli("show", write(*LAYER, placeholder("unused_control_flow_input"))))
    assert shown[shown.index("Inputs") + 1 : shown.index("Outputs")] == ["x:0 float32[?, 2]", ""]


def test_a_missing_feed_has_the_name_that_the_signature_gives_it(tmp_path):
    result = run_cli("run", write_version_2_model(tmp_path))
    assert "serving_default needs a value for x" in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.h5", b"\x89HDF\r\n\x1a\n" + bytes(9), "model.export"),
        ("model.keras", b"PK\3\4" + bytes(26) + b"metadata.json", "a Keras model"),
        ("model.tar.gz", b"\x1f\x8b\x08" + bytes(9), "Unpack it"),
        ("model.tflite", b"\x1c\0\0\0TFL3", "TensorFlow Lite"),
        ("model.pb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("model.ckpt.index", bytes(9), "part of a checkpoint"),
        ("renamed.pb", b"\x08\x01\x12\x03\x0a\x05a", "main file of a SavedModel"),
        ("models/1/saved_model.pb", b"", "There is one in '1'"),
        ("training/checkpoint", b"", "It holds a checkpoint"),
    ],
)
def test_something_else_is_not_called_corrupt(tmp_path, name, content, message):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(content)
    result = run_cli("show", tmp_path / name.partition("/")[0])
    assert (result.exit_code, message in result.stderr) == (1, True), result.output


def test_run_a_graph(write, feed):
    path = write(*LAYER)
    assert rows(run_cli("run", path, "--feed", feed)) == ["y:0: float32[1, 1]", "[[1.]]"]
    assert rows(run_cli("run", path, "--fetch", "w"))[0] == "w: float32[2, 1]"


def test_run_saves_results_that_load_without_pickle(write, feed, tmp_path):
    out = tmp_path / "out.npz"
    rows(run_cli("run", write_version_2_model(tmp_path), "--feed", feed, "--out", out))
    with np.load(out) as results:
        assert results["y"].tolist() == [[6, 10]]
    rows(run_cli("run", write(const("file", ["a"])), "--fetch", "file", "--out", out))
    with np.load(out) as results:
        assert results["file"].tolist() == [b"a"]
    padded = const("c", np.array(["a\0"], object))
    assert "zero byte" in run_cli("run", write(padded), "--fetch", "c", "--out", out).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 1, "Placeholder 'x'"),
        (["--fetch", "produce"], 1, 'Did you mean "product"?'),
        (["--signature", "any"], 1, "a GraphDef has none"),
        (["--feed", "x"], 2, "NAME=FILE.npy"),
        (["--feed", "x=absent.npy"], 1, "No such file"),
        (["--feed", "x=pickled.npy"], 1, "not a .npy file"),
    ],
)
def test_mistakes_get_a_message(write, tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    np.save("pickled.npy", np.array([{}]))
    result = run_cli("run", write(*LAYER), *arguments)
    assert (result.exit_code, message in result.stderr) == (status, True), result.output


def test_a_big_graph_folds_its_scopes_in_a_notebook():
    graph = Graph()
    x = graph.scope.placeholder(np.float32, (2,))
    for _ in range(20):
        block = graph.scope.with_sub_scope("block")
        for _ in range(10):
            x = Neg.create(block, x)
    assert {"block_19", "10 operations"} <= set(texts(graph._repr_svg_()))
    assert any(text.endswith("left out") for text in texts(draw(graph, max_boxes=5)))
    assert texts(Graph()._repr_svg_()) == []


def test_boxes_do_not_overlap():
    graph, random = Graph(), np.random.default_rng(0)
    values = [graph.scope.placeholder(np.float32, name="x" * n) for n in range(1, 30, 4)]
    for _ in range(60):
        a, b = random.integers(len(values), size=2)
        values.append(values[a] + values[b])
    spans = []
    for box in ElementTree.fromstring(draw(graph)).iter(f"{SVG}g"):
        x, y = map(float, box.get("transform").removeprefix("translate(")[:-1].split())
        spans.append((y, x, float(box.find(f"{SVG}rect").get("width"))))
    assert len(spans) == len(values)
    for (y0, x0, width0), (y1, x1, width1) in combinations(spans, 2):
        assert y0 != y1 or abs(x0 - x1) > (width0 + width1) / 2

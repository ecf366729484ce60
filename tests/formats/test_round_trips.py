"""An outside op set's graphs, through the manual's JSON format and through GraphDefs."""

import re
import subprocess
import sys

import numpy as np
import pytest
from opwright import Graph, MissingKernelError, Session, formats, kernel
from opwright.formats import ArgumentType, GraphReader, Node, OpCatalog, Port, Subgraph
from opwright_tf import load_graph, save_graph

from tests.conftest import ROOT

TYPES = """
enums:
  Precision: [DEFAULT, HIGH]
structs:
  Edge:
    fields:
      - {name: low, type: int}
      - {name: lambda, type: float, default: 0.5}
      - {name: dtype, type: type, optional: true}
      - {name: bounds, type: shape, default: null}
  Window:
    fields:
      - {name: edges, type: "list[Edge]"}
      - {name: first, type: Edge, optional: true}
      - {name: precision, type: Precision, default: DEFAULT}
"""
OPS = """
ops:
  - name: Add
    inputs: [{name: x, type: T}, {name: y, type: T}]
    outputs: [{name: z, type: T}]
    attrs: [{name: T, type: type}]
  - name: While
    inputs: [{name: items, type: T}, {name: start, type: T, optional: true}]
    outputs: [{name: total, type: T}, {name: count, type: int64}]
    attrs:
      - {name: T, type: type}
      - {name: body, type: func, signature: "(T, T) -> T"}
  - name: Tagged
    outputs: [{name: y, type: float32}]
    attrs:
      - {name: precision, type: Precision}
      - {name: window, type: Window}
      - {name: grid, type: "list[list[Edge]]"}
      - {name: padding, type: "list[list[int]]"}
      - {name: weights, type: "list[list[float]]"}
      - {name: scale, type: float}
"""


@pytest.fixture
def ops(project):
    project.write("opset.yaml", f"package: {project.name}\n{TYPES}")
    package = project.build(OPS)
    kernel(package.Add)(lambda x, y: x + y)

    @kernel(package.While)
    def fold(items, start, *, body, context):
        total = np.zeros((), items.dtype) if start is None else start
        for item in items:
            (total,) = context.call(body, total, np.asarray(item))
        return total, np.int64(len(items))

    return package


def folding(ops):
    def twice_and_add(scope, total, item):
        inner = ops.While.create(scope, [1.0, 2.0], total, body=ops.Add.create)
        return ops.Add.create(scope, ops.Add.create(scope, total, item), inner.total)

    graph = Graph()
    x = graph.scope.placeholder(np.float32, (None,), name="x")
    ops.While.create(graph.scope.with_device("/CPU:0"), x, body=twice_and_add, name="fold")
    return graph


def test_typed_regions_come_back(ops, file):
    file.save(folding(ops))
    graph = file.load(ops)
    view = ops.While.Inputs(graph.operation("fold"))
    assert (view.start, view.op.device) == (None, "/CPU:0")
    assert [(x.dtype, x.shape) for x in view.body.inputs] == [(np.float32, ())] * 2
    assert Session(graph).run(["fold:0", "fold:1"], {"x": [1, 10]}) == [21, 2]


def test_unknown_ops_are_kept_with_their_functions(ops, file):
    file.save(folding(ops))
    before, graph = file.path.read_bytes(), file.load()
    assert formats.opaque_node(graph.operation("fold")).op == "While"
    with pytest.raises(MissingKernelError, match=f"belongs to '{ops.__name__}'"):
        Session(graph).run(graph.operation("fold"), {"x": [1]})
    file.save(graph)
    assert file.path.read_bytes() == before
    ops.Add.create(graph.scope, graph.output("x"), 1.0, name="more")
    file.save(graph)
    assert Session(file.load(ops)).run(["fold", "more"], {"x": [1]}) == [4, 2]


def test_enums_structs_nested_lists_and_floats_come_back_exactly(ops, file):
    edge = ops.Edge(low=-3, lambda_=1 / 3, dtype=np.int8, bounds=(None, 2))
    attrs = {
        "precision": "HIGH",
        "window": ops.Window(edges=[edge, ops.Edge(low=1, bounds=())], first=edge),
        "grid": [[], [ops.Edge(low=n) for n in range(12)]],
        "padding": [[n] * n for n in range(12)],
        "weights": [[1e-300, -0.0, 0.1], [], [float("inf"), 1e300]],
        "scale": 0.1 + 0.2,
    }
    graph = Graph()
    op = ops.Tagged.create(graph.scope, **attrs).op
    file.save(graph)
    copy = file.load(ops).operation(op.name)
    assert repr(dict(copy.attrs)) == repr(dict(op.attrs))
    assert copy.attrs["window"] == attrs["window"]


def test_a_graph_changes_its_format(ops, json_format, tmp_path):
    json_format.save(folding(ops), tmp_path / "graph.json")
    save_graph(json_format.load(tmp_path / "graph.json", [ops]), tmp_path / "graph.pb")
    graph = load_graph(tmp_path / "graph.pb", op_sets=[ops])
    assert Session(graph).run("fold", {"x": [1, 10]}) == 21


def test_an_attr_may_hold_its_subgraph(ops):
    a, b = Port("a"), Port("b")
    inside, scalars = {"sum": Node("sum", "Add", [a, b])}, [ArgumentType(np.float32, ())] * 2
    body = Subgraph("body", inside, [a, b], [Port("sum")], parameter_types=scalars)
    nodes = [
        Node("fold", "While", [Port("items"), Port("start")], attrs={"body": body}),
        Node("items", "Const", attrs={"value": np.float32([1, 2])}),
        Node("start", "Const", attrs={"value": np.array(4, np.float32)}),
    ]
    graph = GraphReader(OpCatalog([ops])).read(formats.index_nodes(nodes))
    assert Session(graph).run("fold") == 7


def test_a_damaged_file_is_named(json_format, tmp_path):
    (tmp_path / "graph.json").write_text("[[")
    with pytest.raises(formats.ModelFileError, match=r"graph\.json: the file is truncated"):
        json_format.load(tmp_path / "graph.json", [])


def test_the_manual_names_all_and_the_layer_needs_no_op_set_or_protobuf():
    names = re.findall(r" as (\w+)", (ROOT / "runtime/opwright/formats/__init__.py").read_text())
    words = set(re.findall(r"\w+", (ROOT / "docs/formats.md").read_text()))
    assert names and set(names) <= words
    program = f"""
import sys
from opwright.formats import {", ".join(names)}
assert not {{"google.protobuf", "opwright_ops", "opwright_tf"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)

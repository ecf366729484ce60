import numpy as np
import opwright_flow as flow
import pytest
from opwright import Graph, OpwrightError, Session, String, gradients, kernel
from opwright.dtypes import QInt8
from opwright_ops.nn import LeakyRelu
from opwright_tf import load_graph, load_saved_model, protos, save_graph

from tests.tf.making import const, func, function, node, raw, write_version_2_model
from tests.tf.test_control_flow import POWER

OUTSIDE_OPS = """
ops:
  - name: Add
    inputs:
      - {name: x, type: float32}
      - {name: low, type: float32, optional: true}
      - {name: high, type: float32, optional: true}
    outputs: [{name: y, type: float32}]
    attrs:
      - {name: amount, type: float}
      - {name: unit, type: string, optional: true}
"""


def parsed(path):
    return protos.GraphDef.FromString(path.read_bytes())


def test_load_then_save_loses_nothing(write, tmp_path):
    odd = node("odd", "FromTheFuture", "big", "^w/i/exit", device="/GPU:1", body=func("unused"))
    odd.experimental_debug_info.original_node_names.append("older")
    odd.MergeFromString(b"\xf8\x01\x07")  # a field that nothing has declared yet
    path = write(
        node("late", "Neg", "odd:1", _private=[1, 2]),
        *POWER,
        const("big", np.arange(5000, dtype=np.float32)),
        node("repeated", "Const", value=raw("tensor {dtype: 1 tensor_shape {dim {size: 9999}}}")),
        odd,
        functions=[function("unused", {"a": np.int32}, {"a": np.int32})],
        producer=7,
    )
    save_graph(load_graph(path), tmp_path / "again.pb")
    assert parsed(tmp_path / "again.pb") == parsed(path)


@pytest.mark.parametrize("name", ["graph.pb", "graph.pbtxt"])
def test_a_built_graph_comes_back_the_same(tmp_path, name):
    graph = Graph()
    scope = graph.scope.with_device("/CPU:0")
    x = scope.placeholder(np.float32, (None,), name="x")
    total = flow.Variable(scope, 0.0)
    _, y = flow.while_loop(scope, lambda _, i, y: i < 3, lambda _, i, y: (i + 1, y * x), (0, x))
    y = flow.cond(
        scope, x[0] > 0, lambda inner: LeakyRelu.create(inner, -y, alpha=0.3), lambda _: y
    )
    (grad,) = gradients(scope, y, x)
    read = total.read(scope.with_control_dependencies([total.initializer]))
    others = [scope.constant(["é", ""], String), scope.constant(np.int8(-3), QInt8), read]
    fetches = [each.as_output() for each in (y, grad, *others)]
    save_graph(graph, tmp_path / name)

    loaded = load_graph(tmp_path / name)
    for op in graph.operations():
        copy = loaded.operation(op.name)
        assert (copy.type, copy.device) == (op.type, op.device)
        assert [y.dtype for y in copy.outputs] == [y.dtype for y in op.outputs]
    expected = Session(graph).run(fetches, {x: [2, 1]})
    results = Session(loaded).run([each.name for each in fetches], {"x": [2, 1]})
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_array_equal(result, wanted, strict=True)


def test_what_was_added_to_a_loaded_graph_is_saved_with_it(load, tmp_path):
    graph = load(*POWER)
    grad = gradients(graph.scope, graph.output("w/y/exit"), graph.output("x"))[0].as_output()
    save_graph(graph, tmp_path / "more.pb")
    session = Session(load_graph(tmp_path / "more.pb"))
    assert session.run(["w/y/exit", grad.name], {"x": 2, "n": 5}) == [32, 80]


def test_the_graph_of_a_saved_model_is_saved_with_the_checkpoints_values(tmp_path):
    save_graph(load_saved_model(write_version_2_model(tmp_path)).graph, tmp_path / "whole.pb")
    graph = load_graph(tmp_path / "whole.pb")
    session = Session(graph)
    session.run(graph.operation("restore"), {"prefix": ""})
    assert session.run("y", {"x": [[1, 1]]}).tolist() == [[4, 6]]


def test_outside_ops_load_when_their_op_set_is_named_even_if_it_has_grown(project, tmp_path):
    graph = Graph()
    project.build(OUTSIDE_OPS).Add.create(graph.scope, 1.0, None, 7.0, amount=0.1, name="y")
    save_graph(graph, tmp_path / "outside.pb")
    with pytest.raises(OpwrightError, match=f"belongs to '{project.name}'"):
        Session(load_graph(tmp_path / "outside.pb")).run("y")

    newer = project.build(OUTSIDE_OPS + "      - {name: times, type: int, default: 3}\n")
    kernel(newer.Add)(lambda x, low, high, *, amount, times: min(x + amount * times, high))
    loaded = load_graph(tmp_path / "outside.pb", op_sets=[project.name])
    inputs = newer.Add.Inputs(loaded.operation("y"))
    assert (inputs.low, inputs.amount, inputs.unit, inputs.times) == (None, 0.1, None, 3)
    assert Session(loaded).run("y") == pytest.approx(1.3)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    graph, path = Graph(), tmp_path / "graph.pb"
    graph.scope.constant(1, name="_hidden")
    path.write_bytes(b"old")
    with pytest.raises(OpwrightError, match="'_hidden': TensorFlow refuses"):
        save_graph(graph, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
    with pytest.raises(OpwrightError, match="cannot be written"):
        save_graph(Graph(), tmp_path / "absent" / "graph.pb")


def test_a_loaded_graph_can_be_given_its_operators(project, write, tmp_path):
    plus = (
        OUTSIDE_OPS.partition("    inputs")[0]
        + """    operator: add
    inputs: [{name: x, type: float32}, {name: y, type: float32}]
    outputs: [{name: z, type: float32}]
"""
    )
    package = project.build(plus)
    model = load_saved_model(write_version_2_model(tmp_path), operators=package)
    for graph in (load_graph(write(const("x", 1.0)), operators=package), model.graph):
        assert (graph.output("x") + 1).op.op_type.op_set.package == project.name

"""Outside ops that TensorFlow runs as the ops that they stand for."""

import numpy as np
import opwright_flow as flow
import pytest
from opwright import Graph, OpwrightError, Session, composite, kernel, lowering
from opwright_ops import Ops
from opwright_tf import TensorFlowEngine, load_graph, save_graph

OPS = """
bases:
  Unary:
    inputs: [{name: x, type: float32, shape: "*s"}]
    outputs: [{name: y, type: float32, shape: "*s"}]
ops:
  - {name: Bare, extends: Unary}
  - {name: Count, extends: Unary}
  - {name: Cube, extends: Unary, version: 4}
  - name: Powers
    extends: Unary
    outputs: [{name: other, type: float32}]
    attrs: [{name: plus, type: float}]
"""
FETCHES = ["cube", "powers:0", "powers:1", "call"]


@pytest.fixture
def ops(project):
    package = project.build(OPS)
    kernel(package.Bare, package.Cube)(lambda x: x**3)
    lowering(package.Cube, to="opwright_ops")(lambda scope, x: Ops.create(scope).math.pow(x, 3.0))
    kernel(package.Powers)(lambda x, *, plus: (x**3, x + np.float32(plus)))
    composite(package.Powers)(lambda scope, x, *, plus: (package.Cube.create(scope, x), x + plus))
    return package


@pytest.fixture
def saved(ops, tmp_path):
    graph = Graph()
    x = graph.scope.placeholder(np.float32, (), name="x")
    ops.Cube.create(graph.scope, x, name="cube")
    ops.Powers.create(graph.scope, x, 1.0, name="powers")
    inner = flow.function(lambda scope, x: ops.Powers.create(scope, x, 5.0).other)
    inner(graph.scope.with_name("call"), x)
    save_graph(graph, tmp_path / "graph.pb")
    return graph, tmp_path / "graph.pb"


def test_one_file_keeps_the_ops_and_runs_without_their_op_set(ops, saved):
    own, plain = load_graph(saved[1], op_sets=[ops]), load_graph(saved[1])
    assert ops.Powers.Inputs(own.operation("powers")).plus == 1
    assert (own.operation("cube").type, plain.operation("cube").type[-4:]) == ("Cube", "Call")
    for graph in (own, plain):
        assert Session(graph).run(FETCHES, {"x": 2}) == [8, 8, 3, 7]


@pytest.mark.slow
def test_tensorflow_runs_the_file_and_the_graphs(tf, ops, saved):
    for graph in (saved[0], load_graph(saved[1], op_sets=[ops]), load_graph(saved[1])):
        assert Session(graph, engine=TensorFlowEngine()).run(FETCHES, {"x": 2}) == [8, 8, 3, 7]
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(saved[1].read_bytes()), name="")
        assert session.run(["cube:0", "powers:1", "call:0"], {"x:0": 2}) == [8, 3, 7]


@pytest.mark.slow
def test_a_lowering_that_came_after_the_file_is_used_also_in_its_functions(tf, ops, tmp_path):
    graph = Graph()
    flow.function(ops.Bare.create)(graph.scope.with_name("y"), graph.scope.constant(2.0))
    save_graph(graph, tmp_path / "graph.pb")
    loaded = load_graph(tmp_path / "graph.pb", op_sets=[ops])
    with pytest.raises(OpwrightError, match=r"Bare .*no such op.*@lowering"):
        Session(loaded, engine=TensorFlowEngine()).run("y")
    lowering(ops.Bare, to="opwright_ops")(lambda scope, x: x * x * x)
    assert Session(loaded, engine=TensorFlowEngine()).run("y") == 8


@pytest.mark.slow
def test_each_use_of_a_composite_has_its_own_state(tf, ops):
    @composite(ops.Count)
    def count(scope, x):
        state = Ops.create(scope).state
        handle = state.var_handle_op(np.float32, ())
        seen = flow.cond(
            scope,
            state.var_is_initialized_op(handle),
            lambda inner: Ops.create(inner).state.read_variable_op(handle, np.float32),
            lambda _: x * 0,
        )
        state.assign_variable_op(handle, seen + x)
        return seen + x

    graph = Graph()
    one = graph.scope.constant(1.0)
    first, second = (ops.Count.create(graph.scope, one) for _ in range(2))
    session = Session(graph, engine=TensorFlowEngine())
    assert [session.run(each) for each in (first, first, second)] == [1, 2, 1]


def test_a_lowering_that_declines_does_not_stop_a_save_but_an_endless_one_does(ops, tmp_path):
    lowering(ops.Bare, to="opwright_ops")(lambda scope, x: x @ x)
    graph = Graph()
    ops.Bare.create(graph.scope, 2.0, name="y")
    save_graph(graph, tmp_path / "graph.pb")
    assert Session(load_graph(tmp_path / "graph.pb", op_sets=[ops])).run("y") == 8
    kernel(ops.Count)(lambda x: x)
    composite(ops.Count)(lambda scope, x: ops.Count.create(scope, x))
    ops.Count.create(graph.scope, 2.0)
    with pytest.raises(OpwrightError, match="nest more than 40 deep"):
        save_graph(graph, tmp_path / "graph.pb")

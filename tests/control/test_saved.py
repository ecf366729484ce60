"""Control flow and its gradients as TensorFlow's files and runtime see them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from opwright import Graph, Session, gradients
from opwright_flow import Variable
from opwright_ops import Ops
from opwright_tf import load_graph, save_graph

from tests.control.test_gradients import (
    PROGRAMS,
    pushed_and_popped,
    repeat,
    scattered_with_repeats,
    split_and_joined,
)


def rewrites_its_variable(scope, x, w):
    v = Variable(scope, np.ones(3), name="v")

    def step(scope, i, h):
        h = h * v.read() * v.gather(i) * w
        v.assign_add(h)
        return (h,)

    return repeat(scope.with_control_dependencies([v.initializer]), 3, step, x)


def on_lists(program):
    def build(scope, x, w):
        ops = Ops.create(scope)
        return program(ops.lists, *(ops.array.pack([y, y * y], axis=1) for y in (x, w)))

    return pytest.param(build, id=program.__name__)


ALL = [
    *PROGRAMS,
    rewrites_its_variable,
    *map(on_lists, [pushed_and_popped, scattered_with_repeats, split_and_joined]),
]
FEEDS = {"x": [0.5, 0.7, 1.1], "w": [0.9, 0.6, 0.8]}


def forward(program):
    graph = Graph()
    y = program(graph.scope, *(graph.scope.placeholder(np.float64, [3], name=n) for n in FEEDS))
    Ops.create(graph.scope).math.sin(y, name="y")
    return graph


def two_orders(graph):
    y, xs = graph.output("y"), [graph.output(name) for name in FEEDS]
    first = gradients(graph.scope, y, xs)
    return [y, *first, *gradients(graph.scope, first, xs)]


def assert_same(found, graph):
    for value, expected in zip(found, Session(graph).run(two_orders(graph), FEEDS), strict=True):
        assert_allclose(value, expected, rtol=1e-9)


@pytest.mark.parametrize("program", ALL)
def test_a_graph_can_be_differentiated_after_saving_and_loading(program, tmp_path):
    save_graph(forward(program), tmp_path / "graph.pb")
    loaded = load_graph(tmp_path / "graph.pb")
    assert_same(Session(loaded).run(two_orders(loaded), FEEDS), forward(program))


@pytest.mark.slow
@pytest.mark.parametrize("program", ALL)
def test_tensorflow_runs_the_gradients(program):
    pytest.importorskip("tensorflow")
    from opwright_tf import TensorFlowEngine

    graph = forward(program)
    fetches = two_orders(graph)
    assert_same(Session(graph, engine=TensorFlowEngine()).run(fetches, FEEDS), forward(program))

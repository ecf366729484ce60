"""A gradient that a file gives to a node is used or refused, never replaced by the plain one."""

import numpy as np
import opwright_flow as flow
import pytest
from opwright import GradientError, Graph, Session, gradients
from opwright_tf import load_graph, save_graph

from tests.tf.making import func, function, node, placeholder

FLOAT = np.float32


def slope(graph):
    (grad,) = gradients(graph.scope, graph.output("y"), graph.output("x"))
    return Session(graph).run(grad, {"x": 3})


@pytest.mark.parametrize(
    "call", [node("y", "f", "x"), node("y", "PartitionedCall", "x", f=func("f"), Tout=[FLOAT])]
)
def test_the_gradient_map_of_the_library_is_used(load, call):
    square = function("f", {"a": FLOAT}, {"n:y:0": FLOAT}, node("n", "Square", "a"))
    own = function("g", {"a": FLOAT, "dy": FLOAT}, {"n:z:0": FLOAT}, node("n", "Sub", "dy", "a"))
    graph = load(placeholder("x"), call, functions=[square, own], gradients=[("f", "g")])
    assert (Session(graph).run("y", {"x": 3}), slope(graph)) == (9, -2)


def test_an_overridden_gradient_is_refused(load):
    graph = load(placeholder("x"), node("y", "Sign", "x", _gradient_op_type="Identity"))
    assert Session(graph).run("y", {"x": 3}) == 1
    with pytest.raises(GradientError, match="cannot be loaded"):
        slope(graph)


def test_a_rule_that_saving_left_behind_is_refused(tmp_path):
    square = flow.function(lambda scope, x: x * x)
    square.gradient(lambda scope, grad, x: grad)
    graph = Graph()
    square(graph.scope.with_name("y"), graph.scope.placeholder(FLOAT, (), name="x"))
    assert slope(graph) == 1
    save_graph(graph, tmp_path / "graph.pb")
    with pytest.raises(GradientError, match="cannot be loaded"):
        slope(load_graph(tmp_path / "graph.pb"))

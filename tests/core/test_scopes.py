import numpy as np
import pytest
from opwright import DTypeError, Graph, NotFoundError, gradients
from opwright_ops import Ops
from opwright_ops.math import Neg


def test_names_are_unique_across_scopes():
    graph = Graph()
    graph.scope.constant(0, name="Const_1")
    names = [graph.scope.with_device(device).constant(0).op.name for device in ("a", "b", "c")]
    assert names == ["Const", "Const_2", "Const_3"]
    layers = [graph.scope.with_sub_scope("layer").with_name("w").constant(0) for _ in range(2)]
    assert [each.op.name for each in layers] == ["layer/w", "layer_1/w"]


def test_lookup_by_name():
    graph = Graph()
    y = Ops.create(graph.scope).with_sub_scope("a").with_device("/GPU:1").math.neg(1, name="y")
    assert (graph.operation("a/y"), graph.output("a/y:0"), y.op.device) == (y.op, y, "/GPU:1")
    with pytest.raises(NotFoundError, match='Did you mean "a/y"'):
        graph.operation("a/yy")
    with pytest.raises(NotFoundError, match="not an output"):
        graph.output("a/y:1")


def test_control_dependencies_work_in_both_modes(scope, run):
    first = Neg.create(scope, np.float32(1))
    second = Neg.create(scope.with_control_dependencies([first]), 2.0)
    assert run(second) == -2
    assert second.op.control_inputs == ((first.op,) if isinstance(scope.env, Graph) else ())


@pytest.mark.parametrize(
    "call", [Ops.create, lambda graph: Neg.create(graph, 1), lambda graph: gradients(graph, [], [])]
)
def test_a_graph_is_no_scope(call):
    with pytest.raises(DTypeError, match=r"needs a scope first, such as graph\.scope"):
        call(Graph())


def test_a_sub_scope_may_end_in_a_slash():
    assert Graph().scope.with_sub_scope("a/b/").constant(0).op.name == "a/b/Const"

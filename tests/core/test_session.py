import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from opwright import ArgumentError, DTypeError, Graph, OpwrightError, Session, ShapeError
from opwright_ops import Ops


@pytest.fixture
def graph():
    return Graph()


@pytest.fixture
def ops(graph):
    return Ops.create(graph.scope)


@pytest.fixture
def x(graph):
    return graph.scope.placeholder(np.float32, shape=(None,), name="x")


def test_results_have_the_shape_of_the_fetches(graph, ops, x):
    y = x + 1
    top = ops.nn.top_kv2(y, 1)
    got = Session(graph).run({"pair": (y, "x:0"), "op": y.op, "top": [top]}, {"x": [1, 2]})
    np.testing.assert_equal(got, {"pair": ([2, 3], [1, 2]), "op": None, "top": [([3], [1])]})


def test_only_what_is_needed_runs(graph, x):
    doubled = x * 2
    assert Session(graph).run(doubled + 1, {doubled: [5]}).tolist() == [6]
    with pytest.raises(ArgumentError, match="not fed:\n  Placeholder 'x'"):
        Session(graph).run(doubled)


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (np.ones(2), DTypeError, "is float64, but must be float32"),
        (np.ones((1, 2), np.float32), ShapeError, r"must have shape \(None,\)"),
        (["a"], DTypeError, "does not fit float32"),
    ],
)
def test_feeds_are_checked(graph, x, value, error, message):
    with pytest.raises(error, match=f"the feed for Placeholder 'x:0'.*{message}"):
        Session(graph).run(x, {x: value})


def test_a_failure_names_the_line_that_created_the_op(graph, ops, x):
    y = ops.math.add_v2(x, [1, 2], name="sum")
    line = test_a_failure_names_the_line_that_created_the_op.__code__.co_firstlineno + 1
    with pytest.raises(ShapeError, match=rf"(?s)AddV2 'sum'.*test_session.py:{line}\b"):
        Session(graph).run(y, {x: [1, 2, 3]})


def test_feeds_and_results_share_no_memory(graph, ops, x):
    y = ops.math.tanh(x)
    fetches = [x, ops.array.identity(x), y, y, ops.array.reshape(y, [-1]), ops.nn.relu(x)]
    session = Session(graph)
    for _ in range(4):
        fed = np.full(100_000, -1, np.float32)
        arrays = [fed, *session.run(fetches, {x: fed})]
        assert (fed == -1).all() and all(array.flags.writeable for array in arrays)
        assert not any(np.shares_memory(a, b) for n, a in enumerate(arrays) for b in arrays[:n])


def test_depth_is_unlimited_and_intermediates_are_freed(graph, ops, x):
    y = x
    for _ in range(3000):
        y = ops.array.reverse_v2(y + 1, [0])
    session, fed = Session(graph), np.zeros(20_000, np.float32)
    session.run(y, {x: fed})
    tracemalloc.start()
    result = session.run(y, {x: fed})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result[0] == 3000
    assert peak < 100 * fed.nbytes


def test_threads_share_a_session(graph, x):
    y, session = (x * x + x) * 2, Session(graph)

    def work(n):
        return session.run(y, {x: np.full(20_000 + n % 2, n, np.float32)})[-1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(200))) == [(n * n + n) * 2 for n in range(200)]


def test_a_closed_session_and_a_foreign_operand_are_refused(graph):
    one = graph.scope.constant(1)
    with Session(graph) as session, pytest.raises(OpwrightError, match="not part of"):
        session.run(Graph().scope.constant(1))
    with pytest.raises(OpwrightError, match="closed"):
        session.run(one)


def test_a_tensor_can_be_fed_unless_a_shape_relies_on_its_value(graph, ops):
    data, sizes = graph.scope.constant([1.0, 2.0]), graph.scope.constant([2, 1])
    y = ops.array.reshape(ops.array.reshape(data * 2, sizes), ops.array.shape(data))
    assert y.shape == (2,)
    assert Session(graph).run(y, {data: [3, 4]}).tolist() == [6, 8]
    with pytest.raises(ArgumentError, match="static shapes rely on its value"):
        Session(graph).run(y, {sizes: [1, 2]})

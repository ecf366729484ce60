import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opwright import ArgumentError, Graph, Session, trace
from opwright_flow import TensorList, while_loop
from opwright_ops import Ops, op_class

CALLS = [
    ("RandomUniform", {"shape": [5, 3], "dtype": np.float32}),
    ("RandomUniform", {"shape": [7], "dtype": np.float64}),
    ("RandomStandardNormal", {"shape": [9], "dtype": np.float32}),
    ("TruncatedNormal", {"shape": [101], "dtype": np.float32}),
    ("RandomUniformInt", {"shape": [21], "minval": -3, "maxval": 1000}),
    ("RandomShuffle", {"value": np.arange(1001)}),
    ("RandomShuffle", {"value": np.arange(18.0).reshape(9, 2)}),
    (
        "Multinomial",
        {"logits": np.float32([[0, 1, -np.inf, 2, 1], [3, 2, 2, 1, 3]]), "num_samples": 9},
    ),
]


def two_draws(name, arguments, **seeds):
    graph = Graph()
    op, session = op_class(name).create(graph.scope, **arguments, **seeds), Session(graph)
    return session.run(op), session.run(op)


@pytest.mark.parametrize(("name", "arguments"), CALLS)
def test_seeds_fix_a_stream_that_moves_on(name, arguments):
    first, second = two_draws(name, arguments, seed=1, seed2=-2)
    assert not np.array_equal(first, second)
    assert_array_equal(two_draws(name, arguments, seed=1, seed2=-2), (first, second))
    assert not np.array_equal(two_draws(name, arguments, seed=1, seed2=3)[0], first)
    assert not np.array_equal(two_draws(name, arguments), two_draws(name, arguments))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "arguments"), CALLS)
def test_streams_are_tensorflows(name, arguments):
    tf = pytest.importorskip("tensorflow")
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        op = getattr(tf.raw_ops, name)(**arguments, seed=1, seed2=-2)
        expected = session.run(op), session.run(op)
    assert_allclose(two_draws(name, arguments, seed=1, seed2=-2), expected, atol=1e-5)


def test_each_step_of_a_loop_draws_anew(run):
    def body(scope, i, items):
        return i + 1, items.push(Ops.create(scope).random.random_uniform([2], np.float32, seed=4))

    start = TensorList.create(run.scope, np.float32, [2])
    _, items = while_loop(run.scope, lambda scope, i, items: i < 3, body, (0, start))
    expected = two_draws("RandomUniform", {"shape": [2], "dtype": np.float32}, seed=4)
    assert_array_equal(run(items.stack())[:2], expected)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 64, 1000])
def test_shuffle_is_a_permutation(run, count):
    shuffled = run(run.ops.random.random_shuffle(np.arange(count), seed=count + 1))
    assert_array_equal(np.sort(shuffled), np.arange(count))


def test_shuffle_gives_every_order_equally_often(run):
    def draw():
        return run.ops.random.random_shuffle([0, 1, 2], seed=5)

    op = draw()
    orders = [run(op if run.session else draw()) for _ in range(600)]
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6
    assert counts.min() > 70


def test_multinomial_follows_its_logits(run):
    shares = np.array([0.1, 0.2, 0.3, 0.15, 0.25])
    draws = run(run.ops.random.multinomial(np.log([shares, shares[::-1]]) + 900, 20_000, seed=1))
    assert_allclose(
        [np.bincount(row) / 20_000 for row in draws], [shares, shares[::-1]], atol=0.015
    )
    with pytest.raises(ArgumentError, match="row 1 of logits has no finite value"):
        run(run.ops.random.multinomial([[0.0], [np.nan]], 1))


def test_the_calls_of_a_function_share_its_stream():
    def draw(scope):
        return Ops.create(scope).random.random_uniform([2], np.float32, seed=4)

    graph = Graph()
    function, control = trace(draw), Ops.create(graph.scope).control
    calls = [control.stateful_partitioned_call([], [np.float32], function)[0] for _ in range(2)]
    expected = two_draws("RandomUniform", {"shape": [2], "dtype": np.float32}, seed=4)
    assert_array_equal(Session(graph).run(calls), expected)

"""Every rewrite gives what the graph gives as it was written, whatever its constants are."""

from itertools import product

import numpy as np
import pytest
from opwright import Graph, NumPyEngine, Session
from opwright_ops import Ops

f32 = np.float32
ONES = [1, 1, 1, 1]
EXTREMES = [0, 1e-44, 1e-20, 1, -3, 1.7e9, -1e20, 3e38, np.inf, -np.inf, np.nan]
INPUTS = [0, 1e-20, 0.3, -2, 1.7e9 + 128, 1e20, np.inf, -np.inf, np.nan]


def diagonal(c):
    return np.diag(c)[None, None]


def conv(ops, x, c):
    return ops.nn.conv2d(x, diagonal(c), ONES, "VALID")


def depthwise(ops, x, c):
    return ops.nn.depthwise_conv2d_native(x, c.reshape(1, 1, 2, 1), ONES, "VALID")


def dense(ops, x, c, **attrs):
    return ops.linalg.mat_mul(ops.array.reshape(x, [-1, 2]), np.diag(c), **attrs)


def batch_norm(ops, x, *statistics):
    return ops.nn.fused_batch_norm_v3(x, *statistics, is_training=False).y


def pooled(ops, x):
    return ops.nn.max_pool(x, [1, 1, 2, 1], [1, 1, 2, 1], "VALID")


def swish(ops, x):
    return x * ops.math.sigmoid(x)


def padded(ops, x):
    return ops.array.pad(x, [[0, 0], [1, 0], [0, 1], [0, 0]])


def lstm(ops, sums, state, order=(0, 1, 2, 3)):
    pieces, sigmoid, tanh = ops.array.split(1, sums, 4), ops.math.sigmoid, ops.math.tanh
    learn, forget, candidate, show = (pieces[k] for k in order)
    state = sigmoid(forget) * state + sigmoid(learn) * tanh(candidate)
    return state, sigmoid(show) * tanh(state)


ONE = np.ones(2, f32)
PATTERNS = {
    "weights and scale": lambda ops, x, a, b: dense(ops, x, a) * b + ONE,
    "transposed": lambda ops, x, a, b: ONE + b * dense(ops, x, a, transpose_b=True),
    "lone offset": lambda ops, x, a, b: conv(ops, x, a) - b,
    "lone scale": lambda ops, x, a, b: conv(ops, x, a) * b,
    "two offsets": lambda ops, x, a, b: ops.nn.bias_add(conv(ops, x, ONE) + a, -b),
    "two scales": lambda ops, x, a, b: depthwise(ops, x, ONE) * a * b - ONE,
    "offset then scale": lambda ops, x, a, b: (dense(ops, x, ONE) - a) * b + ONE,
    "scale then offset": lambda ops, x, a, b: conv(ops, x, ONE * 3) * a - b,
    "gamma and mean": lambda ops, x, a, b: batch_norm(ops, conv(ops, x, ONE), a, ONE, b, ONE),
    "beta and variance": lambda ops, x, a, b: batch_norm(ops, conv(ops, x, ONE), ONE, a, ONE, b),
    "activated": lambda ops, x, a, b: ops.nn.relu(ops.nn.bias_add(conv(ops, x, a), b)),
    "capped": lambda ops, x, a, b: ops.nn.relu6(depthwise(ops, x, a) + b),
    "scale and shift": lambda ops, x, a, b: ops.nn.relu(x * a + b),
    "swish": lambda ops, x, a, b: swish(ops, x * a + b),
    "pool first": lambda ops, x, a, b: pooled(ops, ops.nn.relu(ops.nn.bias_add(x * a, b))),
    "own padding": lambda ops, x, a, b: conv(ops, padded(ops, x), a) + b,
    "times one": lambda ops, x, a, b: ops.math.sum(x * a[0], np.int32([])) * b[0],
    "pooled layer": lambda ops, x, a, b: pooled(ops, ops.nn.relu(conv(ops, x, a) + b)),
    "pooled depthwise": lambda ops, x, a, b: pooled(ops, ops.nn.relu6(depthwise(ops, x, a) + b)),
    "pooled shift": lambda ops, x, a, b: pooled(ops, ops.nn.relu(x * a + b)),
    "lstm": lambda ops, x, a, b: lstm(ops, ops.array.tile(dense(ops, x, a), [1, 4]), b)[1],
}


def both_ways(graph, fetches, feeds):
    engines = NumPyEngine(), NumPyEngine(optimise=False)
    return [Session(graph, engine=engine).run(fetches, feeds) for engine in engines]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_results_keep_their_values_infinities_and_nans(pattern):
    graph, images = Graph(), f32(list(product(INPUTS, INPUTS))).reshape(1, -1, 1, 2)
    images = np.concatenate([images, np.roll(images, 9, 1)], 2)
    ops, x = Ops.create(graph.scope), graph.scope.placeholder(f32, images.shape)
    # Each case reads an input of its own, or the optimiser would share their common steps.
    cases = {pair: graph.scope.placeholder(f32, x.shape) for pair in product(EXTREMES, EXTREMES)}
    fetches = {
        (a, b): PATTERNS[pattern](ops, fed, f32([a, 1]), f32([b, 1]))
        for (a, b), fed in cases.items()
    }
    got, want = both_ways(graph, fetches, dict.fromkeys(cases.values(), images))
    for pair in cases:
        np.testing.assert_allclose(got[pair], want[pair], 1e-5, 1e-5, err_msg=str(pair))


@pytest.mark.parametrize(
    ("weight", "after", "x", "want"),
    [
        (1, lambda y: (y - 1.7e9) * (1 / 60) + 0, [1.7e9 + 128, 1.7e9 + 256], [32 / 15, 64 / 15]),
        (1, lambda y: (y - 4000) * 99.9 + 0, [4000.125, 4000], [12.4875, 0]),
        (1e20, lambda y: y * 1e20 + 0, [1e-20, 2e-20], [1e20, 2e20]),
        (1e-37, lambda y: y * 1e-7 + 0, [1e37, 2e37], [1e-7, 2e-7]),
        (1, lambda y: y * np.inf + 0, [1, 2], [np.inf, np.inf]),
    ],
)
def test_what_follows_a_product_is_kept(weight, after, x, want):
    graph = Graph()
    fed = graph.scope.placeholder(f32, (1, 2))
    y = after(dense(Ops.create(graph.scope), fed, f32([weight] * 2)))
    np.testing.assert_allclose(Session(graph).run(y, {fed: f32([x])})[0], want, rtol=1e-5)


@pytest.mark.parametrize("layer", [conv, depthwise])
@pytest.mark.parametrize(
    ("gamma", "mean", "variance"), [(0.9, 0.4, 2), (0, 1, 1), (-1.5, 120, 3600), (1, 0, 0)]
)
def test_ordinary_batch_norms_are_folded(layer, gamma, mean, variance):
    graph = Graph()
    ops, x = Ops.create(graph.scope), graph.scope.placeholder(f32, (1, 3, 3, 2))
    biased = ops.nn.bias_add(layer(ops, x, f32([0.7, -1.3])), ONE / 8)
    y = ops.nn.relu(batch_norm(ops, biased, ONE * gamma, ONE, ONE * mean, ONE * variance))
    feeds = {x: np.linspace(-200, 200, 18, dtype=f32).reshape(x.shape)}
    np.testing.assert_allclose(*both_ways(graph, y, feeds), 1e-5, 1e-5)
    assert [each.type for each in Session(graph).profile(y, feeds).timings] == ["ActivatedConv2D"]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (1, 0, 2, 3), (0, 1, 3, 2), (0, 1, 2, 0)])
@pytest.mark.parametrize("rows", [0, 3])
def test_only_the_usual_gates_of_an_lstm_are_fused(order, rows):
    graph = Graph()
    sums, state = (graph.scope.placeholder(f32, (None, width)) for width in (20, 5))
    results, rng = lstm(Ops.create(graph.scope), sums, state, order), np.random.default_rng(0)
    feeds = {x: rng.standard_normal((rows, x.shape[1]), f32) for x in (sums, state)}
    np.testing.assert_equal(*both_ways(graph, results, feeds))
    kernels = [each.type for each in Session(graph).profile(results, feeds).timings]
    assert (kernels == ["LSTMGates"]) == (order == (0, 1, 2, 3))

"""Large kernels, which work in tiles, give the results of small ones."""

import numpy as np
import pytest
from opwright import Eager, Graph, Session
from opwright_ops import Ops


def normal(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape, np.float32)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((901, 300), (300, 70)),
        ((3, 700), (700, 2001)),
        ((2, 7, 130, 110), (7, 110, 120)),
        ((1, 200, 300), (2, 300, 250)),
    ],
)
def test_products(left, right):
    x, y = normal(*left), normal(*right)
    got = Ops.create(Eager().scope).linalg.batch_mat_mul_v2(x, y).numpy()
    np.testing.assert_allclose(got, x.astype(float) @ y, atol=1e-3)


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize(
    ("size", "filter", "stride"),
    [
        (45, (3, 3, 64, 48), 1),
        (14, (3, 3, 128, 256), 1),
        (61, (5, 5, 16, 32), 2),
        (7, (1, 1, 512, 900), 1),
        (70, (3, 3, 96, 1), 1),
    ],
)
def test_layers(batch, size, filter, stride):
    def layer(scope, x):
        nn = Ops.create(scope).nn
        convolve = nn.depthwise_conv2d_native if filter[-1] == 1 else nn.conv2d
        y = convolve(x, normal(*filter), [1, stride, stride, 1], "SAME")
        y = nn.relu(nn.bias_add(y, normal(y.shape[-1])))
        return nn.relu(y * normal(y.shape[-1]) + normal(1, y.shape[-1]))

    images, graph = normal(batch, size, size, filter[2]), Graph()
    want = layer(Eager().scope, images).numpy()
    x = graph.scope.placeholder(np.float32, images.shape)
    y, session = layer(graph.scope, x), Session(graph)
    runs = [session.run(y, {x: images}) for _ in range(4)]
    np.testing.assert_allclose(runs[0], want, atol=1e-4 * want.max())
    np.testing.assert_equal(runs[1:], runs[:-1])


def test_ops_without_products():
    ops, x = Ops.create(Eager().scope), normal(3, 100, 90, 40)
    rows, ids = x.reshape(-1, 40), np.arange(9000) // 3 * 2
    pairs = [
        (ops.math.sigmoid(x), 1 / (1 + np.exp(-x))),
        (ops.nn.softmax(x), np.exp(x) / np.exp(x).sum(-1, keepdims=True)),
        (ops.math.euclidean_norm(x, [1, -1]), np.sqrt(np.square(x).sum((1, 3)))),
        (
            ops.nn.max_pool(x, [1, 2, 2, 1], [1, 2, 2, 1], "VALID"),
            x.reshape(3, 50, 2, 45, 2, 40).max((2, 4)),
        ),
        (
            ops.math.sparse_segment_sum(rows, ids, ids)[::2],
            3 * rows[:6000:2],
        ),
    ]
    for got, want in pairs:
        np.testing.assert_allclose(got.numpy(), want, rtol=1e-5)

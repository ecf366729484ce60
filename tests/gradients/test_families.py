"""First and second order against finite differences, for a sample of each family of ops."""

import numpy as np
import pytest
from opwright_ops import Ops

from tests.derivatives import MODES, check_gradients

ONES, WINDOW = [1, 1, 1, 1], [1, 2, 2, 1]
IMAGE = (2, 4, 4, 2)


def positive_definite(ops, x):
    return ops.linalg.mat_mul(x, x, transpose_b=True) + 3 * np.eye(3)


def spectrum(ops, x, y):
    return ops.math.complex_abs(
        ops.signal.fft(ops.math.complex(x, y, Tout=np.complex128)), Tout=np.float64
    )


SAMPLES = {
    "broadcasting": (lambda ops, x, y, z: (x + y) * z / (y - 3), (2, 1, 3), (4, 1), ()),
    "powers": (lambda ops, x, y: x**y + ops.math.squared_difference(x, y), (2, 3), (1, 3)),
    "unary": (lambda ops, x: ops.math.tanh(ops.math.rsqrt(x)) * ops.math.sigmoid(x), (4,)),
    "special": (lambda ops, x: ops.math.erf(x) * ops.math.lgamma(x), (4,)),
    "choice": (
        lambda ops, x, y: ops.math.select_v2(x > 1, ops.math.maximum(x, y), y),
        (2, 3),
        (3,),
    ),
    "reduction": (lambda ops, x: ops.math.mean(x, [0, -1]) * ops.math.max(x, [2, 0]), (2, 3, 2)),
    "product": (lambda ops, x: ops.math.prod(x, 1), (2, 3)),
    "scan": (lambda ops, x: ops.math.cumprod(ops.math.cumsum(x, 0), -1, reverse=True), (2, 3)),
    "segments": (lambda ops, x: ops.math.unsorted_segment_sum(x, [2, 0, 2], 4), (3, 2)),
    "joining": (lambda ops, x, y: ops.array.concat_v2([x, y, x], -1), (2, 1), (2, 3)),
    "slicing": (lambda ops, x: x[1:, ::-2] * ops.array.tile(x[0, :1], [2]), (3, 4)),
    "gathering": (lambda ops, x: ops.array.gather_v2(x, [[2, 0], [2, 2]], 1), (2, 3)),
    "padding": (lambda ops, x: ops.array.mirror_pad(x, [[1, 0], [1, 2]], "REFLECT"), (2, 3)),
    "transposing": (lambda ops, x: ops.array.transpose(x, [2, 0, 1])[1], (2, 3, 2)),
    "products": (
        lambda ops, x, y: ops.linalg.batch_mat_mul_v2(x, y, adj_y=True),
        (2, 2, 3),
        (4, 3),
    ),
    "einsum": (lambda ops, x, y: ops.linalg.einsum([x, y], "ij,kj->ki"), (2, 3), (4, 3)),
    "cholesky": (lambda ops, x: ops.linalg.cholesky(positive_definite(ops, x)), (3, 3)),
    "solving": (
        lambda ops, x, y: ops.linalg.matrix_solve(positive_definite(ops, x), y),
        (3, 3),
        (3, 2),
    ),
    "fourier": (spectrum, (4,), (4,)),
    "activations": (lambda ops, x: ops.nn.elu(x - 1) * ops.nn.softplus(ops.nn.relu(x - 1)), (6,)),
    "softmax": (lambda ops, x: ops.nn.log_softmax(x) * ops.nn.softmax(x), (2, 3)),
    "loss": (
        lambda ops, x: ops.nn.sparse_softmax_cross_entropy_with_logits(x, [2, 0]).loss,
        (2, 3),
    ),
    "convolution": (
        lambda ops, x, w, b: ops.nn.bias_add(ops.nn.conv2d(x, w, WINDOW, "SAME"), b),
        IMAGE,
        (3, 3, 2, 3),
        (3,),
    ),
    "depthwise": (
        lambda ops, x, w: ops.nn.depthwise_conv2d_native(x, w, ONES, "VALID"),
        IMAGE,
        (2, 2, 2, 2),
    ),
    "average pooling": (lambda ops, x: ops.nn.avg_pool(x, [1, 3, 3, 1], WINDOW, "SAME"), IMAGE),
    "max pooling": (lambda ops, x: ops.nn.max_pool(x, WINDOW, ONES, "VALID"), IMAGE),
}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("family", SAMPLES)
def test_first_and_second_order(family, mode):
    build, *shapes = SAMPLES[family]
    check_gradients(lambda scope, *xs: build(Ops.create(scope), *xs), *shapes, mode=mode)

"""First and second derivatives of the nn ops, against finite differences."""

import numpy as np
import pytest
from opwright import Eager, Tape
from opwright_ops import Ops

from tests.derivatives import check_derivatives, spaced

IMAGES = spaced(2, 5, 4, 4)
VOLUMES = spaced(1, 3, 4, 3, 2, dtype=np.float32)
WINDOW, STEP = [1, 3, 2, 1], [1, 2, 1, 1]
PADS = [0, 0, 2, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    "name",
    [
        "relu",
        "relu6",
        "leaky_relu",
        "elu",
        "selu",
        "softplus",
        "softsign",
        "softmax",
        "log_softmax",
        "l2_loss",
    ],
)
def test_functions_of_one_tensor(name):
    check_derivatives(lambda ops, x: getattr(ops.nn, name)(x), spaced(3, 4, low=-3, high=8))


@pytest.mark.parametrize(("data_format", "channels"), [("NHWC", 4), ("NCHW", 5)])
def test_bias(data_format, channels):
    check_derivatives(
        lambda ops, x, bias: ops.nn.bias_add(x, bias, data_format=data_format),
        IMAGES,
        spaced(channels),
    )


@pytest.mark.parametrize(
    ("name", "filter_shape", "strides", "padding", "attrs"),
    [
        ("conv2d", (2, 3, 2, 4), STEP, "EXPLICIT", {"explicit_paddings": PADS}),
        ("conv2d", (2, 2, 5, 3), [1, 1, 1, 2], "SAME", {"data_format": "NCHW"}),
        ("depthwise_conv2d", (2, 2, 4, 2), STEP, "SAME", {"dilations": [1, 2, 2, 1]}),
    ],
)
def test_convolutions(name, filter_shape, strides, padding, attrs):
    check_derivatives(
        lambda ops, x, filter: getattr(ops.nn, name)(x, filter, strides, padding, **attrs),
        IMAGES,
        spaced(*filter_shape),
    )


def test_convolution_of_volumes():
    check_derivatives(
        lambda ops, x, filter: ops.nn.conv3d(x, filter, [1, 1, 2, 1, 1], "SAME"),
        VOLUMES.astype(np.float64),
        spaced(2, 2, 2, 2, 3),
    )


POOLS = {
    "average": lambda ops, x: ops.nn.avg_pool(x, WINDOW, STEP, "SAME"),
    "channels first": lambda ops, x: ops.nn.max_pool(
        x, [1, 1, 2, 2], [1, 1, 1, 2], "SAME", data_format="NCHW"
    ),
    "explicit": lambda ops, x: ops.nn.max_pool(x, WINDOW, STEP, "EXPLICIT", explicit_paddings=PADS),
    "across channels": lambda ops, x: ops.nn.max_pool(x, [1, 1, 1, 2], [1, 1, 1, 2], "VALID"),
    "window as inputs": lambda ops, x: ops.nn.max_pool_v2(x, WINDOW, STEP, "SAME"),
    "with argmax": lambda ops, x: ops.nn.max_pool_with_argmax(x, WINDOW, STEP, "SAME").output,
    "top k": lambda ops, x: ops.nn.top_k(x, 2, index_type=np.int16).values,
    "nth element": lambda ops, x: ops.nn.nth_element(x, 1),
}


@pytest.mark.parametrize("name", POOLS)
def test_pools_and_ranks(name):
    check_derivatives(POOLS[name], IMAGES)


@pytest.mark.parametrize("name", ["avg_pool3d", "max_pool3d"])
def test_pools_of_volumes(name):
    window, step = [1, 2, 2, 2, 1], [1, 1, 2, 2, 1]
    check_derivatives(lambda ops, x: getattr(ops.nn, name)(x, window, step, "SAME"), VOLUMES)


def test_dilation():
    check_derivatives(
        lambda ops, x, filter: ops.nn.dilation2d(x, filter, STEP, [1, 1, 2, 1], "SAME"),
        IMAGES,
        spaced(3, 2, 4, high=np.pi),
    )


def test_cross_entropy_with_broadcast_labels_of_any_sum():
    check_derivatives(
        lambda ops, *xs: list(ops.nn.softmax_cross_entropy_with_logits(*xs)),
        spaced(3, 4),
        spaced(1, 4, low=0),
    )


def test_sparse_cross_entropy():
    check_derivatives(
        lambda ops, x: list(ops.nn.sparse_softmax_cross_entropy_with_logits(x, [3, 0, 1])),
        spaced(3, 4),
    )


@pytest.mark.parametrize("is_training", [True, False])
@pytest.mark.parametrize(
    ("name", "data_format"), [("fused_batch_norm", "NHWC"), ("fused_batch_norm_v3", "NCHW")]
)
def test_batch_norm_and_its_moments(name, data_format, is_training):
    attrs = {"data_format": data_format, "is_training": is_training, "exponential_avg_factor": 0.25}
    check_derivatives(
        lambda ops, *xs: list(getattr(ops.nn, name)(*xs, **attrs))[:5],
        spaced(2, 3, 2, 3, dtype=np.float32),
        *(spaced(3, dtype=np.float32, low=0.5, seed=seed) for seed in range(4)),
    )


def test_response_normalization():
    check_derivatives(
        lambda ops, x: ops.nn.lrn(x, depth_radius=1, alpha=0.5, beta=0.75),
        spaced(1, 2, 2, 5, dtype=np.float32),
    )


def test_an_empty_batch_does_not_spoil_the_scale_of_a_batch_norm():
    scope, none = Eager().scope, np.empty(0, np.float32)
    scale, x = scope.constant([1.0, 2.0]), np.empty((0, 3, 3, 2), np.float32)
    with Tape() as tape:
        y = Ops.create(scope).nn.fused_batch_norm_v3(x, scale, [0, 0], none, none).y
    assert tape.gradients(y, scale)[0].numpy().tolist() == [0, 0]

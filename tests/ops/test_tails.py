"""Results and gradients keep their digits where a plain formula would cancel or overflow."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from opwright import Eager, Tape
from opwright_ops import Ops, op_class
from scipy import special, stats

f32 = np.float32
ops = Ops.create(Eager().scope)
FAR = [-40, -18, -15, -8, -0.5, 1e-20, 0.5, 8, 18, 40]


def slope(function, x, dtype=f32):
    x = ops.scope.constant(np.array(x, dtype))
    with Tape() as tape:
        y = function(x)
    return tape.gradients(y, [x])[0].numpy()


@pytest.mark.parametrize(
    ("function", "exact"),
    [
        (ops.nn.elu, lambda x: np.exp(np.minimum(x, 0))),
        (ops.nn.selu, lambda x: np.where(x < 0, 1.75809934 * np.exp(x), 1.05070099)),
        (ops.math.sigmoid, lambda x: 0.25 / np.cosh(x / 2) ** 2),
        (ops.math.tanh, lambda x: 1 / np.cosh(x) ** 2),
        (ops.nn.softplus, special.expit),
        (ops.math.expm1, np.exp),
    ],
)
def test_slopes_of_saturating_functions(function, exact):
    assert_allclose(slope(function, FAR), exact(np.array(FAR)), rtol=1e-5)


@pytest.mark.parametrize("gap", [0.1, 5, 20, 60])
def test_a_confident_softmax(gap):
    logits, small = f32([[0, -gap]]), special.expit(-gap)
    losses = [
        lambda x: -ops.nn.log_softmax(x)[:, 0],
        lambda x: ops.nn.softmax_cross_entropy_with_logits(x, [[1, 0]]).loss,
        lambda x: ops.nn.sparse_softmax_cross_entropy_with_logits(x, [0]).loss,
    ]
    for loss in losses:
        assert_allclose(loss(logits), -special.log_expit(gap), rtol=1e-5)
        assert_allclose(slope(loss, logits), [[-small, small]], rtol=1e-5)
    backprop = ops.nn.softmax_cross_entropy_with_logits(logits, [[1, 0]]).backprop
    assert_allclose(backprop, [[-small, small]], rtol=1e-5)
    through = slope(lambda x: ops.nn.softmax(x)[:, 0], logits)
    assert_allclose(through, np.array([[1, -1]]) * small * (1 - small), rtol=1e-5)


@pytest.mark.parametrize(("name", "exact"), [("i0e", special.i0e), ("i1e", special.i1e)])
@pytest.mark.parametrize(("dtype", "rtol"), [(f32, 5e-5), (np.float64, 1e-8)])
def test_slopes_of_scaled_bessel_functions(name, exact, dtype, rtol):
    x = np.array([-1e9, -21, 3, 19.5, 20.5, 100, 1e4, 1e7])
    step = x * 1e-5
    want = (exact(x + step) - exact(x - step)) / (2 * step)
    assert_allclose(slope(getattr(ops.math, f"bessel_{name}"), x, dtype), want, rtol=rtol)


@pytest.mark.parametrize(
    ("function", "x", "want"),
    [
        (lambda y: ops.math.atan2(y, f32([1e-25, 1e25])), [1e-25, 1e25], [5e24, 5e-26]),
        (lambda x: ops.math.reciprocal(x) * 1e-20, [1e-20], [-1e20]),
        (lambda x: ops.math.rsqrt(x) * 1e-20, [1e-30], [-5e24]),
        (lambda x: ops.nn.softsign(x) * 1e20, [1e20], [1e-20]),
        (lambda x: ops.math.igamma(1e5, x), [1e5], [stats.gamma.pdf(1e5, 1e5)]),
        (lambda x: ops.math.betainc(1e5, 1e5, x), [0.5], [stats.beta.pdf(0.5, 1e5, 1e5)]),
        (lambda x: ops.math.cumulative_logsumexp(x, 0)[1], [0, 50], [np.exp(-50), 1]),
        (lambda x: ops.math.cumulative_logsumexp(x, 0)[1], [1e6, 1e6], [0.5, 0.5]),
        (lambda x: ops.math.cumprod(x, 0)[1], [1e-30, 2e-30], [2e-30, 1e-30]),
        (lambda x: ops.math.segment_prod(x, [0, 0]), [1e-30, 2e-30], [2e-30, 1e-30]),
        (lambda x: ops.math.euclidean_norm(x, 0), [3e-30, 4e-30], [0.6, 0.8]),
    ],
)
def test_slopes_whose_steps_leave_the_range(function, x, want):
    assert_allclose(slope(function, x), want, rtol=1e-5)


@pytest.mark.parametrize(
    ("op", "exact"),
    [
        ("Erf", special.erf),
        ("Erfc", special.erfc),
        ("Erfinv", special.erfinv),
        ("BesselI0e", special.i0e),
        ("BesselI1e", special.i1e),
    ],
)
def test_special_functions_over_all_of_float32(op, exact):
    x = np.arange(0, 0x7F800000, 9973, dtype=np.uint32).view(f32)
    x = np.concatenate([x, -x])
    assert_allclose(op_class(op).create(ops.scope, x), exact(x.astype(float)), 1e-6, 1e-43)


def test_norms_neither_overflow_nor_underflow():
    x = f32([[3e30, 4e30], [3e-30, 4e-30], [3, 4], [0, 0], [np.inf, 1], [np.nan, 1]])
    assert_allclose(ops.math.euclidean_norm(x, 1), [5e30, 5e-30, 5, 0, np.inf, np.nan], rtol=1e-6)


def test_long_sums_do_not_drift():
    tenths = np.full(3_000_001, 0.1, f32)
    assert_allclose(ops.nn.l2_loss(tenths), 15_000.005, rtol=1e-5)
    assert_allclose(ops.math.euclidean_norm(tenths, 0), 30_000.01**0.5, rtol=1e-5)
    columns = ops.array.broadcast_to(f32(0.1), [3_000_000, 2])
    assert_allclose(ops.math.sum(columns, 0), 300_000, rtol=1e-5)


def test_a_large_mean_is_taken_out_before_scaling():
    x = f32([1.7e9 - 128, 1.7e9 + 128]).reshape(1, 2, 1, 1)
    y = ops.nn.fused_batch_norm_v3(x, [1], [0], [1.7e9], [3600], is_training=False).y
    assert_allclose(y.numpy().ravel(), [-32 / 15, 32 / 15], rtol=1e-5)
    flat = np.full((1, 2, 2, 1), 0.3, f32)
    assert_array_equal(ops.image.adjust_contrastv2(flat, 1e9), flat)


@pytest.mark.parametrize("value", [1, 2.0**-149])
def test_the_transform_of_an_impulse_is_exactly_flat(value):
    for length in range(1, 50):
        impulse = np.eye(1, length, dtype=f32)[0] * f32(value)
        assert_array_equal(ops.signal.rfft(impulse, [length]), value)
        assert_array_equal(ops.signal.fft(impulse.astype(np.complex64)), value)


def test_log1p_of_a_small_complex_number():
    assert_allclose(ops.math.log1p(np.complex64(1e-10 + 1e-10j)), 1e-10 + 1e-10j, rtol=1e-6)


@pytest.mark.filterwarnings("error")
def test_roots_of_singular_matrices_raise_no_warning():
    roots = np.array([np.zeros((2, 2)), np.diag([0, 3]), [[1, 1], [1, 1]], [[1, -2], [2, 1]]])
    assert_allclose(ops.linalg.matrix_square_root(roots @ roots), roots, atol=1e-7)


def test_zero_times_infinity_is_nan_in_the_smallest_product():
    assert_array_equal(ops.linalg.mat_mul([[0.0]], [[np.inf, 1.0]]), [[np.nan, 0]])

"""What the recorded cases leave out of the nn ops: large inputs, and attrs they never combine."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from opwright import ArgumentError, Eager, Graph, ShapeError
from opwright_ops import Ops

nn = Ops.create(Eager().scope).nn
ONES = [1, 1, 1, 1]
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def whole_numbers(*shape, dtype=np.float64):
    """Small ones, so that sums are exact and maxima tie."""
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(dtype)


def windows(x, taps, strides, pads, fill, dilations=(1, 1)):
    """As `(batch, rows, columns, channels, *taps)`."""
    x = np.pad(x, [(0, 0), *pads, (0, 0)], constant_values=fill)
    spans = [(count - 1) * step + 1 for count, step in zip(taps, dilations, strict=True)]
    view = sliding_window_view(x, spans, (1, 2))
    return view[:, :: strides[0], :: strides[1], :, :: dilations[0], :: dilations[1]]


def check_convolution(shape, taps, groups, outputs, strides, dilations, pads, channels_first=False):
    """Hold Conv2D to its definition, and its backprops to being its adjoints."""
    depth = shape[3] // groups
    x, filter = whole_numbers(*shape), whole_numbers(*taps, depth, groups * outputs)
    view = windows(x, taps, strides, pads, 0, dilations)
    view = view.reshape(*view.shape[:3], groups, depth, *taps)
    grouped = filter.reshape(*taps, depth, groups, outputs)
    y = np.einsum("nyxgcij,ijcgo->nyxgo", view, grouped).reshape(*view.shape[:3], -1)
    order = [0, 3, 1, 2] if channels_first else [0, 1, 2, 3]
    x, y = x.transpose(order), y.transpose(order)
    attrs = {
        "strides": np.array([1, *strides, 1])[order],
        "dilations": np.array([1, *dilations, 1])[order],
        "padding": "EXPLICIT",
        "explicit_paddings": np.array([(0, 0), *pads, (0, 0)])[order].ravel(),
        "data_format": "NCHW" if channels_first else "NHWC",
    }
    np.testing.assert_array_equal(nn.conv2d(x, filter, **attrs), y)
    grad = whole_numbers(*y.shape)
    x_grad = nn.conv2d_backprop_input(x.shape, filter, grad, **attrs)
    filter_grad = nn.conv2d_backprop_filter(x, filter.shape, grad, **attrs)
    assert np.vdot(x_grad, x) == np.vdot(filter_grad, filter) == np.vdot(grad, y)


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


@quick
@given(
    size=pairs(7, 14),
    taps=pairs(1, 3),
    groups=st.sampled_from([1, 1, 3]),
    depth=st.sampled_from([1, 2, 5, 40]),
    outputs=st.integers(1, 3),
    strides=pairs(1, 4),
    dilations=pairs(1, 3),
    pads=st.tuples(pairs(0, 4), pairs(0, 4)),
    channels_first=st.booleans(),
)
def test_convolution_with_any_attrs(size, depth, **attrs):
    check_convolution((2, *size, attrs["groups"] * depth), **attrs)


@pytest.mark.parametrize(("taps", "stride"), [((3, 3), 1), ((5, 2), 2)])
def test_convolution_with_long_rows(taps, stride):
    check_convolution((3, 21, 60, 3), taps, 1, 4, (stride, stride), (1, 2), ((4, 1), (0, 3)))


@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize(
    ("shape", "groups"),
    [
        ((2, 75, 70, 32), 1),
        ((45, 20, 19, 16), 1),
        ((1, 301, 290, 2), 1),
        ((2, 75, 70, 24), 24),
        ((9, 15, 14, 160), 160),
    ],
)
def test_convolution_over_several_tiles(shape, groups, stride):
    check_convolution(shape, (3, 3), groups, 1, (stride, stride), (1, 1), [(1, 1), (0, 2)])


@pytest.mark.parametrize("shape", [(1, 57, 54, 64), (20, 12, 11, 64)])
@pytest.mark.parametrize("padding", ["SAME", "VALID"])
def test_wide_float32_convolutions_are_close_to_float64(shape, padding):
    rng = np.random.default_rng(0)
    x, filter = rng.random(shape), rng.normal(size=(3, 3, 64, 48))
    grad = rng.normal(size=nn.conv2d(x, filter, ONES, padding).shape)

    def all_three(x, filter, grad):
        yield nn.conv2d(x, filter, ONES, padding)
        yield nn.conv2d_backprop_input(x.shape, filter, grad, ONES, padding)
        yield nn.conv2d_backprop_filter(x, filter.shape, grad, ONES, padding)

    singles = all_three(*map(np.float32, (x, filter, grad)))
    for got, want in zip(singles, all_three(x, filter, grad), strict=True):
        np.testing.assert_allclose(got, want, atol=1e-5 * abs(want.numpy()).max())


@pytest.mark.parametrize("odd_value", [np.nan, np.inf, 1e9])
def test_an_odd_pixel_changes_only_the_outputs_that_read_it(odd_value):
    x, filter = np.ones((1, 32, 32, 64), np.float32), np.ones((3, 3, 64, 64), np.float32)
    x[0, 10, 10, 0] = odd_value
    y = nn.conv2d(x, filter, ONES, "VALID").numpy()
    assert np.count_nonzero(~np.isclose(y[..., 0], 9 * 64)) == 9


@pytest.mark.parametrize(("width", "stride", "outputs"), [(28, 1, 6), (27, 1, 1), (44, 2, 3)])
def test_convolution_with_few_outputs(width, stride, outputs):
    check_convolution((9, 20, width, 2), (3, 5), 1, outputs, (1, stride), (1, 1), [(1, 1), (2, 2)])
    x = np.ones((20, 20, width, 2))
    x[0, 5, 10, 0] = np.inf
    y = nn.conv2d(x, np.ones((3, 5, 2, outputs)), [1, 1, stride, 1], "SAME").numpy()
    assert not np.isnan(y).any()


@pytest.mark.parametrize("size", [3, 20_000])
def test_relu_of_negative_zero_is_zero(size):
    assert not np.signbit(nn.relu(np.full(size, -0.0, np.float32))).any()


def test_a_box_filter_counts_one_hot_neighbours_exactly():
    x = np.eye(64, dtype=np.float32)[np.random.default_rng(0).integers(0, 64, (1, 32, 32))]
    box = np.broadcast_to(np.eye(64, dtype=np.float32), (3, 3, 64, 64))
    counts = windows(x, (3, 3), (1, 1), [(1, 1)] * 2, 0).sum((4, 5))
    np.testing.assert_array_equal(nn.conv2d(x, box, ONES, "SAME"), counts)
    np.testing.assert_array_equal(nn.conv2d_backprop_input(x.shape, box, x, ONES, "SAME"), counts)
    pairs = nn.conv2d_backprop_filter(x, box.shape, x, ONES, "SAME").numpy()
    np.testing.assert_array_equal(pairs[1, 1], np.diag(x.sum((0, 1, 2))))


def test_blank_pixels_give_exact_zeros():
    x = np.ones((1, 32, 32, 64), np.float32)
    x[:, 9:14] = 0
    y = nn.conv2d(x, whole_numbers(3, 3, 64, 64, dtype=np.float32) / 7, ONES, "SAME")
    assert not y.numpy()[:, 10:13].any()


def test_convolution_never_holds_all_its_patches():
    x, filter = np.ones((2, 128, 128, 16), np.float32), np.ones((7, 7, 16, 16), np.float32)
    tracemalloc.start()
    nn.conv2d(x, filter, ONES, "SAME")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * x.nbytes


def test_transposed_convolution_takes_only_a_height_and_width():
    filter, grad = whole_numbers(2, 2, 3, 4), whole_numbers(2, 2, 3, 4)
    short, full = (
        nn.conv2d_transpose(sizes, filter, grad, [1, 2, 2, 1], "SAME")
        for sizes in ([4, 5], [2, 4, 5, 3])
    )
    np.testing.assert_array_equal(short, full)


@quick
@given(size=pairs(1, 12), taps=pairs(1, 20), strides=pairs(1, 12), channels_first=st.booleans())
def test_pools_with_any_window(size, taps, strides, channels_first):
    x = whole_numbers(2, *size, 3)
    spare = [max((n - 1) // s * s + k - n, 0) for n, k, s in zip(size, taps, strides, strict=True)]
    view = windows(x, taps, strides, [(n // 2, n - n // 2) for n in spare], np.nan)
    flat = view.reshape(*view.shape[:4], -1)
    order = [0, 3, 1, 2] if channels_first else [0, 1, 2, 3]
    window = [np.array([1, *steps, 1])[order] for steps in (taps, strides)]
    attrs = {"padding": "SAME", "data_format": "NCHW" if channels_first else "NHWC"}
    x, means, maxima = (a.transpose(order) for a in (x, np.nanmean(flat, -1), np.nanmax(flat, -1)))
    np.testing.assert_allclose(nn.avg_pool(x, *window, **attrs), means)
    np.testing.assert_array_equal(nn.max_pool(x, *window, **attrs), maxima)
    grad = whole_numbers(*means.shape)
    spread = nn.avg_pool_grad(x.shape, grad, *window, **attrs)
    assert np.vdot(spread, x) == pytest.approx(np.vdot(grad, means))
    routed = nn.max_pool_grad(x, maxima, grad, *window, **attrs)
    assert np.vdot(routed, x) == np.vdot(grad, maxima)


@pytest.mark.parametrize("shape", [(2, 91, 90, 32), (70, 12, 12, 16)])
@pytest.mark.parametrize("stride", [2, 3])
def test_max_pool_grad_follows_argmax_on_large_inputs(shape, stride):
    x, window = whole_numbers(*shape), ([1, 2, 2, 1], [1, stride, stride, 1], "VALID")
    x[0, 1, 1] = np.nan
    y, argmax = nn.max_pool_with_argmax(x, *window)
    grad = whole_numbers(*y.shape)
    wanted = nn.max_pool_grad_with_argmax(x, grad, argmax, *window)
    np.testing.assert_array_equal(nn.max_pool_grad(x, y, grad, *window), wanted)


@pytest.mark.parametrize("shape", [(1, 151, 150, 32), (90, 15, 14, 32)])
@pytest.mark.parametrize("data_format", ["NHWC", "NCHW"])
def test_pools_over_several_tiles(shape, data_format):
    order = ["NHWC".index(letter) for letter in data_format]
    x = whole_numbers(*shape)
    means = np.nanmean(windows(x, (3, 3), (2, 2), [(1, 1), (0, 1)], np.nan), (4, 5))
    window = np.array([1, 3, 3, 1])[order], np.array([1, 2, 2, 1])[order], "SAME"
    pooled = nn.avg_pool(x.transpose(order), *window, data_format=data_format)
    np.testing.assert_allclose(pooled, means.transpose(order))


def test_a_huge_window_costs_no_more_than_the_image():
    x, window = whole_numbers(1, 3, 3, 1), [1, 10**9, 10**9, 1]
    assert (nn.max_pool_with_argmax(x, window, ONES, "SAME").output.numpy() == x.max()).all()


def test_argmax_is_never_in_the_padding_and_finds_nan():
    x = np.float32([-np.inf, -np.inf, -np.inf, np.nan]).reshape(1, 1, 4, 1)
    argmax = nn.max_pool_with_argmax(x, [1, 3, 3, 1], ONES, "SAME").argmax
    assert argmax.numpy().ravel().tolist() == [0, 0, 3, 3]


def test_max_pool_of_packed_channels():
    x, window = whole_numbers(1, 2, 4, 6, 4, dtype=np.int8), [1, 1, 2, 2]
    pooled = nn.max_pool(x, window, window, "VALID", data_format="NCHW_VECT_C")
    np.testing.assert_array_equal(pooled, x.reshape(1, 2, 2, 2, 3, 2, 4).max((3, 5)))


def test_a_window_in_the_wrong_layout_is_refused():
    with pytest.raises(ArgumentError, match=r"ksize is \[1, 2, 2, 1\].* N and C in NCHW"):
        nn.avg_pool(np.ones((1, 4, 4, 4)), [1, 2, 2, 1], ONES, "VALID", data_format="NCHW")


def test_a_gradient_of_the_wrong_shape_is_refused():
    with pytest.raises(ShapeError, match=r"must have shape \(1, 3, 3, 1\)"):
        nn.avg_pool_grad([1, 4, 4, 1], np.ones((1, 2, 2, 1)), [1, 2, 2, 1], ONES, "VALID")


def test_an_argmax_outside_the_image_is_refused():
    x = np.ones((2, 1, 1, 1))
    with pytest.raises(ArgumentError, match="argmax"):
        nn.max_pool_grad_with_argmax(x, x, np.ones(x.shape, np.int64), ONES, ONES, "VALID")


@pytest.mark.parametrize("shape", [(7, 3), (2, 3, 5), (31, 3, 17, 19), (2, 3, 4, 40, 41)])
def test_bias_goes_on_axis_1_at_any_rank_and_size(shape):
    x, bias = whole_numbers(*shape), np.array([10.0, 20, 30])
    last = np.ascontiguousarray(np.moveaxis(x, 1, -1))
    np.testing.assert_array_equal(nn.bias_add(last, bias), last + bias)
    first = nn.bias_add(x, bias, data_format="NCHW")
    np.testing.assert_array_equal(np.moveaxis(first.numpy(), 1, -1), last + bias)


def test_bias_tells_the_number_of_channels():
    scope = Graph().scope
    x = scope.placeholder(np.float32, shape=(None, None, 5))
    assert Ops.create(scope).nn.bias_add(x, [1, 2], data_format="NCHW").shape == (None, 2, 5)


@pytest.mark.parametrize("k", [1, 2, 5, 30])
def test_top_k_ranks_nan_first_and_ties_by_position(k):
    x = whole_numbers(3, 40)
    x[0, [4, 9, 30]] = np.nan
    wanted = np.argsort(-np.nan_to_num(x, nan=np.inf), kind="stable")[:, :k]
    np.testing.assert_array_equal(nn.top_k(x, k).indices, wanted)


def test_top_k_refuses_indices_that_would_overflow():
    with pytest.raises(ArgumentError, match="index_type is int16"):
        nn.top_k(np.zeros(40_000), 1, index_type=np.int16)


def test_in_top_k_is_false_for_a_target_that_is_no_class():
    assert nn.in_top_k(np.ones((3, 2), np.float32), [-1, 1, 2], 2).numpy().tolist() == [0, 1, 0]

"""What the recorded cases miss: the paths for large arrays, partly known shapes, and corners."""

import operator

import numpy as np
import opwright
import pytest
import scipy.special
from hypothesis import given, settings
from hypothesis import strategies as st
from opwright import ArgumentError, DTypeError, Eager, Graph, Session, ShapeError
from opwright_ops import Ops

SCOPE = Eager().scope
math = Ops.create(SCOPE).math
NARROW = [np.float16, opwright.bfloat16]
LARGE = 70_001


def integers(shape, dtype, low=-4, high=5, seed=0):
    return np.random.default_rng(seed).integers(low, high, shape).astype(dtype)


def assert_same(operand, expected):
    np.testing.assert_array_equal(operand.numpy(), expected, strict=True)


@st.composite
def reductions(draw):
    sizes = st.sampled_from([1, 2, 3, 7, 50, 211, 4099])
    shape = draw(st.lists(sizes, min_size=1, max_size=4).filter(lambda s: np.prod(s) < 500_000))
    return shape, draw(st.lists(st.integers(-len(shape), -1), unique=True))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(reductions(), st.sampled_from([np.float32, np.int32]), st.booleans())
def test_every_reduction_strategy_agrees_with_numpy(reduction, dtype, keep_dims):
    shape, axes = reduction
    x = integers(shape, dtype, -20, 21)
    for op, ufunc in ((math.sum, np.add), (math.max, np.maximum)):
        expected = ufunc.reduce(x, tuple(axes), dtype, keepdims=keep_dims)
        assert_same(op(x, axes, keep_dims=keep_dims), expected)
    odd = np.int32(x) | 1  # whose product wraps around, but never to zero
    assert_same(math.prod(odd, axes), odd.prod(tuple(axes), np.int32))


@pytest.mark.parametrize("shape", [(1_000_000,), (500_000, 2), (20_000, 50)])
def test_long_sums_do_not_drift(shape):
    means = math.mean(np.full(shape, 0.1, np.float32), 0).numpy()
    np.testing.assert_allclose(means, 0.1, rtol=1e-5)


@pytest.mark.parametrize("dtype", NARROW)
def test_narrow_floats_are_added_in_float32(dtype):
    ones, ids = np.ones(4096, dtype), np.zeros(4096, np.int32)
    totals = [
        math.sum(ones, 0),
        math.cumsum(ones, 0)[-1],
        math.segment_sum(ones, ids),
        math.unsorted_segment_sum(ones, ids, 1),
        math.sparse_segment_sum(ones, ids, ids),
    ]
    assert [float(total) for total in totals] == [4096] * 5


@pytest.mark.parametrize("shape", [(LARGE,), (20_000, 3), (40, 600)])
def test_segments_of_any_width(shape):
    data, ids = integers(shape, np.float32), integers(shape[0], np.int16, -1, 5, seed=1)
    expected = np.stack([data[ids == each].sum(0) for each in range(6)])
    assert_same(math.unsorted_segment_sum(data, ids, 6), expected)
    order = np.argsort(ids)[np.sum(ids < 0) :]
    assert_same(math.sparse_segment_sum(data, order, ids[order].astype(int)), expected[:5])


@pytest.mark.parametrize("width", [0, 1, 9])
@pytest.mark.parametrize("sizes", [[3000], [2, 0, 1, 5] * 30, [0, 900, 3, 1, 0, 200, 2, 3, 3]])
def test_sorted_segments_of_uneven_sizes(sizes, width):
    data, ids = integers((sum(sizes), width), np.int16, 1, 99), np.repeat(range(len(sizes)), sizes)
    runs = np.split(data, np.cumsum(sizes)[:-1])
    assert_same(math.segment_sum(data, ids), np.stack([run.sum(0, np.int16) for run in runs]))
    assert_same(math.segment_max(data, ids), np.stack([run.max(0, initial=0) for run in runs]))


@pytest.mark.parametrize(("shape", "axis"), [((20, 300), 0), ((300, 4), 1), ((2, 20, 300), 1)])
def test_scans_of_wide_slices(shape, axis):
    x = integers(shape, np.int32)
    expected = np.flip(np.flip(x, axis).cumsum(axis, np.int32), axis) - x
    assert_same(math.cumsum(x, axis, exclusive=True, reverse=True), expected)


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32, np.complex64, np.complex128])
@pytest.mark.parametrize("other_shape", [(), (LARGE,), (2, 1)])
@pytest.mark.parametrize("other", [0, -3])
def test_large_selections(dtype, other_shape, other):
    condition, chosen = integers(LARGE, np.int8, seed=1) > 0, integers(LARGE, dtype)
    other = np.full(other_shape, other, dtype)
    assert_same(math.select_v2(condition, chosen, other), np.where(condition, chosen, other))


@pytest.mark.parametrize("dtype", [np.float32, *NARROW])
def test_kernels_that_work_in_blocks_broadcast(dtype):
    x, y = integers((3, 1), dtype), integers(LARGE, dtype, 0, 3)
    expected = np.where(y == 0, 0, x / np.where(y == 0, np.ones((), dtype), y)).astype(dtype)
    assert_same(math.div_no_nan(x, y), expected)


@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("erf", scipy.special.erf),
        ("erfc", scipy.special.erfc),
        ("erfinv", scipy.special.erfinv),
        ("bessel_i0", scipy.special.i0),
        ("bessel_i1", scipy.special.i1),
        ("bessel_i0e", scipy.special.i0e),
        ("bessel_i1e", scipy.special.i1e),
        ("sigmoid", scipy.special.expit),
    ],
)
def test_float32_special_functions_are_accurate_everywhere(name, exact):
    spans = [np.linspace(0, 12, LARGE), np.logspace(-30, 38, 2000), 1 - np.logspace(-8, -1, 500)]
    x = np.concatenate([*spans, [np.nan]], dtype=np.float32)
    x = np.concatenate([x, -x])
    with np.errstate(over="ignore"):
        expected = exact(x.astype(np.float64)).astype(np.float32)
    tolerance = 5e-6 if name == "erfc" else 2e-6
    np.testing.assert_allclose(getattr(math, name)(x).numpy(), expected, tolerance, 1e-37)


@pytest.mark.parametrize("exponent", [-3, -2, 0, 1, 2, 3, 4, 5, 2.5])
def test_scalar_exponents(exponent):
    x = np.float32([-np.inf, -2.5, -0.0, 0, 1.5, np.inf, np.nan])
    with np.errstate(all="ignore"):
        expected = np.float_power(x, np.full(x.shape, exponent))
    np.testing.assert_allclose(math.pow(x, exponent).numpy(), expected, rtol=1e-6)


def test_many_values_in_few_buckets():
    x = np.append(integers(LARGE, np.float32), np.float32("nan"))
    assert_same(math.bucketize(x, [-1, 0, 0, 2.5]), np.int32(np.digitize(x, [-1, 0, 0, 2.5])))


def test_long_sequences():
    assert_same(math.range(LARGE, 0, -3), np.arange(LARGE, 0, -3, np.int32))
    assert_same(math.lin_space(0.0, LARGE - 1, LARGE), np.arange(LARGE, dtype=np.float32))


def test_corners():
    assert_same(math.arg_max([[1, np.nan, 3], [np.nan, 3, 1]], 1), np.int64([2, 1]))
    assert_same(math.arg_min([np.nan, 3, 1], 0), np.int64(2))
    assert_same(math.clip_by_value([0, 9], 5, 2), np.int32([5, 5]))
    assert_same(math.mean([2**31 - 1] * 2, 0), np.int32(2**31 - 1))
    assert_same(math.div([-(2**31), -1, 1], [3, 2, -2]), np.int32([-715827882, 0, 0]))
    assert_same(math.reciprocal([1, -1, 2, -2]), np.int32([1, -1, 0, 0]))
    assert_same(math.range(np.int8(-128), 127, 127), np.int8([-128, -1, 126]))
    assert_same(math.approximate_equal(np.int8([127, 3]), np.int8([-128, 3])), [False, True])
    assert_same(math.floor_div([3 - 3j], 2), np.complex64([1 - 2j]))
    assert_same(math.cast(1.999, opwright.bfloat16, Truncate=True), opwright.bfloat16(1.9921875))
    assert_same(math.segment_max([-np.inf], [1]), np.float32([0, -np.inf]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: math.truncate_div([1], [0]), ArgumentError, "divided by zero"),
        (lambda: math.truncate_mod([1], [0]), ArgumentError, "divided by zero"),
        (lambda: math.reciprocal([0]), ArgumentError, "divided by zero"),
        (lambda: SCOPE.constant(7) / 2, DTypeError, "Use //"),
        (lambda: math.cast("1", np.int32), DTypeError, "only numbers"),
        (lambda: math.range(0.0, np.inf, 1.0), ArgumentError, "no finite length"),
        (lambda: math.sum([[1]], [[0]]), ShapeError, "scalar or a vector"),
        (lambda: math.arg_max(np.ones(LARGE), 0, output_type=np.int16), ShapeError, "too long"),
        (lambda: math.histogram_fixed_width([np.nan], [0.0, 1.0], 2), ArgumentError, "NaN"),
        (lambda: math.unsorted_segment_sum([1], [0], -1), ArgumentError, "num_segments is -1"),
        (lambda: math.segment_sum([1, 2], [1, 0]), ArgumentError, r"segment_ids\[1\] is 0 after"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("names", "x", "y"),
    [
        ("add sub mul truediv floordiv mod pow lt le gt ge", np.float32([7, -7, 2]), np.float32(2)),
        ("add sub mul floordiv mod pow", np.int32([7, -7]), np.int32(2)),
        ("and_ or_", np.array([True, False]), np.array([[True], [False]])),
    ],
)
def test_binary_operators_match_numpy(names, x, y):
    for function in map(vars(operator).get, names.split()):
        assert_same(function(SCOPE.constant(x), y), function(x, y))
        assert_same(function(x, SCOPE.constant(y)), function(x, y))


def test_unary_operators():
    assert_same(-abs(SCOPE.constant([1, -2])), np.int32([-1, -2]))
    assert_same(~SCOPE.constant([True, False]), [False, True])


@pytest.mark.parametrize(
    ("arithmetic", "expected"),
    [
        (lambda m, s: s * [1, 2, 2] + 1, (None, 9, 13)),
        (lambda m, s: m.maximum(-(-s // 4), 2), (None, 2, 2)),
        (lambda m, s: m.cast(m.ceil(m.cast(s, np.float32) * 1.3), np.int64), (None, 6, 8)),
        (lambda m, s: m.select_v2(s > 5, 1, s), (None, 4, 1)),
        (lambda m, s: m.prod(s[1:], 0, keep_dims=True), (24,)),
        (lambda m, s: m.prod(s * [[1], [2]], 0), (None, 32, 72)),
        (lambda m, s: m.prod(s, 0, keep_dims=True), (None,)),
    ],
)
def test_static_shapes_see_through_arithmetic(arithmetic, expected):
    graph = Graph()
    ops = Ops.create(graph.scope)
    sizes = ops.array.shape(graph.scope.placeholder(np.float32, (None, 4, 6)))
    assert ops.array.fill(arithmetic(ops.math, sizes), 0).shape == expected


def test_equality_of_shapes_that_may_clash_has_no_static_rank():
    graph = Graph()
    x = graph.scope.placeholder(np.int32, (None,))
    same = Ops.create(graph.scope).math.equal(x, [1, 2], incompatible_shape_error=False)
    assert same.shape is None
    assert Session(graph).run(same, {x: [1, 2, 3]}).tolist() is False
    assert Session(graph).run(same, {x: [1, 3]}).tolist() == [True, False]


def test_the_pole_of_digamma_at_zero():
    assert_same(math.digamma([0.0, -0.0, -1.0]), np.float32([-np.inf, -np.inf, np.nan]))
    assert_same(math.polygamma(0.0, [0.0]), np.float32([np.nan]))


def test_lin_space_keeps_its_ends_when_the_step_overflows():
    assert_same(math.lin_space(1.0, np.inf, 2), np.float32([1, np.inf]))


def test_the_sigmoid_of_a_far_complex_number_is_finite():
    x = np.array([-1000 + 1j, 1000 + 1j, -1 + 1j], np.complex64)
    got = Ops.create(Eager().scope).math.sigmoid(x).numpy()
    np.testing.assert_allclose(got, [0, 1, 1 / (1 + np.exp(1 - 1j))], atol=1e-6)

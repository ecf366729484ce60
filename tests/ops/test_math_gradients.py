"""Finite differences confirm the math ops' gradients, to second order."""

import numpy as np
import opwright
import pytest
from opwright import Eager, GradientError, Graph, Session, Tape, gradients
from opwright_ops import Ops

RANDOM = np.random.default_rng(0)


def real(*shape, low=0.2, high=0.9):
    return np.asarray(RANDOM.uniform(low, high, shape))


def complex_(*shape):
    return np.asarray(real(*shape) + 1j * real(*shape))


def call(name, *fixed, **attrs):
    return lambda m, *inputs: getattr(m, name)(*inputs, *fixed, **attrs)


UNARY = (
    "neg square reciprocal sqrt rsqrt exp expm1 log log1p sigmoid sin cos tan asin acos atan"
    " sinh cosh tanh asinh atanh"
)
SPECIAL = "abs erf erfc erfinv ndtri lgamma digamma bessel_i0 bessel_i1 bessel_i0e bessel_i1e"
BINARY = "add_v2 sub mul real_div div_no_nan mul_no_nan pow squared_difference xdivy xlogy xlog1py"
REAL_BINARY = "maximum minimum atan2 floor_mod truncate_mod"
BACKWARD = "sigmoid_grad tanh_grad reciprocal_grad sqrt_grad rsqrt_grad"
ZEROS = np.array([[2, 0, 3, 0.5], [0, 2, 0, 3], [0, 0, 0, 2], [1.5, 2, 3, 0.5]])
WIDE = {"Tout": np.float64}

CASES = {
    **{name: (call(name), real(3)) for name in f"{UNARY} {SPECIAL}".split()},
    **{f"complex {name}": (call(name), complex_(3)) for name in f"{UNARY} conj sign".split()},
    **{name: (call(name), real(2, 1, 3), real(2, 1)) for name in f"{BINARY} {REAL_BINARY}".split()},
    **{f"complex {name}": (call(name), complex_(2), complex_()) for name in BINARY.split()},
    **{name: (call(name), complex_(3), complex_(3)) for name in BACKWARD.split()},
    **{name: (call(name, **WIDE), complex_(3)) for name in ("real", "imag", "angle")},
    **{
        f"{name} {axes} {keep}": (call(name, axes, keep_dims=keep), real(2, 3, 2))
        for name in ("sum", "mean", "prod", "max", "euclidean_norm")
        for axes, keep in (([-1, 0], False), (1, True), ([], False))
    },
    **{
        f"{name} {flag}": (call(name, -1, exclusive=flag, reverse=flag), ZEROS)
        for name in ("cumsum", "cumprod", "cumulative_logsumexp")
        for flag in (False, True)
        if (name, flag) != ("cumulative_logsumexp", True)
    },
    **{
        f"segment {name}": (call(f"segment_{name}", [0, 0, 2, 2]), real(4, 2))
        for name in ("sum", "mean", "prod", "max")
    },
    **{
        f"unsorted {name}": (call(f"unsorted_segment_{name}", [1, -1, 0, 1], 2), real(4, 2))
        for name in ("sum", "prod", "min")
    },
    **{
        f"sparse {name}": (call(f"sparse_segment_{name}", [2, 0, 2], [0, 2, 2]), real(3, 2))
        for name in ("sum", "mean", "sqrt_n")
    },
    "exclusive logsumexp": (
        lambda m, x: m.exp(m.cumulative_logsumexp(x, 0, exclusive=True)),
        real(4),
    ),
    "acosh": (call("acosh"), 1 + real(3)),
    "complex_abs": (call("complex_abs", **WIDE), complex_(3)),
    "complex": (call("complex", Tout=np.complex128), real(2, 1), real(3)),
    "complex to real": (call("cast", np.float64), complex_(3)),
    "complex prod": (call("prod", 0), complex_(3, 2)),
    "complex cumprod": (call("cumprod", 0), complex_(3)),
    "complex norm": (call("euclidean_norm", 0), complex_(3, 2)),
    "prod at zeros": (call("prod", 1), ZEROS),
    "segment prod at zeros": (call("segment_prod", [0, 0, 0, 0]), ZEROS.T),
    "xlogy at zero": (call("xlogy"), np.zeros(2), real(2)),
    "bessel_i1 at zero": (call("bessel_i1"), np.zeros(1)),
    "clip": (call("clip_by_value"), real(9), np.array(0.4), real(9, low=0.3)),
    "select": (lambda m, t, e: m.select([True, False], t, e), real(2, 3), real(2, 3)),
    "select_v2": (lambda m, t, e: m.select_v2([[True], [False]], t, e), real(3), real()),
    "add_n": (lambda m, x, y: m.add_n([x, x, y]), real(2), real(2)),
    "lin_space": (call("lin_space", 4), real(), real()),
    "range": (lambda m, start, delta: m.range(start, 3.0, delta), np.array(0.1), np.array(0.8)),
    "igamma": (lambda m, x: m.igammac([[0.5], [3.0]], x), real(3)),
    "betainc": (lambda m, x: m.betainc(2.0, 0.5, x), real(3)),
    "zeta": (lambda m, q: m.zeta(2.5, q), real(3)),
}


def projected(scope, values, seed):
    """A real scalar that depends, not linearly, on every element of `values`."""
    ops, random = Ops.create(scope), np.random.default_rng(seed)
    math, terms = ops.math, []
    for value in values:
        parts = [value]
        if value.dtype is np.complex128:
            parts = [math.real(value, **WIDE), math.imag(value, **WIDE)]
        for part in parts:
            flat = ops.array.reshape(part, [-1])
            weights = scope.constant(random.normal(size=64))[: ops.array.size(flat)]
            terms.append(math.sum(math.sin(flat * weights + 0.3), 0))
    return math.add_n(terms)


def graph_orders(function, arrays, describe):
    """A function from arrays to each order's scalar and that scalar's gradients."""
    graph = Graph()
    xs = [graph.scope.placeholder(a.dtype, describe(a)) for a in arrays]
    values, orders = [function(Ops.create(graph.scope).math, *xs)], []
    for order in range(2):
        scalar = projected(graph.scope, values, order)
        values = gradients(graph.scope, scalar, xs)
        orders.append([scalar, *values])
    session = Session(graph)
    return lambda given: [session.run(each, dict(zip(xs, given, strict=True))) for each in orders]


def eager_orders(function):
    def evaluate(given):
        scope = Eager().scope
        xs = [scope.constant(a) for a in given]
        with Tape() as outer:
            with Tape() as inner:
                first = projected(scope, [function(Ops.create(scope).math, *xs)], 0)
            slopes = inner.gradients(first, xs)
            second = projected(scope, slopes, 1)
        orders = [[first, *slopes], [second, *outer.gradients(second, xs)]]
        return [[each.numpy() for each in order] for order in orders]

    return evaluate


MODES = {
    "known shapes": lambda f, arrays: graph_orders(f, arrays, lambda a: a.shape),
    "unknown sizes": lambda f, arrays: graph_orders(f, arrays, lambda a: [None] * a.ndim),
    "unknown ranks": lambda f, arrays: graph_orders(f, arrays, lambda a: None),
    "eager": lambda f, arrays: eager_orders(f),
}


# The quick run takes each case in one mode, in turn; the slow run takes the other modes.
CASES_IN_MODES = [
    pytest.param(case, mode, marks=[pytest.mark.slow] if (row - column) % len(MODES) else [])
    for row, case in enumerate(CASES)
    for column, mode in enumerate(MODES)
]


@pytest.mark.parametrize(("case", "mode"), CASES_IN_MODES)
def test_gradients_match_finite_differences(case, mode):
    function, *arrays = CASES[case]
    evaluate = MODES[mode](function, arrays)
    random = np.random.default_rng(1)
    steps = [random.normal(size=(*a.shape, 2)) @ [1e-6, 1e-6j] for a in arrays]
    steps = [s if np.iscomplexobj(a) else s.real for a, s in zip(arrays, steps, strict=True)]
    here, ahead, behind = (
        evaluate([np.asarray(a + sign * s) for a, s in zip(arrays, steps, strict=True)])
        for sign in (0, 1, -1)
    )
    for (_, *grads), (high, *_), (low, *_) in zip(here, ahead, behind, strict=True):
        assert [g.shape for g in grads] == [a.shape for a in arrays]
        change = sum(np.vdot(g, s).real for g, s in zip(grads, steps, strict=True))
        assert change == pytest.approx((high - low) / 2, rel=1e-5, abs=1e-13)


def gradient_of(function, *arrays):
    graph = Graph()
    xs = [graph.scope.constant(a) for a in arrays]
    y = function(Ops.create(graph.scope).math, *xs)
    return Session(graph).run(gradients(graph.scope, y, xs))


def test_axes_may_be_fed():
    graph = Graph()
    x = graph.scope.constant(np.arange(1.0, 7).reshape(2, 3))
    axes = graph.scope.placeholder(np.int64, [None])
    math = Ops.create(graph.scope).math
    grads = [gradients(graph.scope, op(x, axes), x)[0] for op in (math.mean, math.prod, math.max)]
    mean, prod, most = Session(graph).run(grads, {axes: np.array([-1])})
    np.testing.assert_allclose(mean, np.full((2, 3), 1 / 3))
    assert prod.tolist() == [[6, 3, 2], [30, 24, 20]]
    assert most.tolist() == [[0, 0, 1], [0, 0, 1]]


@pytest.mark.parametrize(
    ("shapes", "added"),
    [
        ([(None, 3), (3,)], []),
        ([None, ()], []),
        ([(2, 3), (2, 3)], []),
        ([(3,), (None, 3)], ["Sum"]),
        ([(None, 1), (3,)], ["Sum"]),
    ],
)
def test_static_shapes_spare_the_work_of_undoing_a_broadcast(shapes, added):
    graph = Graph()
    x, y = (graph.scope.placeholder(np.float32, shape) for shape in shapes)
    z, seed = x + y, graph.scope.placeholder(np.float32, None)
    before = set(graph.operations())
    gradients(graph.scope, z, x, seeds=[seed])
    assert [op.type for op in graph.operations() if op not in before and op.inputs] == added


@pytest.mark.parametrize("name", ["xdivy", "xlogy", "div_no_nan", "mul_no_nan", "pow"])
def test_zeros_that_an_op_guards_against_give_zero_gradients(name):
    assert gradient_of(call(name), np.float32(0), np.float32(0)) == [0, 0]


@pytest.mark.parametrize("dtype", [np.float16, opwright.bfloat16])
def test_narrow_floats_pass_through_ops_that_only_take_wide_ones(dtype):
    one = np.ones((), dtype)
    assert float(gradient_of(call("digamma"), one)[0]) == pytest.approx(np.pi**2 / 6, rel=0.01)
    assert float(gradient_of(call("igamma"), one, one)[0]) == pytest.approx(-0.4317, rel=0.01)


@pytest.mark.parametrize(("name", "count", "unknown"), [("betainc", 3, "a"), ("zeta", 2, "x")])
def test_a_gradient_without_a_formula_is_an_error(name, count, unknown):
    with pytest.raises(GradientError, match=f"not for {unknown}"):
        gradient_of(call(name), *[np.float32(0.5)] * count)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.complex64])
@pytest.mark.parametrize("name", ["sqrt", "rsqrt", "reciprocal"])
def test_an_infinite_slope_that_is_masked_out_gives_no_nan(name, dtype):
    def masked(m, x):
        return m.select_v2([False, True], getattr(m, name)(x), 0)

    (grad,) = gradient_of(masked, np.array([0, 1], dtype))
    assert grad.tolist() == [0, {"sqrt": 0.5, "rsqrt": -0.5, "reciprocal": -1}[name]]


IDS = np.zeros(1 << 18, np.int32)
ROWS = np.arange(len(IDS))


@pytest.mark.parametrize("size", [len(IDS), None])
@pytest.mark.parametrize(
    ("name", "fixed", "share"),
    [
        ("mean", [0], 2**-18),
        ("max", [0], 2**-18),
        ("segment_mean", [IDS], 2**-18),
        ("segment_max", [IDS], 2**-18),
        ("sparse_segment_mean", [ROWS, IDS], 2**-18),
        ("sparse_segment_sqrt_n", [ROWS, IDS], 2**-9),
    ],
)
def test_a_gradient_is_shared_among_more_elements_than_float16_can_count(name, fixed, share, size):
    graph = Graph()
    x = graph.scope.placeholder(np.float16, (size,))
    y = call(name, *fixed)(Ops.create(graph.scope).math, x)
    (grad,) = Session(graph).run(gradients(graph.scope, y * 1024, x), {x: IDS.astype(np.float16)})
    assert (grad == 1024 * share).all()

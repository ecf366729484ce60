"""Checks the first and second derivatives of a function of operands, in either mode."""

import numpy as np
from opwright import Eager, Graph, Session, Tape, gradients
from opwright_ops import Ops
from opwright_testing.differences import Differences

STATIC_SHAPES = {
    "graph": lambda array: array.shape,
    "unknown sizes": lambda array: (None,) * array.ndim,
    "unknown ranks": lambda array: None,
}
MODES = [*STATIC_SHAPES, "eager"]
TOLERANCES = {8: 1e-6, 4: 1e-2}  # by the bytes in a float


def spaced(*shape, dtype=np.float64, low=-2.0, high=2.0, seed=0):
    """Distinct values in a shuffled order, so that a small step changes no maximum."""
    count = int(np.prod(shape))
    steps = (np.random.default_rng(seed).permutation(count) + 0.37) / count
    return (low + (high - low) * steps).reshape(shape).astype(dtype)


def total(scope, x):
    ops = Ops.create(scope)
    return ops.math.sum(ops.array.reshape(x, [-1]), 0)


def check_gradients(build, *shapes, mode):
    """Check `build(scope, *operands)` in one mode, on float64 values near 1."""
    arrays = [np.random.default_rng(k).uniform(0.5, 1.5, s) for k, s in enumerate(shapes, 10)]
    _check(_derivatives(build, arrays, mode), arrays)


def check_derivatives(function, *arrays):
    """Check `function(ops, *operands)` on these arrays, in every mode."""
    runs = [_derivatives(lambda s, *xs: function(Ops.create(s), *xs), arrays, m) for m in MODES]
    expected = _check(runs[0], arrays)
    tolerance = max(np.finfo(each.dtype).eps for each in expected) ** 0.5
    for mode, run in zip(MODES[1:], runs[1:], strict=True):
        for got, want in zip(_gradients_of(run(arrays)), expected, strict=True):
            np.testing.assert_allclose(got, want, 0, tolerance * abs(want).max(), err_msg=mode)


def _gradients_of(orders):
    return [grad for _, grads in orders for grad in grads]


def _check(run, arrays):
    orders = run(arrays)
    size = min(each.itemsize for each in (*arrays, *orders[0][0]))
    for order, (_, grads) in enumerate(orders):
        for at, (array, grad) in enumerate(zip(arrays, grads, strict=True)):

            def terms(moved, order=order, at=at):
                return run([*arrays[:at], moved, *arrays[at + 1 :]])[order][0]

            assert grad.shape == array.shape
            direction = spaced(*array.shape, dtype=array.dtype, low=-1, high=1, seed=3)
            claimed = float(np.vdot(grad, direction))
            slope = Differences(terms, array, size, TOLERANCES[size]).judge(direction, claimed)
            assert slope, f"order {order + 1}, input {at}: not smooth enough to tell"
            assert slope.admits(claimed), f"order {order + 1}, input {at}: {claimed}, not {slope}"
    return _gradients_of(orders)


def _derivatives(build, arrays, mode):
    """A function of arrays that gives, for each order, some terms and the gradients of their sum.

    The first terms are the sines of the outputs, so that linear ops have curvature. The second are
    the first gradients, weighted.
    """
    weights = [spaced(*x.shape, dtype=x.dtype, low=0.5, high=1.5, seed=1) for x in arrays]

    def first(scope, xs):
        ys = build(scope, *xs)
        return [Ops.create(scope).math.sin(y) for y in (ys if isinstance(ys, list) else [ys])]

    def second(grads):
        return [grad * weight for grad, weight in zip(grads, weights, strict=True)]

    def eagerly(values):
        scope = Eager().scope
        xs = [scope.constant(value) for value in values]
        with Tape() as outer:
            with Tape() as inner:
                ys = first(scope, xs)
            zs = second(dy := inner.gradients(ys, xs))
        orders = (ys, dy), (zs, outer.gradients(zs, xs))
        return [[[each.numpy() for each in group] for group in order] for order in orders]

    if mode == "eager":
        return eagerly
    graph = Graph()
    xs = [graph.scope.placeholder(x.dtype, STATIC_SHAPES[mode](x)) for x in arrays]
    ys = first(graph.scope, xs)
    zs = second(dy := gradients(graph.scope, ys, xs))
    fetches = [[ys, dy], [zs, gradients(graph.scope, zs, xs)]]
    session = Session(graph)
    has_state = any(op.call.has_state for op in graph.operations())
    # A new session starts seeded random ops again, so that every run sees the same numbers.
    return lambda values: (Session(graph) if has_state else session).run(
        fetches, dict(zip(xs, values, strict=True))
    )

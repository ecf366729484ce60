"""Holds the first and second derivatives of a function of operands to finite differences."""

import numpy as np
from opwright import Eager, Graph, Session, Tape, gradients
from opwright_ops import Ops

STEP_AND_TOLERANCE = {np.float64: (1e-6, 1e-6), np.float32: (1e-3, 2e-2)}
KNOWLEDGE = {
    "shapes": lambda array: array.shape,
    "ranks": lambda array: (None,) * array.ndim,
    "nothing": lambda array: None,
}


def spaced(*shape, dtype=np.float64, low=-2.0, high=2.0, seed=0):
    """Distinct values in a shuffled order, so that a small step changes no maximum."""
    count = int(np.prod(shape))
    steps = (np.random.default_rng(seed).permutation(count) + 0.37) / count
    return (low + (high - low) * steps).reshape(shape).astype(dtype)


def check_derivatives(function, *arrays):
    """Check `function(ops, *operands)` with shapes known and unknown, and on a tape."""
    scope = Eager().scope
    sample = _curved(function, scope, map(scope.constant, arrays))
    weights = [spaced(*y.shape, dtype=y.dtype, seed=1) for y in sample]
    mixes = [spaced(*x.shape, dtype=x.dtype, seed=2) for x in arrays]
    taped = _on_tapes(function, arrays, weights, mixes)
    step, tolerance = max(STEP_AND_TOLERANCE[x.dtype.type] for x in [*arrays, *weights])
    for known, shape_of in KNOWLEDGE.items():
        graph = Graph()
        xs = [graph.scope.placeholder(x.dtype.type, shape=shape_of(x)) for x in arrays]
        ys = _curved(function, graph.scope, xs)
        first = gradients(graph.scope, ys, xs, seeds=weights)
        second = gradients(graph.scope, first, xs, seeds=mixes)
        session, feeds = Session(graph), dict(zip(xs, arrays, strict=True))
        for got, want in zip(session.run([*first, *second], feeds), taped, strict=True):
            scale = tolerance / 100 * abs(want).max()
            np.testing.assert_allclose(got, want, atol=scale, err_msg=f"knowing {known}")
    for order, (outputs, seeds, grads) in enumerate([(ys, weights, first), (first, mixes, second)]):
        for index, (x, grad) in enumerate(zip(xs, session.run(grads, feeds), strict=True)):
            direction = spaced(*grad.shape, dtype=grad.dtype, low=-1, high=1, seed=3)
            ahead, behind = (
                _weighted(session.run(outputs, feeds | {x: feeds[x] + move * direction}), seeds)
                for move in (step, -step)
            )
            error = abs((ahead - behind) / (2 * step) - np.sum(grad * direction))
            limit = tolerance * np.linalg.norm(grad)
            assert error <= limit, f"order {order + 1}, input {index}: {error} > {limit}"


def _curved(function, scope, xs):
    """The squares of the outputs, which have second derivatives even if the function is linear."""
    ys = function(Ops.create(scope), *xs)
    return [y * y for y in (ys if isinstance(ys, list) else [ys])]


def _weighted(values, weights):
    return sum(np.sum(v.astype(np.float64) * w) for v, w in zip(values, weights, strict=True))


def _on_tapes(function, arrays, weights, mixes):
    scope = Eager().scope
    xs = [scope.constant(x) for x in arrays]
    with Tape() as outer:
        with Tape() as inner:
            ys = _curved(function, scope, xs)
        first = inner.gradients(ys, xs, seeds=weights)
    return [grad.numpy() for grad in [*first, *outer.gradients(first, xs, seeds=mixes)]]

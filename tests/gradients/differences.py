"""Runs one computation in either mode, and holds its gradients to finite differences."""

import numpy as np
from opwright import Eager, Graph, Session, Tape, gradients
from opwright_ops import Ops

MODES = ["graph", "unknown sizes", "unknown ranks", "eager"]


def total(scope, x):
    ops = Ops.create(scope)
    return ops.math.sum(ops.array.reshape(x, [-1]), 0)


def _noise(shape, seed):
    return np.random.default_rng(seed).uniform(0.5, 1.5, shape)


def derivatives(build, arrays, mode):
    """A function of arrays that gives `y`, its gradients, a scalar `z` made of those, and its own.

    `y` is the sum of the sines of `build(scope, *operands)`, so that linear ops have curvature.
    """

    def first(scope, xs):
        return total(scope, Ops.create(scope).math.sin(build(scope, *xs)))

    def second(scope, grads):
        assert all(grad is not None for grad in grads)
        terms = [total(scope, g * _noise(a.shape, 1)) for g, a in zip(grads, arrays, strict=True)]
        return Ops.create(scope).math.add_n(terms)

    def eagerly(values):
        scope = Eager().scope
        xs = [scope.constant(value) for value in values]
        with Tape() as outer:
            with Tape() as inner:
                y = first(scope, xs)
            dy = inner.gradients(y, xs)
            z = second(scope, dy)
        dz = outer.gradients(z, xs)
        return y.numpy(), [g.numpy() for g in dy], z.numpy(), [g.numpy() for g in dz]

    if mode == "eager":
        return eagerly
    graph = Graph()
    scope = graph.scope
    shapes = {"graph": lambda a: a.shape, "unknown sizes": lambda a: [None] * a.ndim}
    xs = [scope.placeholder(a.dtype, shapes.get(mode, lambda a: None)(a)) for a in arrays]
    y = first(scope, xs)
    dy = gradients(scope, y, xs)
    z = second(scope, dy)
    fetches = [y, dy, z, gradients(scope, z, xs)]
    # A new session starts seeded random ops again, so that every run sees the same numbers.
    return lambda values: Session(graph).run(fetches, dict(zip(xs, values, strict=True)))


def check_gradients(build, *shapes, mode, step=1e-6):
    arrays = [_noise(shape, seed) for seed, shape in enumerate(shapes, 10)]
    run = derivatives(build, arrays, mode)
    _, dy, _, dz = run(arrays)
    for position, array in enumerate(arrays):
        assert dy[position].shape == dz[position].shape == array.shape
        direction = np.random.default_rng(position).normal(size=array.shape)
        above, below = (
            run([a + sign * step * direction if a is array else a for a in arrays])
            for sign in (1, -1)
        )
        for order, grads in ((0, dy), (2, dz)):
            slope = (above[order] - below[order]) / (2 * step)
            np.testing.assert_allclose(
                np.vdot(grads[position], direction),
                slope,
                rtol=1e-5,
                atol=1e-6,
                err_msg=f"input {position}, order {order // 2 + 1}",
            )

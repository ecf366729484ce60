"""The optimisers' updates. Each checks all its variables before it changes any."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from opwright import Array, DType, Static, kernel, shape_rule

from opwright_kernels.state.cell import LOCK, cell_of, held_shape, write_together

_BLOCK = 1 << 14
"""Elements in a block: few enough that the temporaries of a step stay in the cache."""


@shape_rule("ResourceApplyGradientDescent")
def _descent_shape(var: Static, alpha: Static, delta: Static, *, T: DType) -> None:
    held_shape(var, T, delta.shape)


@shape_rule("ResourceApplyMomentum", "ResourceApplyKerasMomentum")
def _momentum_shape(
    var: Static, accum: Static, lr: Static, grad: Static, momentum: Static, *, T: DType
) -> None:
    for handle in (var, accum):
        held_shape(handle, T, grad.shape)


@shape_rule(*(f"ResourceApply{name}" for name in ("Adagrad", "AdagradV2", "Adam", "RMSProp")))
def _adaptive_shape(*inputs: Static, T: DType) -> None:
    for handle in inputs:
        held_shape(handle, T, inputs[-1].shape)


def _update(handles: Sequence[Array], grad: Array, dtype: DType, step: Callable[..., None]) -> None:
    """Have `step(grad, *values)` change copies of the variables, a block at a time.

    The copies replace the variables only when all are done, so Ctrl-C leaves no half step.
    """
    cells = list(map(cell_of, handles))
    with LOCK:
        olds = [cell.read_like(grad, dtype, "the gradient").reshape(-1) for cell in cells]
        news = [np.empty(grad.shape, grad.dtype) for _ in cells]
        flat_grad, *flats = [array.reshape(-1) for array in (grad, *news)]
        for start in range(0, grad.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            for old, flat in zip(olds, flats, strict=True):
                flat[block] = old[block]
            step(flat_grad[block], *[flat[block] for flat in flats])
        write_together(cells, news)


@kernel("ResourceApplyGradientDescent")
def apply_gradient_descent(var: Array, alpha: Array, delta: Array, *, T: DType) -> None:
    def step(delta: Array, value: Array) -> None:
        value -= alpha * delta

    _update([var], delta, T, step)


@kernel("ResourceApplyMomentum")
def apply_momentum(
    var: Array,
    accum: Array,
    lr: Array,
    grad: Array,
    momentum: Array,
    *,
    T: DType,
    use_nesterov: bool,
) -> None:
    def step(grad: Array, value: Array, velocity: Array) -> None:
        velocity *= momentum
        velocity += grad
        value -= lr * (grad + momentum * velocity if use_nesterov else velocity)

    _update([var, accum], grad, T, step)


@kernel("ResourceApplyKerasMomentum")
def apply_keras_momentum(
    var: Array,
    accum: Array,
    lr: Array,
    grad: Array,
    momentum: Array,
    *,
    T: DType,
    use_nesterov: bool,
) -> None:
    def step(grad: Array, value: Array, velocity: Array) -> None:
        descent = lr * grad
        velocity *= momentum
        velocity -= descent
        value += momentum * velocity - descent if use_nesterov else velocity

    _update([var, accum], grad, T, step)


@kernel("ResourceApplyAdam")
def apply_adam(
    var: Array,
    m: Array,
    v: Array,
    beta1_power: Array,
    beta2_power: Array,
    lr: Array,
    beta1: Array,
    beta2: Array,
    epsilon: Array,
    grad: Array,
    *,
    T: DType,
    use_nesterov: bool,
) -> None:
    one = T(1)
    rate = lr * np.sqrt(one - beta2_power) / (one - beta1_power)
    share1, share2 = one - beta1, one - beta2

    def step(grad: Array, value: Array, mean: Array, square: Array) -> None:
        mean += (grad - mean) * share1
        square += (grad * grad - square) * share2
        direction = mean + (grad - mean) * share1 if use_nesterov else mean
        value -= rate * direction / (np.sqrt(square) + epsilon)

    _update([var, m, v], grad, T, step)


@kernel("ResourceApplyAdagrad", "ResourceApplyAdagradV2")
def apply_adagrad(
    var: Array, accum: Array, lr: Array, *rest: Array, T: DType, update_slots: bool
) -> None:
    epsilon, grad = rest if len(rest) == 2 else (T(0), rest[0])

    def step(grad: Array, value: Array, squares: Array) -> None:
        if update_slots:
            squares += grad * grad
        value -= lr * grad / (np.sqrt(squares) + epsilon)

    _update([var, accum], grad, T, step)


@kernel("ResourceApplyRMSProp")
def apply_rms_prop(
    var: Array,
    ms: Array,
    mom: Array,
    lr: Array,
    rho: Array,
    momentum: Array,
    epsilon: Array,
    grad: Array,
    *,
    T: DType,
) -> None:
    share = T(1) - rho

    def step(grad: Array, value: Array, square: Array, velocity: Array) -> None:
        square += (grad * grad - square) * share
        velocity *= momentum
        velocity += lr * grad / np.sqrt(square + epsilon)
        value -= velocity

    _update([var, ms, mom], grad, T, step)

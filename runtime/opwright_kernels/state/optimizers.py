"""The optimisers' updates. Each checks all its variables before it changes any."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, DType, DTypeError, Static, kernel, shape_rule
from opwright.dtypes import dtype_kind, dtype_name

from opwright_kernels.state.cell import LOCK, cell_of, held_shape


@shape_rule("ResourceApplyGradientDescent")
def _descent_shape(var: Static, alpha: Static, delta: Static, *, T: DType) -> None:
    held_shape(var, T, delta.shape)


@shape_rule("ResourceApplyMomentum", "ResourceApplyKerasMomentum")
def _momentum_shape(
    var: Static, accum: Static, lr: Static, grad: Static, momentum: Static, *, T: DType
) -> None:
    for handle in (var, accum):
        held_shape(handle, T, grad.shape)


@shape_rule("ResourceApplyAdam")
def _adam_shape(var: Static, m: Static, v: Static, *rest: Static, T: DType) -> None:
    if dtype_kind(T) == "int":
        raise DTypeError(f"grad is {dtype_name(T)}, but Adam needs a float or complex dtype.")
    for handle in (var, m, v):
        held_shape(handle, T, rest[-1].shape)


def _values(handles: tuple[Array, ...], grad: Array, dtype: DType) -> list[Array]:
    return [cell_of(handle).read_like(grad, dtype, "the gradient") for handle in handles]


def _store(handles: tuple[Array, ...], *values: Any) -> None:
    for handle, value in zip(handles, values, strict=True):
        cell_of(handle).write(np.asarray(value))


def _scaled_sum(scale: Any, x: Array, y: Array) -> Array:
    """`scale * x + y`, with one allocation."""
    result = np.asarray(x * scale)
    result += y
    return result


@kernel("ResourceApplyGradientDescent")
def apply_gradient_descent(var: Array, alpha: Array, delta: Array, *, T: DType) -> None:
    with LOCK:
        (value,) = _values((var,), delta, T)
        _store((var,), _scaled_sum(-alpha, delta, value))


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
    with LOCK:
        value, velocity = _values((var, accum), grad, T)
        velocity = _scaled_sum(momentum, velocity, grad)
        step = _scaled_sum(momentum, velocity, grad) if use_nesterov else velocity
        _store((var, accum), _scaled_sum(-lr, step, value), velocity)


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
    with LOCK:
        value, velocity = _values((var, accum), grad, T)
        descent = grad * -lr
        velocity = _scaled_sum(momentum, velocity, descent)
        step = _scaled_sum(momentum, velocity, descent) if use_nesterov else velocity
        _store((var, accum), value + step, velocity)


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
    with LOCK:
        value, mean, square = _values((var, m, v), grad, T)
        mean = _moved_toward(mean, grad, one - beta1)
        square = _moved_toward(square, grad * grad, one - beta2)
        step = np.asarray(np.sqrt(square))
        step += epsilon
        np.divide(_moved_toward(mean, grad, one - beta1) if use_nesterov else mean, step, out=step)
        step *= -rate
        step += value
        _store((var, m, v), step, mean, square)


def _moved_toward(start: Array, target: Array, share: Array) -> Array:
    result = np.asarray(target - start)
    result *= share
    result += start
    return result

"""Max pooling and its gradients."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, Static, kernel, shape_rule
from opwright.shapes import Sizes, element_count

from opwright_kernels.common.indices import require_in_range
from opwright_kernels.common.precision import widened
from opwright_kernels.common.sizes import require_shape, sizes_of
from opwright_kernels.nn.maxima import (
    are_disjoint,
    flat_positions,
    image_starts,
    lowest,
    routed_to_maxima,
    sum_at,
    winning_taps,
)
from opwright_kernels.nn.pooling import Pool, pool, reduce_windows


def _pool(**attrs: Any) -> Pool:
    return pool(**attrs, may_span_channels=True)


def _shapes(images: Static, name: str, pooling: Pool) -> tuple[Sizes, Sizes]:
    """The shape of a pool's input, and that of its output."""
    shape = sizes_of(images, pooling.rank, name)
    return shape, pooling.output_shape(shape)


def _locate(x: Array, pooling: Pool, with_batch: bool = True) -> tuple[Array, Array]:
    """The maximum of each window, and its position in the flattened `x`."""
    x, window = widened(x), pooling.window(x.shape)
    maxima = reduce_windows(np.maximum, x, window, lowest(x.dtype))
    taps, rows = winning_taps(window, maxima, lambda _, read: x[read])
    if maxima.size and not x.size:
        raise ArgumentError(f"the input has shape {x.shape}, so its windows have no maximum.")
    return maxima, flat_positions(window, taps, rows, with_batch)


@shape_rule("MaxPool", "MaxPool3D")
def max_pool_shape(input: Static, **attrs: Any) -> Shape:
    return _shapes(input, "input", _pool(**attrs))[1]


@kernel("MaxPool", "MaxPool3D")
def max_pool(input: Array, **attrs: Any) -> Array:
    x, window = widened(input), _pool(**attrs).window(input.shape)
    return reduce_windows(np.maximum, x, window, lowest(x.dtype)).astype(input.dtype, copy=False)


@shape_rule("MaxPoolGrad", "MaxPool3DGrad")
def grad_shape(orig_input: Static, orig_output: Static, grad: Static, **attrs: Any) -> Shape:
    shape, pooled = _shapes(orig_input, "orig_input", _pool(**attrs))
    require_shape(orig_output, pooled, "orig_output")
    require_shape(grad, pooled, "grad")
    return shape


@kernel("MaxPoolGrad", "MaxPool3DGrad")
def max_pool_grad(orig_input: Array, orig_output: Array, grad: Array, **attrs: Any) -> Array:
    # The maxima are found again, so that a stale or rounded orig_output loses no gradient.
    pooling = _pool(**attrs)
    window = pooling.window(orig_input.shape)
    if grad.size and are_disjoint(window):
        return routed_to_maxima(widened(orig_input), grad, window)
    return sum_at(_locate(orig_input, pooling)[1], grad, orig_input.shape)


@shape_rule("MaxPoolGradGrad", "MaxPool3DGradGrad")
def grad_grad_shape(orig_input: Static, orig_output: Static, grad: Static, **attrs: Any) -> Shape:
    shape, pooled = _shapes(orig_input, "orig_input", _pool(**attrs))
    require_shape(orig_output, pooled, "orig_output")
    require_shape(grad, shape, "grad")
    return pooled


@kernel("MaxPoolGradGrad", "MaxPool3DGradGrad")
def max_pool_grad_grad(orig_input: Array, orig_output: Array, grad: Array, **attrs: Any) -> Array:
    return grad.take(_locate(orig_input, _pool(**attrs))[1])


def _with_window_as_inputs(
    name: str, rule: Callable[..., Shape], compute: Callable[..., Array], is_pooled: bool
) -> None:
    """Register the form of an op whose last two inputs are what the other has as attrs."""

    @shape_rule(name)
    def fed_rule(*inputs: Static, **attrs: Any) -> Shape:
        *tensors, ksize, strides = inputs
        if ksize.value is None or strides.value is None:
            rank = 5 if attrs["data_format"] == "NCHW_VECT_C" else 4
            shape = sizes_of(tensors[0], rank, "the input")
            return (shape[0], *[None] * (rank - 1)) if is_pooled else shape
        return rule(*tensors, **_window_attrs(ksize.value, strides.value), **attrs)

    @kernel(name)
    def fed_kernel(*inputs: Array, **attrs: Any) -> Array:
        return compute(*inputs[:-2], **_window_attrs(*inputs[-2:]), **attrs)


def _window_attrs(ksize: Array, strides: Array) -> dict[str, tuple[int, ...]]:
    return {"ksize": tuple(ksize.tolist()), "strides": tuple(strides.tolist())}


_with_window_as_inputs("MaxPoolV2", max_pool_shape, max_pool, is_pooled=True)
_with_window_as_inputs("MaxPoolGradV2", grad_shape, max_pool_grad, is_pooled=False)
_with_window_as_inputs("MaxPoolGradGradV2", grad_grad_shape, max_pool_grad_grad, is_pooled=True)


@shape_rule("MaxPoolWithArgmax")
def with_argmax_shape(
    input: Static, *, Targmax: DType, include_batch_in_index: bool, **attrs: Any
) -> tuple[Shape, Shape]:
    shape, pooled = _shapes(input, "input", pool(**attrs))
    count = element_count(shape if include_batch_in_index else shape[1:])
    if count is not None and count - 1 > np.iinfo(Targmax).max:
        raise ArgumentError(f"Targmax is {Targmax.__name__}: too small for {count} positions.")
    return pooled, pooled


@kernel("MaxPoolWithArgmax")
def max_pool_with_argmax(
    input: Array, *, Targmax: DType, include_batch_in_index: bool, **attrs: Any
) -> tuple[Array, Array]:
    maxima, positions = _locate(input, pool(**attrs), include_batch_in_index)
    return maxima.astype(input.dtype, copy=False), positions.astype(Targmax, copy=False)


def _batch_positions(argmax: Array, shape: tuple[int, ...], has_batch: bool) -> Array:
    require_in_range(argmax, math.prod(shape if has_batch else shape[1:]), "argmax")
    return argmax if has_batch else argmax + image_starts(shape)


@shape_rule("MaxPoolGradWithArgmax")
def grad_with_argmax_shape(
    input: Static, grad: Static, argmax: Static, *, include_batch_in_index: bool, **attrs: Any
) -> Shape:
    shape, pooled = _shapes(input, "input", pool(**attrs))
    require_shape(grad, pooled, "grad")
    require_shape(argmax, pooled, "argmax")
    return shape


@kernel("MaxPoolGradWithArgmax")
def grad_with_argmax(
    input: Array, grad: Array, argmax: Array, *, include_batch_in_index: bool
) -> Array:
    return sum_at(_batch_positions(argmax, input.shape, include_batch_in_index), grad, input.shape)


@shape_rule("MaxPoolGradGradWithArgmax")
def grad_grad_with_argmax_shape(
    input: Static, grad: Static, argmax: Static, *, include_batch_in_index: bool, **attrs: Any
) -> Shape:
    shape, pooled = _shapes(input, "input", pool(**attrs))
    require_shape(grad, shape, "grad")
    require_shape(argmax, pooled, "argmax")
    return pooled


@kernel("MaxPoolGradGradWithArgmax")
def grad_grad_with_argmax(
    input: Array, grad: Array, argmax: Array, *, include_batch_in_index: bool
) -> Array:
    return grad.take(_batch_positions(argmax, input.shape, include_batch_in_index))

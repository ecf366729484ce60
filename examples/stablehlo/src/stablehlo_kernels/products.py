"""DotGeneral and Convolution, as batches of matrix products."""

import math
from collections.abc import Sequence

import numpy as np
from opwright import Array, kernel
from stablehlo_ops import ConvDimensionNumbers, DotDimensionNumbers

from stablehlo_kernels.elementwise import is_float
from stablehlo_kernels.layout import pad


@kernel("DotGeneral")
def dot_general(lhs: Array, rhs: Array, *, dot_dimension_numbers: DotDimensionNumbers) -> Array:
    numbers = dot_dimension_numbers
    left, rows = _matrices(lhs, numbers.lhs_batching_dimensions, numbers.lhs_contracting_dimensions)
    right, columns = _matrices(
        rhs, numbers.rhs_batching_dimensions, numbers.rhs_contracting_dimensions
    )
    product: Array = _widened(left) @ _widened(right).mT
    return product.reshape(left.shape[:-2] + rows + columns).astype(lhs.dtype, copy=False)


def _matrices(
    x: Array, batching: Sequence[int], contracting: Sequence[int]
) -> tuple[Array, tuple[int, ...]]:
    """`x` with the axes (*batching, all others, all contracting), and the others' sizes."""
    others = [axis for axis in range(x.ndim) if axis not in (*batching, *contracting)]
    batch, rows, columns = ([x.shape[a] for a in axes] for axes in (batching, others, contracting))
    ordered = x.transpose([*batching, *others, *contracting])
    return ordered.reshape([*batch, math.prod(rows), math.prod(columns)]), tuple(rows)


@kernel("Convolution")
def convolution(
    lhs: Array,
    rhs: Array,
    *,
    dimension_numbers: ConvDimensionNumbers,
    window_strides: Sequence[int] | None,
    padding: Sequence[Sequence[int]] | None,
    lhs_dilation: Sequence[int] | None,
    rhs_dilation: Sequence[int] | None,
    window_reversal: Sequence[bool] | None,
    feature_group_count: int,
    batch_group_count: int,
) -> Array:
    d, ones = dimension_numbers, (1,) * (lhs.ndim - 2)
    x = lhs.transpose(
        d.input_batch_dimension, *d.input_spatial_dimensions, d.input_feature_dimension
    )
    weights = rhs.transpose(
        *d.kernel_spatial_dimensions,
        d.kernel_input_feature_dimension,
        d.kernel_output_feature_dimension,
    )
    weights = np.flip(weights, tuple(np.flatnonzero(window_reversal or ())))
    lows, highs = zip((0, 0), *(padding or [(0, 0)] * len(ones)), (0, 0), strict=True)
    gaps = [0, *(spacing - 1 for spacing in lhs_dilation or ones), 0]
    zero = np.zeros((), x.dtype)
    x = pad(x, zero, edge_padding_low=lows, edge_padding_high=highs, interior_padding=gaps)

    groups = feature_group_count * batch_group_count
    parts = zip(
        np.split(_widened(x), groups, axis=0 if batch_group_count > 1 else -1),
        np.split(_widened(weights), groups, axis=-1),
        strict=True,
    )
    results = [_correlated(*part, window_strides or ones, rhs_dilation or ones) for part in parts]
    order = [d.output_batch_dimension, *d.output_spatial_dimensions, d.output_feature_dimension]
    return np.concatenate(results, -1).transpose(np.argsort(order)).astype(lhs.dtype, copy=False)


def _correlated(
    x: Array, weights: Array, strides: Sequence[int], dilations: Sequence[int]
) -> Array:
    """Slides (*window, in, out) over (batch, *spatial, in), with one product for each tap."""
    window, counts = weights.shape[:-2], []
    for size, taps, stride, dilation in zip(x.shape[1:-1], window, strides, dilations, strict=True):
        extent = max(0, (taps - 1) * dilation + 1)
        counts.append(len(range(0, size - extent + 1, stride)) if size else 0)
    total = np.zeros((len(x), *counts, weights.shape[-1]), x.dtype)
    for tap in np.ndindex(window):
        axes = zip(tap, dilations, counts, strides, strict=True)
        under_tap = [slice(t * d, t * d + count * s, s) for t, d, count, s in axes]
        total += np.tensordot(x[:, *under_tap], weights[tap], 1)
    return total


def _widened(x: Array) -> Array:
    """Sums of 16-bit floats are kept in float32, and rounded once."""
    return x.astype(np.float32) if is_float(x) and x.itemsize < 4 else x

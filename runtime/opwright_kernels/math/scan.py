"""Running sums, products and log-sum-exps."""

from __future__ import annotations

import numpy as np
from opwright import Array, Static, kernel, shape_rule
from opwright.shapes import normalize_axis

from opwright_kernels.common.precision import in_float32

_WIDE_SLICE = 256
"""From this many neighbouring elements, a call for each step beats `ufunc.accumulate`."""


@shape_rule("Cumsum", "Cumprod", "CumulativeLogsumexp")
def scan_shape(x: Static, axis: Static) -> None:
    if x.rank is not None and axis.value is not None:
        normalize_axis(int(axis.value), x.rank)


def _register_scan(op: str, combine: np.ufunc) -> None:
    @kernel(op)
    @in_float32
    def scan(x: Array, axis: Array, *, exclusive: bool, reverse: bool) -> Array:
        result = np.empty(x.shape, x.dtype)
        source, target = x.swapaxes(0, int(axis)), result.swapaxes(0, int(axis))
        if reverse:
            source, target = source[::-1], target[::-1]
        if exclusive:
            target[:1] = combine.identity
            source, target = source[:-1], target[1:]
        _accumulate(combine, source, target)
        return result


def _accumulate(combine: np.ufunc, source: Array, target: Array) -> None:
    # `accumulate` is never vectorised, and restarts for each of a slice's elements.
    is_short = len(target) <= 16 and target[:1].size >= _WIDE_SLICE
    if not is_short and abs(target.strides[0]) < _WIDE_SLICE * target.itemsize:
        combine.accumulate(source, 0, source.dtype, target)
        return
    target[:1] = source[:1]
    for step in range(1, len(target)):
        combine(target[step - 1], source[step], out=target[step])


_register_scan("Cumsum", np.add)
_register_scan("Cumprod", np.multiply)
_register_scan("CumulativeLogsumexp", np.logaddexp)

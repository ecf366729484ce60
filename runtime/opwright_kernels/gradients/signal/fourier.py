"""Gradients of Fourier transforms: the adjoint of each is its inverse, rescaled."""

from __future__ import annotations

from functools import partial
from typing import Any

from opwright import Gradients, Operand, Scope, gradient
from opwright.extend import zeros_like
from opwright.shapes import is_known
from opwright_ops import op_class
from opwright_ops.array import Pack, Pad, Slice
from opwright_ops.math import Cast, Maximum, Minimum, NotEqual, Prod, Range
from opwright_ops.signal import FFT, IRFFT, RFFT

from opwright_kernels.gradients.common.operands import shape_of
from opwright_kernels.signal.fourier import RANKS


def _count(scope: Scope, lengths: Operand[Any], dtype: type[Any]) -> Operand[Any]:
    return Cast.create(scope, Prod.create(scope, lengths, 0), dtype)


def _multiplicity(scope: Scope, lengths: Operand[Any], dtype: type[Any]) -> Operand[Any]:
    """How often each value of a half spectrum occurs in the whole one: twice, but for the ends."""
    n = lengths[-1]
    frequencies = Range.create(scope, 0, n // 2 + 1, 1)
    return (
        Cast.create(
            scope, NotEqual.create(scope, frequencies * 2 % Maximum.create(scope, n, 1), 0), dtype
        )
        + 1
    )


def _padded_like(scope: Scope, grad: Operand[Any], x: Operand[Any]) -> Operand[Any]:
    """What lay beyond `fft_length` had no effect. An empty `x` may also be smaller than that."""
    if is_known(x.shape) and grad.shape == x.shape:
        return grad
    shape = shape_of(scope, x)
    origin, shared = zeros_like(scope, shape), Minimum.create(scope, shape, shape_of(scope, grad))
    paddings = Pack.create(scope, [origin, shape - shared], axis=1)
    return Pad.create(scope, Slice.create(scope, grad, origin, shared), paddings)


def _complex_gradient(
    opposite: str, rank: int, scope: Scope, inputs: FFT.Inputs, grad: Operand[Any]
) -> Gradients:
    count = _count(scope, shape_of(scope, grad)[-rank:], grad.dtype)
    back = op_class(opposite).create(scope, grad)
    return {"input": back * count if opposite.startswith("I") else back / count}


def _from_real_gradient(
    opposite: str, scope: Scope, inputs: RFFT.Inputs, grad: Operand[Any]
) -> Gradients:
    lengths = inputs.fft_length
    weights = _count(scope, lengths, grad.dtype) / _multiplicity(scope, lengths, grad.dtype)
    back = op_class(opposite).create(scope, grad * weights, lengths, Treal=inputs.input.dtype)
    return {"input": _padded_like(scope, back, inputs.input)}


def _to_real_gradient(
    opposite: str, scope: Scope, inputs: IRFFT.Inputs, grad: Operand[Any]
) -> Gradients:
    lengths, dtype = inputs.fft_length, inputs.input.dtype
    weights = _multiplicity(scope, lengths, dtype) / _count(scope, lengths, dtype)
    back = op_class(opposite).create(scope, grad, lengths, Tcomplex=dtype)
    return {"input": _padded_like(scope, back * weights, inputs.input)}


for _suffix, _rank in RANKS.items():
    gradient(f"FFT{_suffix}")(partial(_complex_gradient, f"IFFT{_suffix}", _rank))
    gradient(f"IFFT{_suffix}")(partial(_complex_gradient, f"FFT{_suffix}", _rank))
    gradient(f"RFFT{_suffix}")(partial(_from_real_gradient, f"IRFFT{_suffix}"))
    gradient(f"IRFFT{_suffix}")(partial(_to_real_gradient, f"RFFT{_suffix}"))

"""Fourier transforms over the last one, two or three axes.

NumPy computes an unscaled transform of single-precision values in double precision, three times
as slowly. So forward transforms ask for the scaled one, and undo the scaling.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import Sizes

from opwright_kernels.common.sizes import size_vector

RANKS = {"": 1, "2D": 2, "3D": 3}
"""The number of axes transformed, by the suffix of the op's name."""


def _halved(lengths: Sizes) -> Sizes:
    """The sizes of the spectrum of a real signal of these sizes."""
    last = lengths[-1]
    return (*lengths[:-1], last and last // 2 + 1)


def _real_transform_shape(x: Static, fft_length: Static, *, rank: int, inverse: bool) -> Shape:
    lengths = size_vector(fft_length, rank, "fft_length")
    if x.shape is None:
        return None
    needed, result = (_halved(lengths), lengths) if inverse else (lengths, _halved(lengths))
    for size, least in zip(x.shape[-rank:], needed, strict=True):
        if size and least and size < least:
            raise ShapeError(
                f"input has shape {x.shape}, but fft_length {list(lengths)} needs its last "
                f"sizes to be at least {needed}. Pad it first."
            )
    return x.shape[:-rank] + result


def _rescaled(spectrum: Array, lengths: tuple[int, ...]) -> Array:
    parts = spectrum.view(spectrum.real.dtype)
    parts *= math.prod(lengths)
    return spectrum


def _complex_transform(x: Array, *, rank: int, inverse: bool) -> Array:
    if not x.size:
        return x
    axes, out = range(-rank, 0), np.empty(x.shape, x.dtype)
    if inverse:
        return np.fft.ifftn(x, axes=axes, out=out)
    return _rescaled(np.fft.fftn(x, axes=axes, norm="forward", out=out), x.shape[-rank:])


@kernel("RFFT", "RFFT2D", "RFFT3D")
def from_real(x: Array, fft_length: Array, *, Tcomplex: DType) -> Array:
    lengths = tuple(fft_length.tolist())
    out = np.zeros(x.shape[: -len(lengths)] + _halved(lengths), Tcomplex)
    if not (x.size and out.size):
        return out
    crop: Any = (..., *map(slice, lengths))
    x = x[crop].astype(out.real.dtype, copy=False)
    np.fft.rfftn(x, axes=range(-len(lengths), 0), norm="forward", out=out)
    return _rescaled(out, lengths)


@kernel("IRFFT", "IRFFT2D", "IRFFT3D")
def to_real(x: Array, fft_length: Array, *, Treal: DType) -> Array:
    lengths = tuple(fft_length.tolist())
    if not (x.size and all(lengths)):
        return np.zeros(x.shape[: -len(lengths)] + lengths, Treal)
    return np.fft.irfftn(x, lengths, range(-len(lengths), 0)).astype(Treal, copy=False)


for _suffix, _rank in RANKS.items():
    for _prefix in ("", "I"):
        _variant: dict[str, Any] = {"rank": _rank, "inverse": bool(_prefix)}
        kernel(f"{_prefix}FFT{_suffix}")(partial(_complex_transform, **_variant))
        shape_rule(f"{_prefix}RFFT{_suffix}")(partial(_real_transform_shape, **_variant))

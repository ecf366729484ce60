"""Fourier transforms over the last one, two or three axes.

They run on SciPy, as NumPy takes three times as long for an unscaled one in single precision.
"""

from __future__ import annotations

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


def _fft() -> Any:
    import scipy.fft

    return scipy.fft


def _complex_transform(x: Array, *, rank: int, inverse: bool) -> Array:
    if not x.size:
        return x
    return np.asarray((_fft().ifftn if inverse else _fft().fftn)(x, axes=range(-rank, 0)))


@kernel("RFFT", "RFFT2D", "RFFT3D")
def from_real(x: Array, fft_length: Array, *, Tcomplex: DType) -> Array:
    lengths = tuple(fft_length.tolist())
    if not (x.size and all(lengths)):
        return np.zeros(x.shape[: -len(lengths)] + _halved(lengths), Tcomplex)
    return np.asarray(_fft().rfftn(x.astype(np.finfo(Tcomplex).dtype, copy=False), lengths))


@kernel("IRFFT", "IRFFT2D", "IRFFT3D")
def to_real(x: Array, fft_length: Array, *, Treal: DType) -> Array:
    lengths = tuple(fft_length.tolist())
    if not (x.size and all(lengths)):
        return np.zeros(x.shape[: -len(lengths)] + lengths, Treal)
    return np.asarray(_fft().irfftn(x, lengths), Treal)


for _suffix, _rank in RANKS.items():
    for _prefix in ("", "I"):
        _variant: dict[str, Any] = {"rank": _rank, "inverse": bool(_prefix)}
        kernel(f"{_prefix}FFT{_suffix}")(partial(_complex_transform, **_variant))
        shape_rule(f"{_prefix}RFFT{_suffix}")(partial(_real_transform_shape, **_variant))

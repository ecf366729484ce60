"""Samples of the Fourier transforms."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from opwright import samples

from opwright_kernels.samples.common import Arguments, by_position

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples(*(f"{name}{rank}" for name in ("RFFT", "IRFFT") for rank in ("", "2D", "3D")))
def real_transform(draw: Sampler) -> Arguments:
    rank = int(draw.op_name[-2]) if draw.op_name.endswith("D") else 1
    lengths = [draw.size() + draw.integer(0, 1) for _ in range(rank)]
    # Lengths below the input's sizes crop it, and those above pad it.
    x = draw.array("input", draw.shape(0, 1) + tuple(draw.size() for _ in lengths))
    if draw.op_name.startswith("I"):
        return by_position(draw, x, lengths) | {"Treal": np.finfo(x.dtype).dtype.type}
    return by_position(draw, x, lengths) | {"Tcomplex": np.result_type(x, np.complex64).type}

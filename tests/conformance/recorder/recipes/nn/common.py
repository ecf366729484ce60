"""What the recipes of the nn group share.

TensorFlow's own CPU kernels run no channels-first convolution or pooling. oneDNN runs the forward
ops in float32: record with TF_ENABLE_ONEDNN_OPTS=1 to get those cases too.
"""

import math
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    FLOATS,
    INTS,
    Arguments,
    Rand,
    bfloat16,
)

ONEDNN = os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "1"
ALL_FLOATS = (*FLOATS, bfloat16)
REALS = (*ALL_FLOATS, np.int32, np.uint8)
PADDINGS = ("SAME", "VALID")
EXPLICIT_TOO = (*PADDINGS, "EXPLICIT")


def maybe(r: Rand, **choices: list[Any]) -> Arguments:
    """Each attr at one of its choices, or left at its default."""
    return {name: r.pick(values) for name, values in choices.items() if r.flag(0.7)}


def some_batch(r: Rand) -> int:
    return 0 if r.index == 7 else r.int(1, 2)


def summable(r: Rand, shape: list[int], dtype: Any) -> np.ndarray:
    """Narrow floats on a grid where sums of products are exact, in any order."""
    steps = {np.float32: 32, np.float16: 2, bfloat16: 1}.get(dtype)
    return (
        (np.round(r.array(shape, np.float64, -2, 2) * steps) / steps).astype(dtype)
        if steps
        else r.array(shape, dtype)
    )


def comparable(r: Rand, shape: list[int], dtype: Any) -> np.ndarray:
    """Ties in float16 and integers, which get no gradient; distinct, mostly negative values
    otherwise.
    """
    if dtype is np.float16 or dtype in INTS:
        return r.array(shape, np.int32, 0 if dtype is np.uint8 else -3, 2).astype(dtype)
    count = math.prod(shape)
    return ((r.rng.permutation(count) - count * 0.75 // 1) / 8).reshape(shape).astype(dtype)


@dataclass
class Window:
    """A sliding window's spatial geometry, and the layout of the tensors it slides over."""

    size: list[int]
    kernel: list[int]
    strides: list[int]
    dilations: list[int]
    pads: list[tuple[int, int]]
    out: list[int]
    padding: str
    channels_first: bool

    def full(self, batch: Any, spatial: list[Any], channels: Any) -> list[Any]:
        return [batch, channels, *spatial] if self.channels_first else [batch, *spatial, channels]

    def attrs(self, r: Rand, *, dilations: bool = False) -> Arguments:
        attrs = {"strides": self.full(1, self.strides, 1), "padding": self.padding}
        if self.padding == "EXPLICIT":
            attrs["explicit_paddings"] = [
                n for pair in self.full((0, 0), self.pads, (0, 0)) for n in pair
            ]
        if dilations and (max(self.dilations) > 1 or r.flag(0.2)):
            attrs["dilations"] = self.full(1, self.dilations, 1)
        if self.channels_first or r.flag(0.2):
            attrs["data_format"] = "".join(self.full("N", list("DHW"[-len(self.size) :]), "C"))
        return attrs


def window(
    r: Rand,
    rank: int,
    padding: str,
    *,
    dilate: bool = False,
    any_layout: bool = False,
    square: bool = False,
    pool: bool = False,
) -> Window:
    w = Window([], [], [], [], [], [], padding, r.flag() and any_layout and ONEDNN)
    for _ in range(rank):
        kernel, dilation = r.int(1, 3), r.int(1, 2) if dilate else 1
        stride = w.strides[0] if square and w.strides else r.pick([1, 1, 2, 2, 3])
        if rank == 3 and padding == "SAME":
            stride = min(
                stride, kernel
            )  # beyond that, TensorFlow's 3-D kernels pad by a negative amount
        span = (kernel - 1) * dilation + 1
        size = r.int(max(span, 2), 6 if rank == 2 else max(span, 4))
        spare = max((-(-size // stride) - 1) * stride + span - size, 0)
        most = kernel - 1 if pool else 2
        explicit = r.int(0, most), r.int(0, most)
        pads = {"SAME": (spare // 2, spare - spare // 2), "VALID": (0, 0), "EXPLICIT": explicit}[
            padding
        ]
        w.size.append(size)
        w.kernel.append(kernel)
        w.strides.append(stride)
        w.dilations.append(dilation)
        w.pads.append(pads)
        w.out.append((size + sum(pads) - span) // stride + 1)
    return w

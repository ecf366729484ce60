"""Images with windows that fit them, for convolutions, pooling and patches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from opwright_kernels.samples.common import Arguments

if TYPE_CHECKING:
    from opwright_testing import Sampler


class Windows:
    """Draws an image's sizes and a window, for the op's `padding` and `data_format`."""

    def __init__(self, draw: Sampler, *, dilated: bool = False, even: bool = False) -> None:
        """With `even`, the stride is the same along every axis."""
        count = 3 if "3D" in draw.op_name else 2
        self._draw = draw
        self.layout = draw.attr("data_format") if "data_format" in draw.attr_names else "NHWC"
        self.batch = min(draw.size(), 2)
        self.window = [draw.integer(1, 5 - count) for _ in range(count)]
        self.strides = [draw.integer(1, 2) for _ in range(count)]
        self.strides = self.strides[:1] * count if even else self.strides
        self.dilations = [draw.choice([1, 1, 2]) if dilated else 1 for _ in range(count)]
        spans = (np.array(self.window) - 1) * self.dilations + 1
        self.space = spans + [draw.integer(0, 4 - count) for _ in range(count)]
        padding = draw.attr("padding")
        self._margins = [
            [draw.integer(0, size - 1) * (padding == "EXPLICIT") for _ in range(2)]
            for size in self.window
        ]
        room = (
            self.space - 1 if padding == "SAME" else self.space + np.sum(self._margins, 1) - spans
        )
        self.positions = room // self.strides + 1

    def arranged(self, batch: Any, space: Any, channels: Any) -> list[Any]:
        return (
            [batch, *space, channels] if self.layout.endswith("WC") else [batch, channels, *space]
        )

    def per_axis(self, values: Sequence[int]) -> list[int]:
        return self.arranged(1, values, 1)

    def input_shape(self, channels: int) -> list[int]:
        vector = [4] * (self.layout == "NCHW_VECT_C")
        return self.arranged(self.batch, self.space.tolist(), channels) + vector

    def output_shape(self, channels: int) -> list[int]:
        return self.arranged(self.batch, self.positions.tolist(), channels)

    def settings(self) -> Arguments:
        """Those of the window's parameters that the op has, as attrs or as inputs."""
        window, dilations = self.per_axis(self.window), self.per_axis(self.dilations)
        given = {"ksize": window, "ksizes": window, "dilations": dilations, "rates": dilations}
        given["strides"] = self.per_axis(self.strides)
        if self._draw.attr("padding") == "EXPLICIT":
            pairs = self.arranged([0, 0], self._margins, [0, 0])
            given["explicit_paddings"] = [margin for pair in pairs for margin in pair]
        names = (*self._draw.input_names, *self._draw.attr_names)
        return {name: value for name, value in given.items() if name in names}


def convolution(draw: Sampler) -> tuple[Arguments, int]:
    """The arguments of a convolution or of either of its gradients, and its output channels."""
    is_depthwise = "Depthwise" in draw.op_name
    windows = Windows(draw, dilated=True, even=is_depthwise)
    depth, count, groups = draw.integer(1, 2), draw.size(), draw.choice([1, 1, 2])
    if is_depthwise:
        taps, inputs, channels = [depth, count], depth, depth * count
    else:
        taps, inputs, channels = [depth, count * groups], depth * groups, count * groups
    shapes = {
        "input": windows.input_shape(inputs),
        "filter": windows.window + taps,
        "out_backprop": windows.output_shape(channels),
    }
    given = windows.settings()
    for name, shape in shapes.items():
        if name in draw.input_names:
            given[name] = draw.array(name, shape)
        elif f"{name}_sizes" in draw.input_names:
            given[f"{name}_sizes"] = shape
    return given, channels

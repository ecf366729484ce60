"""Samples of the ops that slide a window over an image."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Operand, Scope, samples
from opwright_ops import op_class
from opwright_ops.math import Cast

from opwright_kernels.samples.common import Arguments, by_position
from opwright_kernels.samples.windows import Windows, convolution

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples(
    *(f"Conv2D{part}" for part in ("", "BackpropFilter", "BackpropInput")),
    *(f"Conv3D{part}" for part in ("", "BackpropFilterV2", "BackpropInputV2")),
    *(f"DepthwiseConv2dNative{part}" for part in ("", "BackpropFilter", "BackpropInput")),
)
def convolutions(draw: Sampler) -> Arguments:
    return convolution(draw)[0]


@samples("Dilation2D", "Dilation2DBackpropFilter", "Dilation2DBackpropInput")
def dilation(draw: Sampler) -> Arguments:
    windows, channels = Windows(draw, dilated=True), draw.size()
    shapes = (
        windows.input_shape(channels),
        [*windows.window, channels],
        windows.output_shape(channels),
    )
    return windows.settings() | by_position(draw, *map(draw.array, draw.input_names, shapes))


@samples("AvgPool", "AvgPool3D", "MaxPool", "MaxPool3D", "MaxPoolV2", "MaxPoolWithArgmax")
def pooling(draw: Sampler) -> Arguments:
    windows = Windows(draw)
    image = draw.array(draw.input_names[0], windows.input_shape(draw.size()))
    return windows.settings() | by_position(draw, image)


@samples("AvgPool3DGrad", "AvgPoolGrad")
def average_pooling_grad(draw: Sampler) -> Arguments:
    windows, channels = Windows(draw), draw.size()
    grad = draw.array("grad", windows.output_shape(channels))
    return windows.settings() | by_position(draw, windows.input_shape(channels), grad)


def _with_maxima(
    scope: Scope, *, image: Operand[Any], forward: str, settings: Arguments
) -> Arguments:
    # The gradient ops take dtypes that the pools do not. No rounding moves a maximum here.
    pool = op_class(forward).create(scope, Cast.create(scope, image, np.float32), **settings)
    maxima, places = Cast.create(scope, pool.op.outputs[0], image.dtype), pool.op.outputs[-1]
    return {"orig_input": image, "orig_output": maxima, "input": image, "argmax": places}


@samples(
    *(
        f"MaxPool{order}{kind}"
        for order in ("Grad", "GradGrad")
        for kind in ("", "V2", "WithArgmax")
    ),
    *("MaxPool3DGrad", "MaxPool3DGradGrad"),
)
def max_pooling_grad(draw: Sampler) -> Arguments:
    windows, channels = Windows(draw), draw.size()
    shape = windows.input_shape(channels)
    grad_shape = shape if "GradGrad" in draw.op_name else windows.output_shape(channels)
    shared = ("padding", "data_format", "Targmax", "include_batch_in_index")
    settings = windows.settings() | {k: draw.attr(k) for k in shared if k in draw.attr_names}
    made = draw.made_by(
        partial(_with_maxima, forward=draw.op_name.replace("Grad", ""), settings=settings),
        image=draw.array(draw.input_names[0], shape),
    )
    given = windows.settings() | {"grad": draw.array("grad", grad_shape)}
    return dict.fromkeys(draw.input_names, made) | given

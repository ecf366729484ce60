"""Gradients of the colour ops.

The conversions are restated as composites. The kernels still run; only gradients come from these.
"""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, composite, gradient
from opwright_ops import Ops
from opwright_ops.image import AdjustContrastv2, AdjustHue, AdjustSaturation, HSVToRGB, RGBToHSV

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.indexing import sum_of_all
from opwright_kernels.gradients.common.operands import converted


@composite(RGBToHSV)
def rgb_to_hsv(scope: Scope, images: Operand[T]) -> Operand[T]:
    ops = Ops.create(scope)
    red, green, blue = ops.array.unpack(images, 3, axis=-1)
    value = ops.math.max(images, -1)
    chroma = value - ops.math.min(images, -1)
    not_red = ops.math.select_v2(green >= blue, blue - red + chroma * 2, red - green + chroma * 4)
    turns = ops.math.div_no_nan(ops.math.select_v2(red >= value, green - blue, not_red), chroma * 6)
    saturation = ops.math.div_no_nan(chroma, ops.nn.relu(value))
    return ops.array.pack([_wrapped(scope, turns), saturation, value], axis=-1)


@composite(HSVToRGB)
def hsv_to_rgb(scope: Scope, images: Operand[T]) -> Operand[T]:
    ops = Ops.create(scope)
    hue, saturation, value = ops.array.split(-1, images, 3)
    shortfalls = abs(hue * 6 - [3, 2, 4]) * [-1, 1, 1] + [2, -1, -1]
    return value - value * saturation * ops.math.clip_by_value(shortfalls, 0, 1)


@composite(AdjustHue)
def adjust_hue(scope: Scope, images: Operand[T], delta: Operand[T]) -> Operand[T]:
    ops = Ops.create(scope)

    def turned(rgb: Operand[np.float64]) -> Operand[np.float64]:
        hue, saturation, value = ops.array.unpack(ops.image.rgb_to_hsv(rgb), 3, axis=-1)
        new_hue = _wrapped(scope, hue + converted(scope, delta, np.float64))
        return ops.image.hsv_to_rgb(ops.array.pack([new_hue, saturation, value], axis=-1))

    wide = converted(scope, images, np.float64)
    fixed = ops.array.stop_gradient(wide)
    # A grey has no hue. Changing one of its channels adds that primary, which is then turned.
    greys = fixed + ops.math.sum((wide - fixed)[..., None] * turned(scope.constant(np.eye(3))), -2)
    # Where two channels tie, several steps have kinks that cancel. A nudge puts all on one side.
    # The least channel is taken out first, as HSV cannot describe a pixel that is all negative.
    least = ops.math.min(fixed, -1, keep_dims=True)
    chroma = ops.math.max(fixed, -1, keep_dims=True) - least
    colours = turned(wide - least + chroma * [0, 1e-8, 3e-8]) + least
    return converted(scope, ops.math.select_v2(chroma > 0, colours, greys), images.dtype)


@composite(AdjustSaturation)
def adjust_saturation(scope: Scope, images: Operand[T], scale: Operand[T]) -> Operand[T]:
    ops = Ops.create(scope)
    value = ops.math.max(images, -1, keep_dims=True)
    chroma = value - ops.math.min(images, -1, keep_dims=True)
    wanted = converted(scope, scale, images.dtype)
    factor = ops.math.select_v2(chroma * wanted > value, ops.math.div_no_nan(value, chroma), wanted)
    return value - (value - images) * ops.nn.relu(factor)


def _wrapped(scope: Scope, turns: Operand[T]) -> Operand[T]:
    return Ops.create(scope).math.floor_mod(turns, 1)


@gradient(AdjustContrastv2)
def contrast_gradient(scope: Scope, inputs: AdjustContrastv2.Inputs, grad: Operand) -> Gradients:
    ops, images = Ops.create(scope), converted(scope, inputs.images, np.float32)
    centred = images - ops.math.mean(images, [-3, -2], keep_dims=True)
    return {
        "images": AdjustContrastv2.create(scope, grad, inputs.contrast_factor),
        "contrast_factor": sum_of_all(scope, converted(scope, grad, np.float32) * centred),
    }

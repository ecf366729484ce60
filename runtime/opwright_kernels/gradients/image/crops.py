"""Gradients of crops and patches."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from opwright import Gradients, Operand, Scope, composite, gradient, gradients
from opwright.extend import wanted_inputs
from opwright_ops import Ops
from opwright_ops.array import ZerosLike
from opwright_ops.image import (
    CropAndResize,
    CropAndResizeGradBoxes,
    CropAndResizeGradImage,
    ExtractImagePatches,
)

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.indexing import numbered
from opwright_kernels.gradients.common.operands import converted, shape_of


def _boxes_gradient(
    scope: Scope,
    inputs: CropAndResize.Inputs | CropAndResizeGradImage.Inputs,
    image: Operand[T],
    crops_grad: Operand[np.float32],
) -> Operand[np.float32]:
    if inputs.method == "nearest":
        return ZerosLike.create(scope, inputs.boxes)
    return CropAndResizeGradBoxes.create(scope, crops_grad, image, inputs.boxes, inputs.box_ind)


@gradient(CropAndResize)
def crop_gradient(
    scope: Scope, inputs: CropAndResize.Inputs[T], grad: Operand[np.float32]
) -> Gradients:
    image = inputs.image
    found: Gradients = {"boxes": _boxes_gradient(scope, inputs, image, grad)}
    if wanted_inputs()[0]:  # an image of integers can have none
        where = inputs.boxes, inputs.box_ind, shape_of(scope, image)
        found["image"] = CropAndResizeGradImage.create(
            scope, grad, *where, image.dtype, method=inputs.method
        )
    return found


@gradient(CropAndResizeGradImage)
def grad_image_gradient(
    scope: Scope, inputs: CropAndResizeGradImage.Inputs[T], grad: Operand[T]
) -> Gradients:
    where = inputs.boxes, inputs.box_ind, shape_of(scope, inputs.grads)[1:3]
    return {
        "grads": CropAndResize.create(scope, grad, *where, method=inputs.method),
        "boxes": _boxes_gradient(scope, inputs, grad, inputs.grads),
    }


class _Tap(NamedTuple):
    """For each box and each of its points along one axis, a pixel and its weight."""

    pixel: Operand
    weight: Operand
    is_inside: Operand


def _taps(
    scope: Scope, ends: Operand[np.float32], size: Operand[np.int32], points: Operand[np.int32]
) -> tuple[_Tap, _Tap]:
    ops = Ops.create(scope)
    last, gaps = (converted(scope, count - 1, np.float32) for count in (size, points))
    start, stop = ends[:, :1], ends[:, 1:]
    # In the kernel's order of rounding, which decides the side of a pixel that a point is on.
    step = (stop - start) * last / ops.math.maximum(gaps, 1.0)
    spread = start * last + ops.math.range(0.0, gaps + 1, 1.0) * step
    coordinates = ops.math.select_v2(gaps > 0, spread, 0.5 * (start + stop) * last)
    is_inside = (coordinates >= 0) & (coordinates <= last)
    inside = converted(scope, is_inside, np.float32)
    below = converted(scope, ops.math.floor(coordinates * inside), np.int32)
    above = converted(scope, ops.math.ceil(coordinates * inside), np.int32)
    weight = coordinates - converted(scope, below, np.float32)
    return _Tap(below, 1 - weight, is_inside), _Tap(above, weight, is_inside)


@composite(CropAndResizeGradBoxes)
def grad_boxes(
    scope: Scope,
    grads: Operand[np.float32],
    image: Operand[T],
    boxes: Operand[np.float32],
    box_ind: Operand[np.int32],
) -> Operand[np.float32]:
    """Used only for second derivatives: the crop is rebuilt from ops, and differentiated."""
    ops = Ops.create(scope)
    batch, height, width, channels = ops.array.unpack(shape_of(scope, image), 4)
    _, down, across, _ = ops.array.unpack(shape_of(scope, grads), 4)
    flat_shape = ops.array.pack([batch * height * width, channels])
    pixels = ops.array.reshape(converted(scope, image, np.float32), flat_shape)
    terms = []
    for row in _taps(scope, boxes[:, 0::2], height, down):
        starts = (box_ind[:, None] * height + row.pixel) * width
        for column in _taps(scope, boxes[:, 1::2], width, across):
            values = ops.array.gather_v2(pixels, starts[:, :, None] + column.pixel[:, None], 0)
            weights = row.weight[:, :, None, None] * column.weight[:, None, :, None]
            # Selected, so that no overflow outside the image reaches the boxes as a NaN.
            is_inside = row.is_inside[:, :, None, None] & column.is_inside[:, None, :, None]
            terms.append(values * ops.math.select_v2(is_inside, weights, 0.0))
    return gradients(scope, ops.math.add_n(terms), boxes, seeds=[grads])[0]


@gradient(ExtractImagePatches)
def patches_gradient(
    scope: Scope, inputs: ExtractImagePatches.Inputs[T], grad: Operand[T]
) -> Gradients:
    ops, shape = Ops.create(scope), shape_of(scope, inputs.images)
    batch, height, width, channels = ops.array.unpack(shape, 4)
    # Patches of pixels numbered from 1 show where each came from. Padding becomes -1: no segment.
    numbers = numbered(scope, ops.array.pack([batch, height, width, 1])) + 1
    count = batch * height * width
    sources = ExtractImagePatches.create(scope, numbers, **given_attrs(inputs)) - 1
    by_tap = ops.array.concat_v2([shape_of(scope, sources), channels[None]], 0)
    summed = ops.math.unsorted_segment_sum(ops.array.reshape(grad, by_tap), sources, count)
    return {"images": ops.array.reshape(summed, shape)}

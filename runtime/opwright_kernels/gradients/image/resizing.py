"""Resizing is linear, so each op and its gradient op are each other's gradients."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.image import (
    ResizeArea,
    ResizeBicubic,
    ResizeBicubicGrad,
    ResizeBilinear,
    ResizeBilinearGrad,
    ResizeNearestNeighbor,
    ResizeNearestNeighborGrad,
)

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import converted, shape_of


def _size_of(scope: Scope, images: Operand[T]) -> Operand[np.int32]:
    return shape_of(scope, images)[1:3]


@gradient(ResizeBilinear)
def bilinear_gradient(
    scope: Scope, inputs: ResizeBilinear.Inputs[T], grad: Operand[np.float32]
) -> Gradients:
    return {"images": ResizeBilinearGrad.create(scope, grad, inputs.images, **given_attrs(inputs))}


@gradient(ResizeBicubic)
def bicubic_gradient(
    scope: Scope, inputs: ResizeBicubic.Inputs[T], grad: Operand[np.float32]
) -> Gradients:
    dtype = inputs.images.dtype
    images = inputs.images if dtype is np.float64 else converted(scope, inputs.images, np.float32)
    wide = ResizeBicubicGrad.create(scope, grad, images, **given_attrs(inputs))
    return {"images": converted(scope, wide, dtype)}


@gradient(ResizeBilinearGrad, ResizeBicubicGrad)
def resize_grad_gradient(
    scope: Scope,
    inputs: ResizeBilinearGrad.Inputs[T] | ResizeBicubicGrad.Inputs[T],
    grad: Operand[T],
) -> Gradients:
    resize = ResizeBilinear if isinstance(inputs, ResizeBilinearGrad.Inputs) else ResizeBicubic
    size = _size_of(scope, inputs.grads)
    return {"grads": resize.create(scope, grad, size, **given_attrs(inputs))}


@gradient(ResizeNearestNeighbor)
def nearest_gradient(
    scope: Scope, inputs: ResizeNearestNeighbor.Inputs[T], grad: Operand[T]
) -> Gradients:
    size = _size_of(scope, inputs.images)
    return {"images": ResizeNearestNeighborGrad.create(scope, grad, size, **given_attrs(inputs))}


@gradient(ResizeNearestNeighborGrad)
def nearest_grad_gradient(
    scope: Scope, inputs: ResizeNearestNeighborGrad.Inputs[T], grad: Operand[T]
) -> Gradients:
    size = _size_of(scope, inputs.grads)
    return {"grads": ResizeNearestNeighbor.create(scope, grad, size, **given_attrs(inputs))}


@gradient(ResizeArea)
def area_gradient(
    scope: Scope, inputs: ResizeArea.Inputs[T], grad: Operand[np.float32]
) -> Gradients:
    ops, old_size = Ops.create(scope), _size_of(scope, inputs.images)
    for axis, equation in enumerate(["nyxc,yh->nhxc", "nhxc,xw->nhwc"]):
        # There is no gradient op, but resizing the identity matrix gives an axis's weights.
        old, size = old_size[axis], ops.array.pack([inputs.size[axis], 1])
        identity = ops.array.one_hot(ops.math.range(0, old, 1), old, 1.0, 0.0)[None, :, None]
        weights = ResizeArea.create(scope, identity, size, align_corners=inputs.align_corners)
        grad = ops.linalg.einsum([grad, weights[0, :, 0]], equation)
    return {"images": converted(scope, grad, inputs.images.dtype)}

"""Gradient rules of the ops that scale and warp images."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright_ops import Ops
from opwright_ops.image import ImageProjectiveTransformV3, ScaleAndTranslate, ScaleAndTranslateGrad

from opwright_kernels.gradients.common.attrs import given_attrs
from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import converted, shape_of


@gradient(ScaleAndTranslate)
def scale_gradient(
    scope: Scope, inputs: ScaleAndTranslate.Inputs[T], grad: Operand[np.float32]
) -> Gradients:
    images = converted(scope, inputs.images, np.float32)
    wide = ScaleAndTranslateGrad.create(
        scope, grad, images, inputs.scale, inputs.translation, **given_attrs(inputs)
    )
    return {"images": converted(scope, wide, inputs.images.dtype)}


@gradient(ScaleAndTranslateGrad)
def scale_grad_gradient(
    scope: Scope, inputs: ScaleAndTranslateGrad.Inputs, grad: Operand[np.float32]
) -> Gradients:
    size = shape_of(scope, inputs.grads)[1:3]
    scaled = ScaleAndTranslate.create(
        scope, grad, size, inputs.scale, inputs.translation, **given_attrs(inputs)
    )
    return {"grads": scaled}


@gradient(ImageProjectiveTransformV3)
def warp_gradient(
    scope: Scope, inputs: ImageProjectiveTransformV3.Inputs[T], grad: Operand[T]
) -> Gradients:
    ops, size = Ops.create(scope), shape_of(scope, inputs.images)[1:3]
    matrices = ops.array.reshape(
        ops.array.pad_v2(inputs.transforms, [[0, 0], [0, 1]], 1), [-1, 3, 3]
    )
    inverses = ops.array.reshape(ops.linalg.matrix_inverse(matrices), [-1, 9])
    back = ops.math.real_div(inverses[:, :8], inverses[:, 8:])
    warped = ImageProjectiveTransformV3.create(scope, grad, back, size, 0, **given_attrs(inputs))
    return {"images": warped}

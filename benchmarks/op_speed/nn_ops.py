"""Workloads of the nn and image groups."""

import math
from typing import Any

import numpy as np
from opwright import Array

from op_speed.inputs import (
    IMAGES,
    MILLION,
    SIDE,
    VOLUMES,
    i32,
    integers,
    normal,
    permutation,
    uniform,
    workload,
)

workload("Elu L2Loss LeakyRelu LogSoftmax Relu Relu6 Selu", lambda: [normal()])
workload("Softmax Softplus Softsign", lambda: [normal()])
workload(
    "EluGrad LeakyReluGrad Relu6Grad ReluGrad SeluGrad SoftplusGrad SoftsignGrad",
    lambda: [normal(), normal()],
)
workload("SoftmaxCrossEntropyWithLogits", lambda: [normal(), np.eye(SIDE, dtype=np.float32)])
workload("SparseSoftmaxCrossEntropyWithLogits", lambda: [normal(), integers(SIDE, SIDE)])
workload("InTopKV2", lambda: [normal(), integers(SIDE, SIDE), 5])
workload("NthElement TopKV2", lambda: [np.float32(permutation(MILLION)).reshape(SIDE, SIDE), 10])
workload("BiasAdd BiasAddV1", lambda: [normal(*IMAGES), normal(32)])
workload("BiasAddGrad", lambda: [normal(*IMAGES)])
workload("DataFormatDimMap", lambda: [integers(4)])
workload("DataFormatVecPermute", lambda: [i32(*IMAGES)])


def convolutions(ops: str, shape: tuple[int, ...], kernel: tuple[int, ...]) -> None:
    """A convolution that keeps its input's shape, and its gradients for input and filter."""
    forward, of_input, of_filter = ops.split()
    attrs: dict[str, Any] = {"strides": [1] * len(shape), "padding": "SAME"}
    workload(forward, lambda: [normal(*shape), normal(*kernel)], **attrs)
    workload(of_input, lambda: [i32(*shape), normal(*kernel), normal(*shape)], **attrs)
    workload(of_filter, lambda: [normal(*shape), i32(*kernel), normal(*shape)], **attrs)


convolutions("Conv2D Conv2DBackpropInput Conv2DBackpropFilter", IMAGES, (3, 3, 32, 32))
convolutions("Conv3D Conv3DBackpropInputV2 Conv3DBackpropFilterV2", VOLUMES, (3, 3, 3, 32, 32))
convolutions(
    "DepthwiseConv2dNative DepthwiseConv2dNativeBackpropInput DepthwiseConv2dNativeBackpropFilter",
    IMAGES,
    (3, 3, 32, 1),
)
EACH_PIXEL: dict[str, Any] = {"strides": [1] * 4, "rates": [1] * 4, "padding": "SAME"}
workload("Dilation2D", lambda: [normal(*IMAGES), normal(3, 3, 32)], **EACH_PIXEL)
workload(
    "Dilation2DBackpropFilter Dilation2DBackpropInput",
    lambda: [normal(*IMAGES), normal(3, 3, 32), normal(*IMAGES)],
    **EACH_PIXEL,
)


def halving(shape: tuple[int, ...]) -> dict[str, Any]:
    window = [1, *[2] * (len(shape) - 2), 1]
    return {"ksize": window, "strides": window, "padding": "VALID"}


def max_pooled(shape: tuple[int, ...]) -> list[Array]:
    """An input, its maxima over windows of two, and a gradient of those."""
    # Whole, distinct numbers: TensorFlow's 3-D gradient pays all within 1e-5 of the maximum.
    x = np.float32(permutation(math.prod(shape))).reshape(shape)
    windows = x.reshape(shape[0], *(n for size in shape[1:-1] for n in (size // 2, 2)), shape[-1])
    pooled = windows.max(axis=tuple(range(2, windows.ndim - 1, 2)))
    return [x, pooled, normal(*pooled.shape)]


WINDOW = i32(1, 2, 2, 1)
workload("AvgPool MaxPool MaxPoolWithArgmax", lambda: [normal(*IMAGES)], **halving(IMAGES))
workload("AvgPool3D MaxPool3D", lambda: [normal(*VOLUMES)], **halving(VOLUMES))
workload("AvgPoolGrad", lambda: [i32(*IMAGES), max_pooled(IMAGES)[2]], **halving(IMAGES))
workload("AvgPool3DGrad", lambda: [i32(*VOLUMES), max_pooled(VOLUMES)[2]], **halving(VOLUMES))
workload("MaxPoolGrad", lambda: max_pooled(IMAGES), **halving(IMAGES))
workload("MaxPool3DGrad", lambda: max_pooled(VOLUMES), **halving(VOLUMES))
workload("MaxPoolV2", lambda: [normal(*IMAGES), WINDOW, WINDOW], padding="VALID")
workload("MaxPoolGradV2", lambda: [*max_pooled(IMAGES), WINDOW, WINDOW], padding="VALID")


def max_picked(shape: tuple[int, ...]) -> list[Array]:
    return [*max_pooled(shape)[:2], normal(*shape)]


def corners_as_argmax() -> Array:
    return np.arange(math.prod(IMAGES)).reshape(IMAGES)[:, ::2, ::2].copy()


workload("MaxPoolGradGrad", lambda: max_picked(IMAGES), **halving(IMAGES))
workload("MaxPool3DGradGrad", lambda: max_picked(VOLUMES), **halving(VOLUMES))
workload("MaxPoolGradGradV2", lambda: [*max_picked(IMAGES), WINDOW, WINDOW], padding="VALID")
workload(
    "MaxPoolGradWithArgmax",
    lambda: [*max_pooled(IMAGES)[::2], corners_as_argmax()],
    include_batch_in_index=True,
    **halving(IMAGES),
)


def batch_norm_gradient() -> list[Array]:
    x = normal(*IMAGES)
    return [normal(*IMAGES), x, normal(32), x.mean((0, 1, 2)), x.var((0, 1, 2)), normal(0)]


def response_norm_gradient() -> list[Array]:
    x = normal(*IMAGES)
    near = abs(np.subtract.outer(np.arange(32), np.arange(32))) <= 5
    return [normal(*IMAGES), x, x / np.sqrt(1 + x**2 @ near)]


RESERVED = {f"reserve_space_{number}": "ignore" for number in range(1, 6)}
workload(
    "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3",
    lambda: [normal(*IMAGES), normal(32), normal(32), normal(0), normal(0)],
    RESERVED,
)
workload("FusedBatchNormGradV3", batch_norm_gradient, RESERVED)
workload("FusedBatchNormGrad FusedBatchNormGradV2", lambda: batch_norm_gradient()[:5], RESERVED)
workload("LRN", lambda: [normal(*IMAGES)])
workload("LRNGrad", response_norm_gradient)


def photos(side: int = 288) -> Array:
    return uniform(0, 1, (4, side, side, 3))


def boxes(count: int) -> Array:
    corners = uniform(0, 0.8, (count, 2))
    return np.hstack([corners, corners + uniform(0.05, 0.2, (count, 2))])


def detections() -> list[Any]:
    scores = np.float32(permutation(10_000) / 10_000)
    return [boxes(10_000), scores, 200, np.float32(0.5), np.float32(0.1)]


workload("HSVToRGB RGBToHSV", lambda: [photos()])
workload("AdjustContrastv2 AdjustHue AdjustSaturation", lambda: [photos(), np.float32(0.3)])
workload(
    "ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor",
    lambda: [photos(), i32(224, 224)],
)
workload("ResizeBicubicGrad ResizeBilinearGrad", lambda: [photos(224), photos()])
workload("ResizeNearestNeighborGrad", lambda: [photos(224), i32(288, 288)])
workload("CropAndResize", lambda: [normal(*IMAGES), boxes(160), integers(8, 160), i32(14, 14)])
workload(
    "CropAndResizeGradBoxes",
    lambda: [normal(160, 14, 14, 32), normal(*IMAGES), boxes(160), integers(8, 160)],
)
workload(
    "CropAndResizeGradImage",
    lambda: [normal(160, 14, 14, 32), boxes(160), integers(8, 160), i32(*IMAGES)],
    T=np.float32,
)
workload("ExtractImagePatches", lambda: [photos(96)], ksizes=[1, 3, 3, 1], **EACH_PIXEL)
workload("NonMaxSuppression", lambda: detections()[:3])
workload("NonMaxSuppressionV2", lambda: detections()[:4])
workload("NonMaxSuppressionV3 NonMaxSuppressionV4", detections)
workload("NonMaxSuppressionV5", lambda: [*detections(), np.float32(0.5)])

"""Samples of the image ops."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from opwright import samples

from opwright_kernels.samples.common import Arguments, indices
from opwright_kernels.samples.windows import Windows

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples("ExtractImagePatches")
def patches(draw: Sampler) -> Arguments:
    windows = Windows(draw, dilated=True)
    return windows.settings() | {"images": draw.array("images", windows.input_shape(draw.size()))}


@samples("AdjustHue", "AdjustSaturation", "HSVToRGB", "RGBToHSV")
def colors(draw: Sampler) -> Arguments:
    return {name: draw.array(name, low=0.05, high=0.95) for name in draw.input_names}


@samples(
    *(f"Resize{kind}" for kind in ("Area", "Bicubic", "Bilinear", "NearestNeighbor")),
    "ResizeNearestNeighborGrad",
)
def resize(draw: Sampler) -> Arguments:
    return {"size": [draw.integer(1, 5), draw.integer(1, 5)]}


@samples("CropAndResize", "CropAndResizeGradBoxes", "CropAndResizeGradImage")
def crops(draw: Sampler) -> Arguments:
    shape = draw.size(1), draw.size(2), draw.size(2), draw.size(1)
    boxes, size = draw.array("boxes", [draw.size(), 4], -0.1, 1.1), draw.shape(2, 2, min_size=1)
    if "grads" in draw.input_names:  # each point has kinks, and too many fool finite differences
        size = tuple(min(points, 3) for points in size)
    given = {"boxes": boxes, "crop_size": size, "image_size": shape}
    given["box_ind"] = indices(draw, "box_ind", shape[0], [len(boxes)])
    shapes = {"image": shape, "grads": (len(boxes), *size, shape[3])}
    arrays = {k: draw.array(k, shapes[k]) for k in draw.input_names if k in shapes}
    if "grads" in arrays and "image" in arrays:
        # In the composite, the terms for a box's start and for its step cancel each other.
        sizes = (np.nan_to_num(np.abs(x.astype(float)), posinf=0) for x in arrays.values())
        scales = [each.max(initial=0) for each in sizes]
        draw.tolerance(absolute=1e-4 * min(math.prod(scales), 1e38))
    return arrays | {k: given[k] for k in draw.input_names if k in given}


@samples(*(f"NonMaxSuppression{version}" for version in ("", "V2", "V3", "V4", "V5")))
def suppression(draw: Sampler) -> Arguments:
    given = {k: draw.array(k, low=0, high=1) for k in draw.input_names if k != "max_output_size"}
    return {"iou_threshold": draw.choice([0.5, 0.1]), **given, "max_output_size": draw.size()}


@samples("CombinedNonMaxSuppression")
def detections(draw: Sampler) -> Arguments:
    scores = draw.array("scores", low=0, high=1)
    shape = (*scores.shape[:2], draw.choice([1, scores.shape[2]]), 4)
    limits = {"max_output_size_per_class": draw.size(1), "max_total_size": draw.size(1)}
    thresholds = {"iou_threshold": 0.3, "score_threshold": 0.2}
    return {"boxes": draw.array("boxes", shape), "scores": scores, **limits, **thresholds}


@samples("ScaleAndTranslate", "ScaleAndTranslateGrad")
def scaling(draw: Sampler) -> Arguments:
    draw.without_gradient("scale", "translation")
    given = {"scale": draw.array("scale", low=0.3, high=2), "translation": [0.25, -0.5]}
    size = resize(draw) if "size" in draw.input_names else {}
    return given | size | {"kernel_type": draw.choice(["lanczos3", "box", "mitchellcubic"])}


@samples("ImageProjectiveTransformV3")
def warping(draw: Sampler) -> Arguments:
    draw.without_gradient("transforms", "fill_value")
    shift = [[1, 0, draw.integer(-1, 1), 0, 1, draw.integer(-1, 1), 0, 0]]
    given = {"transforms": shift, "output_shape": resize(draw)["size"]}
    return given | {"interpolation": draw.choice(["NEAREST", "BILINEAR"])}

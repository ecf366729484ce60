"""Colour, resizing, cropping, patches and non-maximum suppression."""

from dataclasses import replace
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    FLOATS,
    RECIPES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    bfloat16,
    recipe,
    refusal,
)

PIXELS = (*FLOATS, np.uint8, np.int32, bfloat16)
FLOAT32_WEIGHTS = 1e-4  # interpolation is done in float32, even for float64 gradients


def _images(r: Rand, size: list[int], dtype: Any) -> np.ndarray:
    return r.array([r.int(1, 2), *size, r.int(1, 2)], dtype, -50, 250)


def _fractions(r: Rand, *shape: int) -> np.ndarray:
    return r.array(shape, np.float32, 0, 1)


# Colour


def _colours(r: Rand, min_rank: int, dtype: Any) -> np.ndarray:
    """Every third case has black, white, greys and tied channels."""
    shape = [*r.shape(min_rank - 1, 3, low=2, high=3), 3]
    return (
        (r.array(shape, np.int32, 0, 2) / 2).astype(dtype)
        if r.index % 3 == 2
        else r.array(shape, dtype, 0, 1)
    )


@recipe("RGBToHSV HSVToRGB", group="image", count=16, gradient=False)
def _convert(r: Rand) -> Arguments:
    return {"images": _colours(r, 1, r.cycle(FLOATS))}


@recipe("AdjustHue", group="image")
def _hue(r: Rand) -> Arguments:
    return {
        "images": _colours(r, 3, np.float32),
        "delta": np.float32(r.pick([0, 1, -0.5, *r.rng.uniform(-1, 1, 5)])),
    }


@recipe("AdjustSaturation", group="image")
def _saturation(r: Rand) -> Arguments:
    return {
        "images": _colours(r, 3, np.float32),
        "scale": np.float32(r.cycle([0, 0.3, 1, 1.7, 10])),
    }


@recipe("AdjustContrastv2", group="image")
def _contrast(r: Rand) -> Arguments:
    return {
        "images": _fractions(r, *r.shape(3, 5, high=3)),
        "contrast_factor": np.float32(r.cycle([0, 0.3, 1, 2.5, -1])),
    }


for _ops, _rest in (
    ("RGBToHSV HSVToRGB", []),
    ("AdjustHue", ["delta"]),
    ("AdjustSaturation", ["scale"]),
):
    refusal(_ops)(
        lambda r, rest=_rest: (
            {"images": _fractions(r, 2, 2, 4)} | dict.fromkeys(rest, np.float32(0.5))
        )
    )


@refusal("AdjustContrastv2")
def _image_without_channels(r: Rand) -> Arguments:
    return {"images": _fractions(r, 3, 3), "contrast_factor": np.float32(2)}


# Resizing


def _sampling(r: Rand) -> Arguments:
    plain = {"align_corners": False, "half_pixel_centers": False}
    return r.cycle([r.pick([{}, plain]), {"align_corners": True}, {"half_pixel_centers": True}])


def _size(r: Rand, low: int = 1) -> list[int]:
    return [r.int(low, 8), r.int(low, 8)]


@recipe("ResizeBilinear", group="image", count=24, rtol=FLOAT32_WEIGHTS)
@recipe("ResizeNearestNeighbor", group="image", count=30)
@recipe(
    "ResizeBicubic", group="image", count=24, rtol=3e-3
)  # its weights come from a table of 1024 steps
def _resize(r: Rand) -> Arguments:
    size = _size(r)
    return {
        "images": _images(r, size, r.cycle(PIXELS)),
        "size": np.int32(size if r.index == 4 else _size(r)),
    } | _sampling(r)


@recipe("ResizeArea", group="image", count=21)
def _resize_area(r: Rand) -> Arguments:
    attrs = r.cycle([{}, {"align_corners": True}, {"align_corners": False}])
    low = 2 if attrs.get("align_corners") else 1
    return {
        "images": _images(r, _size(r, low), r.cycle(PIXELS)),
        "size": np.int32(_size(r, low)),
    } | attrs


@recipe("ResizeBilinearGrad", group="image", count=18, rtol=FLOAT32_WEIGHTS)
def _bilinear_grad(r: Rand) -> Arguments:
    image = _images(r, _size(r), r.cycle(WIDE_FLOATS))
    return {
        "grads": _fractions(r, len(image), *_size(r), image.shape[-1]),
        "original_image": image,
    } | _sampling(r)


@recipe("ResizeNearestNeighborGrad", group="image", count=18)
def _nearest_grad(r: Rand) -> Arguments:
    return {
        "grads": _images(r, _size(r), r.pick((*WIDE_FLOATS, np.int32))),
        "size": np.int32(_size(r)),
    } | _sampling(r)


for _shape, _target in (([1, 3, 3, 1], [0, 2]), ([1, 3, 3, 1], [2, 2, 1]), ([3, 3, 1], [2, 2])):
    refusal("ResizeBilinear ResizeNearestNeighbor ResizeBicubic ResizeArea")(
        lambda r, shape=_shape, size=_target: {
            "images": _fractions(r, *shape),
            "size": np.int32(size),
        }
    )

for _ops, _make in (
    ("ResizeBilinear ResizeNearestNeighbor ResizeBicubic", _resize),
    ("ResizeBilinearGrad", _bilinear_grad),
):
    refusal(_ops)(
        lambda r, make=_make: make(r) | {"align_corners": True, "half_pixel_centers": True}
    )


@refusal("ResizeNearestNeighborGrad")
def _empty_original(r: Rand) -> Arguments:
    return {"grads": _fractions(r, 1, 3, 3, 1), "size": np.int32([0, 2])}


# Crops and patches


@recipe("CropAndResize", group="image", count=14, rtol=FLOAT32_WEIGHTS)
def _crop(r: Rand) -> Arguments:
    """Boxes may be flipped, and may reach outside the image."""
    image, count = (
        _images(r, _size(r, 2), r.cycle(PIXELS[:-1])),
        0 if r.index == 11 else r.int(1, 3),
    )
    boxes = {
        "boxes": r.array([count, 4], np.float32, -0.2, 1.2),
        "box_ind": r.array([count], np.int32, 0, len(image) - 1),
    }
    attrs = r.pick([{}, {"extrapolation_value": -7.5}, {"method": "bilinear"}])
    return {"image": image, "crop_size": np.int32([r.int(1, 4), r.int(1, 4)])} | boxes | attrs


def _crop_on_grid(r: Rand) -> Arguments:
    """Samples that land exactly on pixels, edges and midpoints, where boxes have no derivative."""
    arguments = _crop(r)
    boxes = np.float32(np.round(arguments["boxes"] * 4) / 4)
    method = r.cycle(["nearest", "nearest", "bilinear"])
    return arguments | {
        "boxes": boxes,
        "crop_size": np.int32(r.rng.choice([1, 2, 3, 5], 2)),
        "method": method,
    }


RECIPES["CropAndResize.grid"] = replace(
    RECIPES["CropAndResize"], make=_crop_on_grid, gradient=False
)

for _index, _target in (([2], [2, 2]), ([-1], [2, 2]), ([0, 1], [2, 2]), ([0], [0, 2])):
    refusal("CropAndResize")(
        lambda r, index=_index, size=_target: {
            "image": _fractions(r, 2, 3, 3, 1),
            "boxes": _fractions(r, 1, 4),
            "box_ind": np.int32(index),
            "crop_size": np.int32(size),
        }
    )


@recipe("ExtractImagePatches", group="image", count=24)
def _patches(r: Rand) -> Arguments:
    window, strides, rates = ([1, r.int(1, high), r.int(1, 2), 1] for high in (3, 3, 2))
    size = [(window[axis] - 1) * rates[axis] + r.int(1, 3) for axis in (1, 2)]
    images = _images(r, size, r.cycle((*PIXELS, np.complex64, np.int64)))
    return {
        "images": images,
        "ksizes": window,
        "strides": strides,
        "rates": rates,
        "padding": r.cycle(["SAME", "VALID"]),
    }


@refusal("ExtractImagePatches")
def _short_window(r: Rand) -> Arguments:
    return _patches(r) | {"ksizes": [2, 2]}


# Non-maximum suppression


def _detections(r: Rand, *, ties: bool = True) -> Arguments:
    """Whole-number corners, some flipped or flat, so that overlaps equal to the threshold are
    exact.
    """
    count = 0 if r.index == 7 else r.int(6, 12)
    corner = r.array([count, 2], np.int32, 0, 2)
    boxes = np.float32(
        np.hstack([corner, corner + r.rng.choice([0, 2, 2, 3, 3, 4, 4], [count, 2])])
    )
    boxes[::3] = boxes[::3, r.pick([[0, 1, 2, 3], [2, 3, 0, 1], [2, 1, 0, 3]])]
    scores = (
        np.float32(r.array([count], np.int32, -1, 4) / 4)
        if ties and r.flag()
        else _fractions(r, count)
    )
    return {
        "boxes": boxes,
        "scores": scores,
        "max_output_size": np.int32(0 if r.index == 10 else r.pick([3, 8, 14])),
        "iou_threshold": np.float32(r.cycle([0.5, 0.25, 0, 0.5, 1])),
        "score_threshold": np.float32(r.pick([-np.inf, 0, 0.25])),
    }


def _padding(r: Rand) -> Arguments:
    return r.cycle([{}, {"pad_to_max_output_size": True}, {"pad_to_max_output_size": False}])


@recipe("NonMaxSuppressionV3", group="image", count=16)
def _suppress_v3(r: Rand) -> Arguments:
    return _detections(r)


@recipe("NonMaxSuppressionV4", group="image", count=16)
def _suppress_v4(r: Rand) -> Arguments:
    return _detections(r) | _padding(r)


@recipe("NonMaxSuppressionV5", group="image", count=24)
def _suppress_v5(r: Rand) -> Arguments:
    sigma = r.cycle([0, 0.5, 0, 0.25])
    return _detections(r, ties=not sigma) | {"soft_nms_sigma": np.float32(sigma)} | _padding(r)


for _version, _make in ((3, _suppress_v3), (4, _suppress_v4), (5, _suppress_v5)):
    for _mistake in ({"iou_threshold": np.float32(1.5)}, {"scores": np.float32([1])}):
        refusal(f"NonMaxSuppressionV{_version}")(
            lambda r, make=_make, mistake=_mistake: make(r) | mistake
        )


@refusal("NonMaxSuppressionV5")
def _negative_sigma(r: Rand) -> Arguments:
    return _suppress_v5(r) | {"soft_nms_sigma": np.float32(-1)}

"""Normalisation."""

from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    Arguments,
    Rand,
    bfloat16,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import maybe


def _reserved(*numbers: int) -> dict[str, str]:
    return {f"reserve_space_{n}": "ignore" for n in numbers}


def _normalised(r: Rand, layout: str, dtype: Any) -> tuple[np.ndarray, int, Arguments]:
    """An activation tensor, its channel count, and the attrs of both forward and backward ops."""
    shape = [r.int(2, 3) for _ in layout]
    attrs = maybe(r, epsilon=[2**-10, 0.25]) | (
        {} if layout == "NHWC" and r.flag() else {"data_format": layout}
    )
    return r.array(shape, dtype, -1, 4), shape[layout.index("C")], attrs


def _batch_norm(r: Rand, layouts: list[str], dtype: Any) -> Arguments:
    x, channels, attrs = _normalised(r, r.pick(layouts), dtype)
    mode = r.cycle(
        [
            {},
            {"is_training": False},
            {"is_training": True, "exponential_avg_factor": 0.25},
            {"is_training": True},
        ]
    )
    known = channels if mode else 0
    moments = {
        "mean": r.array([known], np.float32, 0, 2),
        "variance": r.array([known], np.float32, 0.5, 3),
    }
    return (
        {"x": x, "scale": floats(r, channels), "offset": floats(r, channels)}
        | moments
        | attrs
        | mode
    )


@recipe("FusedBatchNorm", group="nn", count=16, compare=_reserved(1, 2))
def _batch_norm_v1(r: Rand) -> Arguments:
    return _batch_norm(r, ["NHWC", "NCHW"], np.float32)


@recipe("FusedBatchNormV3", group="nn", count=32, compare=_reserved(1, 2, 3))
def _batch_norm_v3(r: Rand) -> Arguments:
    return _batch_norm(
        r,
        ["NHWC", "NCHW", "NDHWC", "NCDHW"],
        r.pick([np.float32, np.float32, np.float16, bfloat16]),
    )


@refusal("FusedBatchNorm FusedBatchNormV3")
def _scale_of_wrong_length(r: Rand) -> Arguments:
    return _batch_norm_v1(r) | {"scale": floats(r, 1)}


@refusal("FusedBatchNorm FusedBatchNormV3")
def _inference_without_moments(r: Rand) -> Arguments:
    return _batch_norm_v1(r) | {
        "mean": floats(r, 0),
        "variance": floats(r, 0),
        "is_training": False,
    }


@recipe("FusedBatchNormGradV3", group="nn", count=24, compare=_reserved(4, 5), gradient=False)
def _batch_norm_grad(r: Rand) -> Arguments:
    """In training the reserve spaces hold x's mean and biased variance, as the CPU's forward op
    leaves them.
    """
    mode = r.cycle([{}, {"is_training": False}, {"is_training": True}])
    training = mode.get("is_training", True)
    layout = r.pick(["NHWC", "NDHWC", "NCHW", "NCDHW"][: 4 if training else 2])
    x, channels, attrs = _normalised(r, layout, r.pick([np.float32, np.float32, np.float16]))
    sample = (
        np.moveaxis(x if training else floats(r, *x.shape), layout.index("C"), 0)
        .reshape(channels, -1)
        .astype(np.float64)
    )
    reserved = [np.float32(sample.mean(1)), np.float32(sample.var(1)), np.float32(0)]
    tensors = {"y_backprop": r.array(x.shape, x.dtype), "x": x, "scale": floats(r, channels)}
    return tensors | dict(zip(_reserved(1, 2, 3), reserved, strict=True)) | attrs | mode


@refusal("FusedBatchNormGradV3")
def _backprop_of_other_shape(r: Rand) -> Arguments:
    arguments = _batch_norm_grad(r)
    return arguments | {"y_backprop": arguments["y_backprop"][:1]}


def _lrn_attrs(r: Rand) -> Arguments:
    return maybe(
        r, depth_radius=[0, 1, 2], bias=[0.5, 2.0], alpha=[0.125, 0.5], beta=[0.25, 0.75, 1.0]
    )


@recipe("LRN", group="nn", count=16)
def _lrn(r: Rand) -> Arguments:
    shape = [r.int(1, 2), r.int(1, 2), 3, r.pick([1, 3, 8, 13])]
    return {"input": r.array(shape, r.cycle([np.float32, np.float32, np.float16]))} | _lrn_attrs(r)


@recipe("LRNGrad", group="nn")
def _lrn_grad(r: Rand) -> Arguments:
    x, attrs = floats(r, r.int(1, 2), r.int(1, 2), 3, r.pick([1, 3, 8, 13])), _lrn_attrs(r)
    channel = np.arange(x.shape[-1])
    energy = x.astype(np.float64) ** 2 @ (
        abs(channel[:, None] - channel) <= attrs.get("depth_radius", 5)
    )
    y = x / (attrs.get("bias", 1) + attrs.get("alpha", 1) * energy) ** attrs.get("beta", 0.5)
    return {
        "input_grads": floats(r, *x.shape),
        "input_image": x,
        "output_image": np.float32(y),
    } | attrs


@refusal("LRN")
def _lrn_of_rank_3(r: Rand) -> Arguments:
    return {"input": floats(r, 2, 2, 3)}


@refusal("LRNGrad")
def _lrn_shapes_differ(r: Rand) -> Arguments:
    return {
        "input_grads": floats(r, 1, 2, 2, 3),
        "input_image": floats(r, 2, 2, 2, 3),
        "output_image": floats(r, 2, 2, 2, 3),
    }

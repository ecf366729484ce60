"""Convolutions."""

import math

import numpy as np

from tests.conformance.recorder.kit import (
    INDICES,
    Arguments,
    Make,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import (
    ALL_FLOATS,
    EXPLICIT_TOO,
    PADDINGS,
    REALS,
    some_batch,
    summable,
    window,
)


def _convolution(op: str, rank: int, wrt: str | None, *, depthwise: bool = False) -> Make:
    """The forward op's recipe, or with `wrt` that of its "input" or "filter" backprop."""
    plain_2d = rank == 2 and not depthwise
    dtypes = (*ALL_FLOATS, np.float32, np.int32) if plain_2d and wrt != "filter" else ALL_FLOATS

    def make(r: Rand) -> Arguments:
        empty = r.index == 7 and not depthwise  # a depthwise filter's gradient would be left unset
        dtype = np.float64 if empty else r.pick(dtypes)  # oneDNN gets an empty batch's shape wrong
        general = op == "Conv2D"  # the only one that dilates and groups on a CPU
        padding = r.cycle(EXPLICIT_TOO if rank == 2 else PADDINGS)
        w = window(
            r,
            rank,
            padding,
            dilate=general and r.flag(0.4),
            any_layout=dtype is np.float32 and not wrt,
            square=depthwise,
        )
        if max(w.kernel) == 1 < max(w.strides):  # oneDNN gets a strided 1x1 filter's gradient wrong
            dtype, w.channels_first = np.float64, False
        groups = 2 if general and r.flag(0.3) else 1
        batch = 0 if empty else 2 if max(math.prod(w.size), math.prod(w.out)) <= 24 else 1
        depth, filters = r.int(1, 2), r.int(1, 3)
        shapes = {
            "input": w.full(batch, w.size, depth * groups),
            "filter": [*w.kernel, depth, filters * groups],
            "out_backprop": w.full(batch, w.out, filters * (depth if depthwise else groups)),
        }
        sizes = shapes.pop(wrt or "out_backprop")
        arguments = {name: summable(r, shape, dtype) for name, shape in shapes.items()}
        if wrt:
            index = (
                r.pick(INDICES)
                if op == "Conv3DBackpropInputV2" and dtype is np.float64
                else np.int32
            )
            arguments[f"{wrt}_sizes"] = np.array(sizes, index)
        return arguments | w.attrs(r, dilations=True)

    return make


for _op, _wrt in (("", None), ("BackpropInput", "input"), ("BackpropFilter", "filter")):
    for _name, _rank, _depthwise, _count in (
        (f"Conv2D{_op}", 2, False, 36 if _wrt else 48),
        (f"Conv3D{_op}{'V2' if _wrt else ''}", 3, False, 20),
        (f"DepthwiseConv2dNative{_op}", 2, True, 24),
    ):
        recipe(_name, group="nn", count=_count)(
            _convolution(_name, _rank, _wrt, depthwise=_depthwise)
        )

UNIT_2D = {"strides": [1, 1, 1, 1], "padding": "VALID"}
UNIT_3D = {"strides": [1, 1, 1, 1, 1], "padding": "VALID"}


def _plain_convolution(r: Rand) -> Arguments:
    return {
        "input": r.array([1, 4, 4, 3], np.float64),
        "filter": r.array([2, 2, 3, 2], np.float64),
    } | UNIT_2D


for _mistake in (
    {"filter": np.ones([2, 2, 2, 2])},  # channel mismatch
    {"filter": np.ones([2, 2, 3, 2], np.float32)},
    {"filter": np.ones([7, 7, 3, 2])},
    {"input": np.ones([4, 4, 3])},
    {"strides": [1, 1]},
    {"padding": "same"},
    {"padding": "EXPLICIT"},
    {"padding": "EXPLICIT", "explicit_paddings": [0, 0, -1, 0, 0, 0, 0, 0]},
):
    refusal("Conv2D DepthwiseConv2dNative")(
        lambda r, mistake=_mistake: _plain_convolution(r) | mistake
    )


@refusal("Conv2D")
def _filters_not_divisible_by_groups(r: Rand) -> Arguments:
    return {"input": floats(r, 1, 4, 4, 4), "filter": floats(r, 2, 2, 2, 3)} | UNIT_2D


@refusal("Conv3D")
def _channel_mismatch_3d(r: Rand) -> Arguments:
    return {"input": floats(r, 1, 3, 3, 3, 3), "filter": floats(r, 2, 2, 2, 2, 2)} | UNIT_3D


def _backprop_of_wrong_size(rank: int, wrt: str) -> Make:
    def make(r: Rand) -> Arguments:
        shapes = {
            "input": [1, *[4] * rank, 1],
            "filter": [*[2] * rank, 1, 2],
            "out_backprop": [1, *[2] * rank, 2],
        }
        sizes = {f"{wrt}_sizes": np.int32(shapes.pop(wrt))}
        return (
            sizes
            | {k: r.array(v, np.float64) for k, v in shapes.items()}
            | (UNIT_2D if rank == 2 else UNIT_3D)
        )

    return make


for _wrt in ("Input", "Filter"):
    refusal(f"Conv2DBackprop{_wrt} DepthwiseConv2dNativeBackprop{_wrt}")(
        _backprop_of_wrong_size(2, _wrt.lower())
    )
    refusal(f"Conv3DBackprop{_wrt}V2")(_backprop_of_wrong_size(3, _wrt.lower()))


@recipe("Dilation2D", group="nn", count=16)
def _dilation(r: Rand) -> Arguments:
    w, dtype, depth = window(r, 2, r.cycle(PADDINGS), dilate=True), r.pick(REALS), r.int(1, 3)
    image = r.array([some_batch(r), *w.size, depth], dtype, -9, 3)
    attrs = {"strides": [1, *w.strides, 1], "rates": [1, *w.dilations, 1], "padding": w.padding}
    return {"input": image, "filter": r.array([*w.kernel, depth], dtype)} | attrs


@refusal("Dilation2D")
def _dilation_channel_mismatch(r: Rand) -> Arguments:
    return {
        "input": floats(r, 1, 4, 4, 2),
        "filter": floats(r, 2, 2, 1),
        "rates": [1, 1, 1, 1],
    } | UNIT_2D

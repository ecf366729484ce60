"""Pooling."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.conformance.recorder.kit import (
    FLOATS,
    Arguments,
    Make,
    Rand,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.nn.common import (
    EXPLICIT_TOO,
    PADDINGS,
    REALS,
    Window,
    comparable,
    maybe,
    some_batch,
    summable,
    window,
)
from tests.conformance.recorder.recipes.nn.convolutions import UNIT_2D


def _pooling(
    r: Rand, rank: int, paddings: tuple[str, ...], dtype: Any, *, any_layout: bool = False
) -> tuple[Window, np.ndarray, Arguments]:
    w = window(r, rank, r.cycle(paddings), any_layout=any_layout and dtype is np.float32, pool=True)
    image = comparable(r, w.full(some_batch(r), w.size, r.int(1, 5 - rank)), dtype)
    return w, image, w.attrs(r) | {"ksize": w.full(1, w.kernel, 1)}


def _pooling_grad(r: Rand, rank: int, paddings: tuple[str, ...], dtype: Any) -> Arguments:
    w, image, attrs = _pooling(r, rank, paddings, dtype)
    padded = np.pad(
        image.astype(np.float64), w.full((0, 0), w.pads, (0, 0)), constant_values=-np.inf
    )
    windows = sliding_window_view(padded, w.kernel, tuple(range(1, rank + 1)))
    pooled = (
        windows[tuple(slice(None, None, s) for s in attrs["strides"])]
        .max(tuple(range(-rank, 0)))
        .astype(dtype)
    )
    return {
        "orig_input": image,
        "orig_output": pooled,
        "grad": summable(r, list(pooled.shape), dtype),
    } | attrs


def _fed_window(arguments: Arguments) -> Arguments:
    return arguments | {name: np.int32(arguments[name]) for name in ("ksize", "strides")}


@recipe("MaxPool", group="nn", count=30)
def _max_pool(r: Rand, paddings: tuple[str, ...] = EXPLICIT_TOO) -> Arguments:
    if r.index == 10:  # across channels
        return {
            "input": r.array([2, 2, 3, 6], np.float64),
            "ksize": [1, 1, 1, 3],
            "strides": [1, 1, 1, 3],
            "padding": "VALID",
        }
    any_layout = paddings == EXPLICIT_TOO and r.cycle(paddings) != "EXPLICIT"
    _, image, attrs = _pooling(r, 2, paddings, r.pick(REALS), any_layout=any_layout)
    return {"input": image} | attrs


@recipe("MaxPoolV2", group="nn", count=16)
def _max_pool_v2(r: Rand) -> Arguments:
    return _fed_window(_max_pool(r, PADDINGS))


@recipe("MaxPoolGrad", group="nn", count=24)
def _max_pool_grad(r: Rand) -> Arguments:
    return _pooling_grad(r, 2, EXPLICIT_TOO, r.pick(FLOATS))


@recipe("MaxPoolGradV2", group="nn", count=16)
def _max_pool_grad_v2(r: Rand) -> Arguments:
    return _fed_window(_pooling_grad(r, 2, PADDINGS, r.pick(FLOATS)))


@recipe("MaxPoolWithArgmax", group="nn", count=20)
def _max_pool_with_argmax(r: Rand) -> Arguments:
    w = window(r, 2, r.cycle(PADDINGS))
    image = comparable(r, [2, *w.size, r.int(1, 3)], r.pick(REALS))
    attrs = {"ksize": [1, *w.kernel, 1], "strides": [1, *w.strides, 1], "padding": w.padding}
    return (
        {"input": image}
        | attrs
        | maybe(r, include_batch_in_index=[True, True, False], Targmax=[np.int64])
    )


@recipe("MaxPool3D AvgPool3D", group="nn", count=16)
def _pool_3d(r: Rand) -> Arguments:
    _, image, attrs = _pooling(r, 3, PADDINGS, np.float32, any_layout=True)
    return {"input": image} | attrs


@recipe("MaxPool3DGrad", group="nn", count=16)
def _max_pool_3d_grad(r: Rand) -> Arguments:
    """No ties: TensorFlow's kernel pays every tied input, and oneDNN's only one."""
    return _pooling_grad(r, 3, PADDINGS, np.float32)


@recipe("AvgPool3DGrad", group="nn", count=16)
def _avg_pool_3d_grad(r: Rand) -> Arguments:
    arguments = _pooling_grad(r, 3, PADDINGS, np.float32)
    del arguments["orig_output"]
    return {"orig_input_shape": np.int32(arguments.pop("orig_input").shape)} | arguments


def _short_window(op: str, make: Make) -> None:
    refusal(op)(lambda r: make(r) | {"ksize": np.int32([2, 2]) if op.endswith("V2") else [2, 2]})


_short_window("MaxPool", _max_pool)
_short_window("MaxPoolV2", _max_pool_v2)
_short_window("MaxPoolGrad", _max_pool_grad)
_short_window("MaxPoolGradV2", _max_pool_grad_v2)
_short_window("MaxPoolWithArgmax", _max_pool_with_argmax)
_short_window("MaxPool3D AvgPool3D", _pool_3d)
_short_window("MaxPool3DGrad", _max_pool_3d_grad)
_short_window("AvgPool3DGrad", _avg_pool_3d_grad)


@refusal("MaxPool MaxPoolWithArgmax")
def _image_without_batch(r: Rand) -> Arguments:
    return {"input": r.array([4, 4, 2], np.float64), "ksize": [1, 2, 2, 1]} | UNIT_2D

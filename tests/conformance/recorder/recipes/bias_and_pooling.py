"""BiasAdd, AvgPool, their gradient ops, and the broadcasting helpers."""

import numpy as np

from tests.conformance.recorder.kit import (
    FLOATS,
    INDICES,
    WIDE_FLOATS,
    Arguments,
    Rand,
    recipe,
    refusal,
)


def _layout(r: Rand) -> Arguments:
    return r.cycle([{}, {"data_format": "NCHW"}, {"data_format": "NHWC"}])


@recipe("BiasAdd", group="nn", count=24)
def _bias_add(r: Rand) -> Arguments:
    layout, shape = _layout(r), r.shape(2, 5, low=2)
    dtype = r.pick((*FLOATS, np.int32))
    channels = shape[1] if layout.get("data_format") == "NCHW" else shape[-1]
    return {"value": r.array(shape, dtype), "bias": r.array([channels], dtype)} | layout


@refusal("BiasAdd")
def _bias_of_wrong_length(r: Rand) -> Arguments:
    return {"value": r.array([2, 3], np.float32), "bias": r.array([r.pick([1, 2, 4])], np.float32)}


@refusal("BiasAdd")
def _bias_of_other_dtype(r: Rand) -> Arguments:
    return {"value": r.array([2, 3], np.float32), "bias": r.array([3], np.float64)}


@refusal("BiasAdd")
def _unknown_format(r: Rand) -> Arguments:
    return {
        "value": r.array([2, 3], np.float32),
        "bias": r.array([3], np.float32),
        "data_format": "CHWN",
    }


@recipe("BiasAddGrad", group="nn", count=18)
def _bias_add_grad(r: Rand) -> Arguments:
    return {"out_backprop": r.array(r.shape(2, 5, low=2), r.pick(WIDE_FLOATS))} | _layout(r)


def _pooling(r: Rand) -> tuple[list[int], list[int], Arguments]:
    """An NHWC input shape, its pooled shape, and the attrs. TensorFlow pools NCHW on GPUs only."""
    size = [r.int(3, 8), r.int(3, 8)]
    window, step = [r.int(1, 3), r.int(1, 3)], [r.int(1, 3), r.int(1, 3)]
    padding = r.cycle(["SAME", "VALID"])
    reach = size if padding == "SAME" else [s - w + 1 for s, w in zip(size, window, strict=True)]
    pooled = [-(-n // s) for n, s in zip(reach, step, strict=True)]
    batch, channels = r.int(1, 2), r.int(1, 3)
    attrs = {"ksize": [1, *window, 1], "strides": [1, *step, 1], "padding": padding}
    return [batch, *size, channels], [batch, *pooled, channels], attrs


@recipe("AvgPool", group="nn", count=24)
def _avg_pool(r: Rand) -> Arguments:
    shape, _, attrs = _pooling(r)
    return {"value": r.array(shape, r.pick(WIDE_FLOATS))} | attrs


@recipe("AvgPoolGrad", group="nn", count=24)
def _avg_pool_grad(r: Rand) -> Arguments:
    shape, pooled, attrs = _pooling(r)
    return {
        "orig_input_shape": np.int32(shape),
        "grad": r.array(pooled, r.pick(WIDE_FLOATS)),
    } | attrs


@refusal("AvgPoolGrad")
def _short_window(r: Rand) -> Arguments:
    return _avg_pool_grad(r) | {"ksize": [2, 2]}


@refusal("AvgPoolGrad")
def _int64_shape(r: Rand) -> Arguments:
    arguments = _avg_pool_grad(r)
    return arguments | {"orig_input_shape": arguments["orig_input_shape"].astype(np.int64)}


@recipe("BroadcastGradientArgs BroadcastArgs", group="array", count=40)
def _shape_pair(r: Rand) -> Arguments:
    full, dtype = r.shape(0, 5, low=r.pick([0, 1, 1, 2])), r.pick(INDICES)

    def operand() -> np.ndarray:
        return np.array(
            [1 if r.flag(0.35) else n for n in full[r.int(0, len(full)) * r.flag() :]], dtype
        )

    return {"s0": operand(), "s1": operand()}


@refusal("BroadcastGradientArgs BroadcastArgs")
def _incompatible_shapes(r: Rand) -> Arguments:
    return {"s0": np.int32([2, 3]), "s1": np.int32([r.int(4, 6)])}

"""Samples of the fused ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from opwright import samples

from opwright_kernels.fused.layers import ARGUMENT_COUNTS
from opwright_kernels.samples.common import Arguments, by_position
from opwright_kernels.samples.windows import convolution

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _epilogue(draw: Sampler, channels: int, firsts: Sequence[str]) -> Arguments:
    activations = [name for name, count in ARGUMENT_COUNTS.items() if not count]
    names = [draw.choice(firsts), *[draw.choice(activations)] * draw.integer(0, 1)]
    count = ARGUMENT_COUNTS[names[0]]
    args = [draw.values(draw.attr("T"), [channels], 0.5, 2) for _ in range(count)]
    return {"fused_ops": names, "args": args}


@samples("_FusedMatMul")
def fused_mat_mul(draw: Sampler) -> Arguments:
    m, k, n = draw.shape(3, 3)
    a = draw.array("a", (k, m) if draw.attr("transpose_a") else (m, k))
    b = draw.array("b", (n, k) if draw.attr("transpose_b") else (k, n))
    return by_position(draw, a, b) | _epilogue(draw, n, ["BiasAdd", "Add"])


@samples("_FusedConv2D", "_FusedDepthwiseConv2dNative")
def fused_convolution(draw: Sampler) -> Arguments:
    given, channels = convolution(draw)
    given |= _epilogue(draw, channels, ["BiasAdd", "FusedBatchNorm"])
    if "host_args" in draw.input_names:
        given |= {"host_args": [], "num_args": len(given["args"])}
    return given


@samples("_FusedBatchNormEx")
def fused_batch_norm(draw: Sampler) -> Arguments:
    draw.without_gradient(
        *(f"reserve_space_{k}" for k in (1, 2, 3)), "batch_mean", "batch_variance"
    )
    x = draw.array("x", draw.shape(4, 4, min_size=1))
    channels = x.shape[1 if draw.attr("data_format") == "NCHW" else 3]
    vectors = [draw.array(name, [channels], 0.5, 2) for name in draw.input_names[1:-1]]
    sides = [draw.array("x", x.shape)] * draw.integer(0, 1)
    mode = draw.choice(["Identity", "Relu"])
    return by_position(draw, x, *vectors, sides) | {"activation_mode": mode}

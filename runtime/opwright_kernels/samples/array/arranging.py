"""Samples of the ops that reshape, join, cut, pad and reorder."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from opwright import Array, samples

from opwright_kernels.samples.common import Arguments, axes, axis, by_position, parts

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _with_size(shape: Sequence[int], along: int, size: int) -> list[int]:
    sizes = list(shape)
    sizes[along] = size
    return sizes


@samples("PreventGradient")
def prevent_gradient(draw: Sampler) -> Arguments:
    draw.without_gradient()  # asking for it is an error
    return {}


@samples("EnsureShape", "PlaceholderWithDefault")
def with_a_shape(draw: Sampler) -> Arguments:
    x = draw.array("input", draw.shape())
    return {"input": x, "shape": draw.choice([x.shape, (None,) * x.ndim, None])}


@samples("Bitcast")
def bitcast(draw: Sampler) -> Arguments:
    draw.depends_on_dtype()
    ratio = np.dtype(draw.attr("type")).itemsize // np.dtype(draw.attr("T")).itemsize
    return {"input": draw.array("input", draw.shape() + (ratio,) * (ratio > 1))}


@samples("Reshape")
def reshape(draw: Sampler) -> Arguments:
    x = draw.array("tensor")
    sizes = [x.shape[each] for each in draw.permutation(x.ndim)]
    return {"tensor": x, "shape": draw.choice([sizes, [x.size], [-1, *sizes[1:]], [1, *sizes]])}


@samples("Squeeze")
def squeeze(draw: Sampler) -> Arguments:
    shape = list(draw.shape())
    along = axes(draw, len(shape))
    for each in along:
        shape[each] = 1
    return {"input": draw.array("input", shape), "squeeze_dims": along}


def _narrowed(draw: Sampler, shape: Sequence[int]) -> list[int]:
    """A shape that broadcasts to this one."""
    return [draw.choice([size, 1]) for size in shape[draw.integer(0, len(shape)) :]]


@samples("BroadcastTo")
def broadcast_to(draw: Sampler) -> Arguments:
    shape = draw.shape()
    return by_position(draw, draw.array("input", _narrowed(draw, shape)), shape)


@samples("BroadcastArgs", "BroadcastGradientArgs")
def broadcast_args(draw: Sampler) -> Arguments:
    shape = draw.shape()
    return by_position(draw, _narrowed(draw, shape), _narrowed(draw, shape))


@samples("Tile")
def tile(draw: Sampler) -> Arguments:
    x = draw.array("input")
    return by_position(draw, x, [draw.size() for _ in x.shape])


@samples("Concat", "ConcatOffset", "ConcatV2")
def concat(draw: Sampler) -> Arguments:
    shape = draw.shape(1)
    along = axis(draw, len(shape))
    shapes = [_with_size(shape, along, draw.size()) for _ in range(draw.attr("N"))]
    if draw.op_name == "ConcatOffset":
        return by_position(draw, along, shapes)
    values = [draw.array("values", each) for each in shapes]
    return {"values": values, "axis" if "axis" in draw.input_names else "concat_dim": along}


@samples("Split", "SplitV")
def split(draw: Sampler) -> Arguments:
    shape, count = draw.shape(1), draw.attr("num_split")
    along = axis(draw, len(shape))
    value = draw.array("value", _with_size(shape, along, count * shape[along]))
    if draw.op_name == "Split":
        return by_position(draw, along, value)
    sizes = parts(draw, value.shape[along], count)
    return by_position(draw, value, draw.choice([sizes, [-1, *sizes[1:]]]), along)


@samples("Unpack")
def unpack(draw: Sampler) -> Arguments:
    shape = draw.shape(1)
    along = axis(draw, len(shape))
    return {"value": draw.array("value", _with_size(shape, along, draw.attr("num"))), "axis": along}


def _paddings(draw: Sampler, limits: Sequence[int]) -> list[list[int]]:
    return [[draw.integer(0, limit), draw.integer(0, limit)] for limit in limits]


def _as_table(draw: Sampler, name: str, pairs: list[list[int]]) -> Array:
    return np.array(pairs, draw.dtype(name)).reshape(-1, 2)


@samples("Pad", "PadV2")
def pad(draw: Sampler) -> Arguments:
    x = draw.array("input")
    return by_position(draw, x, _as_table(draw, "paddings", _paddings(draw, [2] * x.ndim)))


@samples("MirrorPad", "MirrorPadGrad")
def mirror_pad(draw: Sampler) -> Arguments:
    shape = draw.shape(max_rank=3)
    pairs = _paddings(draw, [size - (draw.attr("mode") == "REFLECT") for size in shape])
    if draw.op_name == "MirrorPadGrad":
        shape = tuple(size + sum(pair) for size, pair in zip(shape, pairs, strict=True))
    return by_position(draw, draw.array("input", shape), _as_table(draw, "paddings", pairs))


@samples("ConjugateTranspose", "Transpose")
def transpose(draw: Sampler) -> Arguments:
    x = draw.array("x")
    return by_position(draw, x, draw.permutation(x.ndim))


@samples("InvertPermutation")
def invert_permutation(draw: Sampler) -> Arguments:
    return by_position(draw, draw.permutation(draw.size()))


@samples("ReverseV2")
def reverse(draw: Sampler) -> Arguments:
    x = draw.array("tensor")
    return by_position(draw, x, axes(draw, x.ndim))


@samples("ReverseSequence")
def reverse_sequence(draw: Sampler) -> Arguments:
    x = draw.array("input", draw.shape(2))
    batch, along = draw.permutation(x.ndim)[:2]
    lengths = draw.array("seq_lengths", [x.shape[batch]], 0, x.shape[along])
    return by_position(draw, x, lengths) | {"seq_dim": along, "batch_dim": batch}


@samples("Roll")
def roll(draw: Sampler) -> Arguments:
    x, shift = draw.array("input", draw.shape(1)), draw.array("shift", draw.shape(0, 1), -4, 4)
    return by_position(draw, x, shift, draw.array("axis", shift.shape, -x.ndim, x.ndim - 1))


@samples("DiagPart")
def diag_part(draw: Sampler) -> Arguments:
    return {"input": draw.array("input", draw.shape(1, 2) * 2)}


@samples("DepthToSpace", "SpaceToDepth")
def depth_and_space(draw: Sampler) -> Arguments:
    block, layout = draw.integer(2, 3), draw.attr("data_format")
    batch, height, width, depth = draw.size(), draw.integer(1, 2), draw.integer(1, 2), draw.size()
    if draw.op_name == "DepthToSpace":
        depth *= block * block
    else:
        height, width = height * block, width * block
    shape = (batch, height, width, depth) if layout == "NHWC" else (batch, depth, height, width)
    x = draw.array("input", shape + (4,) * (layout == "NCHW_VECT_C"))
    return {"input": x, "block_size": block}


@samples("BatchToSpace", "BatchToSpaceND", "SpaceToBatch", "SpaceToBatchND")
def batch_and_space(draw: Sampler) -> Arguments:
    is_general = "block_shape" in draw.input_names
    block = draw.shape(1, 2, min_size=1) if is_general else (2, 2)
    batch, rest = draw.size(), draw.shape(0, 1) if is_general else (draw.size(),)
    space = [draw.integer(1, 2) for _ in block]
    padded = [count * size for count, size in zip(space, block, strict=True)]
    margins = _paddings(draw, [(size - 1) // 2 for size in padded])
    if "crops" in draw.input_names:
        batch *= math.prod(block)
    else:
        space = [size - sum(pair) for size, pair in zip(padded, margins, strict=True)]
    given = {"input": draw.array("input", [batch, *space, *rest]), draw.input_names[-1]: margins}
    return given | ({"block_shape": block} if is_general else {"block_size": 2})

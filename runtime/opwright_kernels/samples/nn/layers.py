"""Samples of biases, normalizations, losses and rankings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from opwright import Operand, Scope, samples
from opwright_ops.nn import Softmax

from opwright_kernels.samples.common import Arguments, by_position, indices

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples("BiasAdd", "BiasAddGrad")
def bias(draw: Sampler) -> Arguments:
    value = draw.array(draw.input_names[0], draw.shape(2, 5))
    channels = value.shape[1 if draw.attr("data_format") == "NCHW" else -1]
    return by_position(draw, value, draw.values(draw.attr("T"), [channels]))


@samples(*(f"FusedBatchNorm{kind}{v}" for kind in ("", "Grad") for v in ("", "V2", "V3")))
def batch_norm(draw: Sampler) -> Arguments:
    layout = draw.attr("data_format")
    sizes = {letter: min(draw.size(), 2) for letter in layout} | {"W": 3, "C": draw.size()}
    shape = [sizes[letter] for letter in layout]
    return {
        name: draw.array(name, shape)
        if name in ("x", "y_backprop")
        else draw.array(name, [sizes["C"]], 0.5, 2)
        for name in draw.input_names
    }


@samples("DataFormatDimMap")
def dim_map(draw: Sampler) -> Arguments:
    return {"x": draw.array("x", low=-4, high=3), "dst_format": draw.choice([None, "HWCN"])}


@samples("DataFormatVecPermute")
def vec_permute(draw: Sampler) -> Arguments:
    return {"x": draw.array("x", draw.choice([[4], [4, 2], [2], [2, 2]]), 0, 9)}


@samples("SparseSoftmaxCrossEntropyWithLogits", "InTopKV2")
def with_labels(draw: Sampler) -> Arguments:
    scores = draw.array(draw.input_names[0])
    labels = indices(draw, draw.input_names[1], scores.shape[1], scores.shape[:1])
    return by_position(draw, scores, labels, draw.size())


def distributions(scope: Scope, *, scores: Operand[Any]) -> Operand[Any]:
    return Softmax.create(scope, scores)


@samples("SoftmaxCrossEntropyWithLogits")
def cross_entropy(draw: Sampler) -> Arguments:
    shape = draw.shape(2, 2)
    scores = draw.array("labels", draw.choice([shape, (1, shape[1])]))
    labels = draw.made_by(distributions, scores=scores)  # each row must sum to 1
    return by_position(draw, draw.array("features", shape), labels)


@samples("NthElement", "TopKV2")
def ranking(draw: Sampler) -> Arguments:
    x = draw.array("input")
    return by_position(draw, x, draw.integer(0, x.shape[-1] - (draw.op_name == "NthElement")))


@samples("CTCGreedyDecoder")
def greedy_decoding(draw: Sampler) -> Arguments:
    logits = draw.array("inputs")
    lengths = draw.array("sequence_length", logits.shape[1:2], 0, len(logits))
    return {"inputs": logits, "sequence_length": lengths}

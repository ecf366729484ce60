"""Samples of the math ops."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from opwright import Array, samples

from opwright_kernels.samples.common import Arguments, axes, axis, by_position, indices

if TYPE_CHECKING:
    from opwright_testing import Sampler


@samples("All", "Any", "EuclideanNorm", "Max", "Mean", "Min", "Prod", "Sum")
def reduction(draw: Sampler) -> Arguments:
    x = draw.array(draw.input_names[0])
    along = axes(draw, x.ndim)
    return by_position(draw, x, along[0] if len(along) == 1 and draw.integer(0, 1) else along)


@samples("ArgMax", "ArgMin", "Cumprod", "Cumsum", "CumulativeLogsumexp")
def along_an_axis(draw: Sampler) -> Arguments:
    x = draw.array(draw.input_names[0], draw.shape(1))
    return by_position(draw, x, axis(draw, x.ndim))


@samples("Angle", "ComplexAbs", "Imag", "Real")
def complex_to_real(draw: Sampler) -> Arguments:
    return {"Tout": np.finfo(draw.attr("T")).dtype.type}


@samples("Complex")
def real_to_complex(draw: Sampler) -> Arguments:
    return {"Tout": np.result_type(draw.attr("T"), np.complex64).type}


@samples("Betainc")
def betainc(draw: Sampler) -> Arguments:
    draw.without_gradient("a", "b")  # asking for them is an error
    shapes = [(), *[draw.shape()] * 2]
    limits = {"a": (0.5, 3), "b": (0.5, 3), "x": (0.05, 0.95)}
    return {name: draw.array(name, draw.choice(shapes), *limits[name]) for name in limits}


@samples("IgammaGradA")
def igamma_grad_a(draw: Sampler) -> Arguments:
    draw.without_gradient("a")  # asking for it is an error
    return {}


@samples("Polygamma")
def polygamma(draw: Sampler) -> Arguments:
    draw.without_gradient("a")  # it must be a whole number
    return {"a": np.asarray(np.round(draw.array("a", low=0, high=3)))}


@samples("Zeta")
def zeta(draw: Sampler) -> Arguments:
    draw.without_gradient("x")  # asking for it is an error
    return {"x": draw.array("x", low=1.5, high=4)}


@samples("Bincount", "DenseBincount")
def bincount(draw: Sampler) -> Arguments:
    values = draw.array(draw.input_names[0], draw.shape(1, 2), 0, 4)
    weights = draw.array("weights", draw.choice([values.shape, (0,)]))
    return by_position(draw, values, draw.size(), weights)


@samples("Bucketize")
def bucketize(draw: Sampler) -> Arguments:
    return {"boundaries": sorted(draw.values(np.float64, [draw.size()]).tolist())}


@samples("HistogramFixedWidth")
def histogram(draw: Sampler) -> Arguments:
    return {"value_range": [draw.integer(-2, 1), draw.integer(2, 3)], "nbins": draw.size(1)}


@samples("Range")
def range_(draw: Sampler) -> Arguments:
    low, high = draw.array("start", (), 0, 2), draw.array("limit", (), 2, 6)
    step = draw.array("delta", (), 0.5, 2)
    if step.dtype.kind == "u" or draw.integer(0, 1):
        return by_position(draw, low, high, step)
    return by_position(draw, high, low, -step)


@samples("PopulationCount", "LeftShift", "RightShift")
def of_bits(draw: Sampler) -> Arguments:
    draw.depends_on_dtype()
    return {}


@samples("Select")
def select(draw: Sampler) -> Arguments:
    shape = draw.array("t").shape
    return {"condition": draw.array("condition", draw.choice([shape, shape[:1], ()]))}


def _sorted_ids(draw: Sampler, count: int) -> Array:
    return np.sort(draw.array("segment_ids", [count], 0, 3))


@samples("SegmentMax", "SegmentMean", "SegmentMin", "SegmentProd", "SegmentSum")
def segments(draw: Sampler) -> Arguments:
    data = draw.array("data")
    return by_position(draw, data, _sorted_ids(draw, len(data)))


@samples("SparseSegmentMean", "SparseSegmentSqrtN", "SparseSegmentSum")
def sparse_segments(draw: Sampler) -> Arguments:
    data = draw.array("data")
    picks = indices(draw, "indices", len(data), [draw.size()])
    return by_position(draw, data, picks, _sorted_ids(draw, len(picks)))


@samples("UnsortedSegmentMax", "UnsortedSegmentMin", "UnsortedSegmentProd", "UnsortedSegmentSum")
def unsorted_segments(draw: Sampler) -> Arguments:
    data, count = draw.array("data"), draw.size()
    ids = draw.array("segment_ids", data.shape[: draw.integer(0, data.ndim)], -1, count - 1)
    return by_position(draw, data, ids, count)

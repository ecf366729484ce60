"""Samples of the string ops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from opwright import Array, String, samples
from opwright.dtypes import dtype_kind

from opwright_kernels.samples.common import Arguments, axes, by_position, indices, splits

if TYPE_CHECKING:
    from opwright_testing import Sampler


def _strings(draw: Sampler, options: Sequence[bytes]) -> Array:
    shape = draw.shape()
    return np.array([draw.choice(options) for _ in range(math.prod(shape))], object).reshape(shape)


@samples("DecodeBase64")
def decode_base64(draw: Sampler) -> Arguments:
    return by_position(draw, _strings(draw, [b"YQ==", b"YQ", b"", b"-_8", b"YWJj"]))


@samples("DecodeRaw")
def decode_raw(draw: Sampler) -> Arguments:
    length = np.dtype(draw.attr("out_type")).itemsize * draw.size()
    return by_position(draw, _strings(draw, [bytes(length), b"\1" * length]))


@samples("StringToNumber")
def to_number(draw: Sampler) -> Arguments:
    fractions = [b"-1.5e2", b"inf"] * (dtype_kind(draw.attr("out_type")) == "float")
    return by_position(draw, _strings(draw, [b"12", b" 7 ", b"0", *fractions]))


@samples("ReduceJoin")
def reduce_join(draw: Sampler) -> Arguments:
    x = draw.array("inputs")
    return by_position(draw, x, axes(draw, x.ndim)) | {"separator": draw.choice([None, ", "])}


@samples("StringLower", "StringUpper")
def change_case(draw: Sampler) -> Arguments:
    return {"encoding": draw.choice([None, "utf-8"])}


@samples("Substr")
def substr(draw: Sampler) -> Arguments:
    x = _strings(draw, [b"ab", b"Two words", "\N{GREEK SMALL LETTER PI}r".encode()])
    shape = draw.choice([(), x.shape])
    return by_position(draw, x, draw.array("pos", shape, -2, 2), draw.array("len", shape, 0, 3))


@samples("StringToHashBucketStrong")
def hash_strong(draw: Sampler) -> Arguments:
    return {"key": [draw.integer(-9, 9), draw.integer(-9, 9)]}


@samples("SparseCross")
def cross(draw: Sampler) -> Arguments:
    dense = draw.values(draw.choice([np.int64, String]), [2, draw.size()])
    sparse = [np.array([[1, 0], [1, 1]])], [draw.values(String, [2])], [np.array([2, 2])]
    hashed = draw.attr("out_type") is np.int64
    return by_position(draw, *sparse, [dense]) | {"hashed_output": hashed}


@samples("StringNGrams", "UnicodeEncode")
def of_rows(draw: Sampler) -> Arguments:
    flat = draw.array(draw.input_names[0])
    widths = {"ngram_widths": [draw.integer(1, 3)]} if "ngram_widths" in draw.attr_names else {}
    return by_position(draw, flat, splits(draw, len(flat))) | widths


@samples("UnicodeDecode")
def unicode_decode(draw: Sampler) -> Arguments:
    return {"input_encoding": draw.choice(["UTF-8", "UTF-16-BE"])}


@samples("UnsortedSegmentJoin")
def join_segments(draw: Sampler) -> Arguments:
    x, count = draw.array("inputs"), draw.size(1)
    return by_position(draw, x, indices(draw, "segment_ids", count, x.shape[:1]), count)

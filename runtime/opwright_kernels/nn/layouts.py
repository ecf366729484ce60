"""Translating axes and per-axis values between layouts such as NHWC and NCHW."""

from __future__ import annotations

import numpy as np
from opwright import ArgumentError, Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import compatible


def _require_formats(src_format: str, dst_format: str) -> None:
    distinct = len(set(src_format)) == len(src_format)
    if len(src_format) not in (4, 5) or not distinct or sorted(src_format) != sorted(dst_format):
        raise ArgumentError(
            f'src_format is "{src_format}" and dst_format is "{dst_format}", '
            "but they must be orders of the same 4 or 5 distinct letters."
        )


@shape_rule("DataFormatDimMap")
def dim_map_shape(x: Static, *, src_format: str, dst_format: str) -> Shape:
    _require_formats(src_format, dst_format)
    return x.shape


@kernel("DataFormatDimMap")
def dim_map(x: Array, *, src_format: str, dst_format: str) -> Array:
    rank = len(src_format)
    if x.size and not -rank <= x.min() <= x.max() < rank:
        wrong = x[(x < -rank) | (x >= rank)][0]
        raise ArgumentError(f"x holds the axis {wrong}; allowed are {-rank} to {rank - 1}.")
    return np.array([dst_format.index(letter) for letter in src_format], x.dtype).take(x)


@shape_rule("DataFormatVecPermute")
def vec_permute_shape(x: Static, *, src_format: str, dst_format: str) -> Shape:
    _require_formats(src_format, dst_format)
    spatial = sum(letter not in "NC" for letter in src_format)
    shapes = [(length, *pair) for length in (len(src_format), spatial) for pair in ((), (2,))]
    if not any(compatible(x.shape, shape) for shape in shapes):
        raise ShapeError(f"x has shape {x.shape}; allowed are {', '.join(map(str, shapes))}.")
    return x.shape


@kernel("DataFormatVecPermute")
def vec_permute(x: Array, *, src_format: str, dst_format: str) -> Array:
    given = [letter for letter in src_format if len(x) == len(src_format) or letter not in "NC"]
    return x[[given.index(letter) for letter in dst_format if letter in given]]

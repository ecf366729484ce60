"""Ops that add margins to a tensor, or fold them back in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from opwright import Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import zeros
from opwright.shapes import Size, Sizes, is_known

from opwright_kernels.common.indices import view
from opwright_kernels.common.parameters import per_axis, sizes_in, total
from opwright_kernels.common.precision import in_float32

Margins: TypeAlias = Sequence[Sequence[int]]
"""For each axis, the number of elements before and after."""
Key: TypeAlias = tuple[slice, ...]


def known_margins(paddings: Static, name: str) -> list[tuple[Size, Size]] | None:
    """The rows of a matrix of margins, if their number is known."""
    sizes = sizes_in(paddings, name)
    return None if sizes is None else list(zip(sizes[::2], sizes[1::2], strict=True))


def _sizes_and_margins(x: Static, paddings: Static) -> list[Sizes] | None:
    axes = per_axis(known_margins(paddings, "paddings"), x.shape, "paddings")
    return None if axes is None else [(size, *(both or (None, None))) for size, both in axes]


def interior(shape: Sequence[int], margins: Margins) -> Key:
    """What selects all but the margins of an array of this shape."""
    return tuple(
        [slice(before, size - after) for size, (before, after) in zip(shape, margins, strict=True)]
    )


def _with_blank_margins(x: Array, margins: Margins) -> Array:
    shape = [size + before + after for size, (before, after) in zip(x.shape, margins, strict=True)]
    result = np.empty(shape, x.dtype)
    view(result, *interior(shape, margins))[...] = x
    return result


def _borders(shape: Sequence[int], margins: Margins, skip: int = 0) -> Iterator[tuple[Key, Key]]:
    """Each margin of a padded array, and what it mirrors if `skip` edge elements are left out."""
    for axis, (size, (before, after)) in enumerate(zip(shape, margins, strict=True)):
        whole, end = (slice(None),) * axis, size - after
        if before:
            image = slice(before + skip, 2 * before + skip)
            yield (*whole, slice(before - 1, None, -1)), (*whole, image)
        if after:
            image = slice(end - skip - after, end - skip)
            yield (*whole, slice(None, -after - 1, -1)), (*whole, image)


def padded(x: Array, margins: Margins, value: Array) -> Array:
    """`x` with margins that are filled with a scalar."""
    if not any(map(any, margins)):
        return x
    result = _with_blank_margins(x, margins)
    for margin, _ in _borders(result.shape, margins):
        result[margin] = value
    return result


@shape_rule("Pad", "PadV2")
def pad_shape(x: Static, paddings: Static, value: Static | None = None) -> Shape:
    axes = _sizes_and_margins(x, paddings)
    return None if axes is None else tuple(total(*axis) for axis in axes)


@kernel("Pad")
def pad(x: Array, paddings: Array, *, T: DType) -> Array:
    return padded(x, paddings.tolist(), zeros((), T))


@kernel("PadV2")
def pad_v2(x: Array, paddings: Array, value: Array) -> Array:
    return padded(x, paddings.tolist(), value)


def _require_one_image(axis: int, size: Size, margins: Sequence[Size], mode: str) -> None:
    widest = max(margin or 0 for margin in margins)
    if size is not None and widest and widest > (limit := size - (mode == "REFLECT")):
        raise ShapeError(
            f"paddings[{axis}] is {list(margins)}, but {mode} allows at most {max(limit, 0)} on "
            f"an axis whose size without margins is {size}."
        )


@shape_rule("MirrorPad")
def mirror_pad_shape(x: Static, paddings: Static, *, mode: str) -> Shape:
    for axis, (size, *margins) in enumerate(_sizes_and_margins(x, paddings) or ()):
        _require_one_image(axis, size, margins, mode)
    return pad_shape(x, paddings)


@kernel("MirrorPad")
def mirror_pad(x: Array, paddings: Array, *, mode: str) -> Array:
    margins = paddings.tolist()
    result = _with_blank_margins(x, margins)
    for margin, image in _borders(result.shape, margins, mode == "REFLECT"):
        result[margin] = result[image]
    return result


@shape_rule("MirrorPadGrad")
def mirror_pad_grad_shape(x: Static, paddings: Static, *, mode: str) -> Shape:
    axes = _sizes_and_margins(x, paddings)
    if axes is None:
        return None
    shape = tuple(sizes[0] - sum(sizes[1:]) if is_known(sizes) else None for sizes in axes)
    for axis, (size, (_, *margins)) in enumerate(zip(shape, axes, strict=True)):
        _require_one_image(axis, size, margins, mode)
    return shape


@kernel("MirrorPadGrad")
@in_float32
def mirror_pad_grad(x: Array, paddings: Array, *, mode: str) -> Array:
    margins, result = paddings.tolist(), x.copy()
    for margin, image in _borders(x.shape, margins, mode == "REFLECT"):
        result[image] += result[margin]
    return view(result, *interior(x.shape, margins))

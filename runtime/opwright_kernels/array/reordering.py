"""Ops that keep every element, in another order."""

from __future__ import annotations

import numpy as np
from opwright import ArgumentError, Array, Shape, ShapeError, Static, kernel, shape_rule
from opwright.shapes import Sizes, normalize_axis

from opwright_kernels.common.indices import require_in_range, view
from opwright_kernels.common.parameters import integers, moving_kernel, per_axis


def _distinct_axes(axes: Sizes, rank: int, name: str) -> list[int | None]:
    label = f"an axis in {name}"
    found = [None if axis is None else normalize_axis(axis, rank, label) for axis in axes]
    known = [axis for axis in found if axis is not None]
    if len(set(known)) < len(known):
        raise ShapeError(f"{name} is {list(axes)}, which names an axis more than once.")
    return found


@shape_rule("Transpose", "ConjugateTranspose")
def transpose_shape(x: Static, perm: Static) -> Shape:
    pairs = per_axis(integers(perm), x.shape, "perm")
    if pairs is None:
        return None
    axes = _distinct_axes(tuple(axis for _, axis in pairs), len(pairs), "perm")
    return tuple(None if axis is None else x.size(axis) for axis in axes)


@moving_kernel("Transpose")
def transpose(x: Array, perm: Array) -> Array:
    return x.transpose(perm.tolist())


@kernel("ConjugateTranspose")
def conjugate_transpose(x: Array, perm: Array) -> Array:
    return transpose(x.conj() if x.dtype.kind == "c" else x, perm)


@kernel("InvertPermutation")
def invert_permutation(x: Array) -> Array:
    require_in_range(x, len(x), "x")
    inverse = np.full_like(x, -1)
    inverse[x.astype(np.intp, copy=False)] = np.arange(len(x), dtype=x.dtype)
    if inverse.min(initial=0) < 0:
        raise ArgumentError(f"x is not a permutation: it lacks {inverse.argmin()}.")
    return inverse


@shape_rule("ReverseV2")
def reverse_shape(tensor: Static, axis: Static) -> Shape:
    if tensor.rank is not None:
        _distinct_axes(integers(axis) or (), tensor.rank, "axis")
    return tensor.shape


@moving_kernel("ReverseV2")
def reverse(tensor: Array, axis: Array) -> Array:
    key = [slice(None)] * tensor.ndim
    for each in axis.tolist():
        key[each] = slice(None, None, -1)
    return view(tensor, *key)


@kernel("ReverseSequence")
def reverse_sequence(x: Array, lengths: Array, *, seq_dim: int, batch_dim: int) -> Array:
    sequences = np.moveaxis(x, (batch_dim, seq_dim), (0, 1))
    batch, steps, *rest = sequences.shape
    require_in_range(lengths, steps + 1, "seq_lengths")
    sources = np.arange(batch * steps).reshape(batch, steps)
    starts = sources[:, :1]
    ends = starts + lengths[:, np.newaxis]
    np.subtract(starts + ends - 1, sources, out=sources, where=sources < ends)
    result = sequences.reshape(batch * steps, *rest).take(sources, 0)
    return np.moveaxis(result, (0, 1), (batch_dim, seq_dim))


@shape_rule("Roll")
def roll_shape(x: Static, shift: Static, axis: Static) -> Shape:
    for each in integers(axis) or ():
        if each is not None and x.rank is not None:
            normalize_axis(each, x.rank)
    return x.shape


@kernel("Roll")
def roll(x: Array, shift: Array, axis: Array) -> Array:
    return np.roll(x, shift.tolist(), axis.tolist()) if axis.size else x

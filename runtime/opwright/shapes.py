"""Static shapes: a tuple with `None` for an unknown size, or `None` for an unknown rank."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from opwright.errors import ShapeError

Size: TypeAlias = int | None
Sizes: TypeAlias = tuple[Size, ...]
Shape: TypeAlias = Sizes | None
ShapeLike: TypeAlias = Sequence[Size] | None


def as_shape(value: Any) -> Shape:
    """Check a shape that a user wrote. A size of -1 is unknown, like `None`."""
    if value is None:
        return None
    if isinstance(value, (list, tuple, np.ndarray)):
        try:
            sizes = tuple(None if size is None else operator.index(size) for size in value)
        except TypeError:
            pass
        else:
            if all(size is None or size >= -1 for size in sizes):
                return tuple(None if size == -1 else size for size in sizes)
    raise ShapeError(f"{value!r} is not a shape; write one like (None, 3), or None for any rank.")


def shape_text(shape: Shape) -> str:
    """A shape in the short form that follows a dtype: `[?, 3]`, or `[...]` for any rank."""
    sizes = ["..."] if shape is None else ["?" if size is None else str(size) for size in shape]
    return f"[{', '.join(sizes)}]"


def is_known(shape: Shape) -> TypeGuard[tuple[int, ...]]:
    return shape is not None and None not in shape


def element_count(shape: Iterable[Size] | None) -> Size:
    """The product of the sizes, where it is known."""
    if shape is None:
        return None
    count: Size = 1
    for size in shape:
        if size == 0:
            return 0
        count = None if size is None or count is None else count * size
    return count


def compatible(a: Shape, b: Shape) -> bool:
    """Whether one array could have both shapes."""
    if a is None or b is None or a == b:
        return True
    if len(a) != len(b):
        return False
    for axis, size in enumerate(a):  # three times as quick as `all`
        if size is not None and size != b[axis] and b[axis] is not None:
            return False
    return True


def merge(a: Shape, b: Shape) -> Shape:
    """All that two descriptions of one shape know together."""
    if a is None or b is None:
        return b if a is None else a
    if not compatible(a, b):
        raise ShapeError(f"shapes {a} and {b} must be equal.")
    return tuple(n if m is None else m for m, n in zip(a, b, strict=True))


def common(a: Shape, b: Shape) -> Shape:
    """What is known of a value that has one shape or the other."""
    if a is None or b is None or len(a) != len(b):
        return None
    return tuple(m if m == n else None for m, n in zip(a, b, strict=True))


def broadcast(a: Shape, b: Shape) -> Shape:
    """The shape to which NumPy broadcasts the two."""
    if a is None or b is None:
        return None
    sizes: list[Size] = []
    for m, n in zip_longest(reversed(a), reversed(b), fillvalue=1):
        if m not in (1, None) and n not in (1, None, m):
            raise ShapeError(f"shapes {a} and {b} do not broadcast.")
        sizes.append(n if m == 1 or (m is None and n != 1) else m)
    return tuple(reversed(sizes))


def concatenated(
    shapes: Sequence[Shape], axis: int | None, name: str = "inputs", axis_name: str = "axis"
) -> Shape:
    """The shape of tensors joined along `axis`, which is `None` if it is unknown."""
    ranked = [(index, shape) for index, shape in enumerate(shapes) if shape is not None]
    if not ranked:
        return None
    rank = len(ranked[0][1])
    if not rank:
        raise ShapeError("scalars have no axis to be joined along.")
    if axis is not None:
        axis = normalize_axis(axis, rank, axis_name)
    shared: Any = (None,) * rank
    for index, shape in ranked:
        others = tuple(None if axis in (None, at) else size for at, size in enumerate(shape))
        if len(shape) != rank or not compatible(others, shared):
            raise ShapeError(
                f"{name}[{index}] is of shape {shape}, but {name}[{ranked[0][0]}] is of shape "
                f"{ranked[0][1]}; they may differ only in their size along {axis_name}."
            )
        shared = merge(shared, others)
    if axis is None:
        return (None,) * rank
    sizes = [size for _, shape in ranked if (size := shape[axis]) is not None]
    return (*shared[:axis], sum(sizes) if len(sizes) == len(shapes) else None, *shared[axis + 1 :])


def normalize_axis(axis: int, rank: int, name: str = "axis") -> int:
    """An axis counted from the front, given one that may count from the back."""
    if not -rank <= axis < rank:
        allowed = f"allowed are {-rank} to {rank - 1}" if rank else "a scalar has no axes"
        raise ShapeError(f"{name} is {axis}, but the rank is {rank}; {allowed}.")
    return int(axis) % rank

"""How rules read the small integer inputs that hold axes and sizes, which may be partly unknown."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

from opwright import ShapeError, Static, kernel, value_rule
from opwright.shapes import Shape, Size, Sizes, element_count, is_known, normalize_axis

F = TypeVar("F", bound=Callable[..., Any])


def integers(x: Static) -> Sizes | None:
    """The elements in a row, with `None` for an unknown one; `None` if their number is unknown."""
    known = x.value
    if known is None:
        known = x.partial
    return None if known is None else tuple(known.ravel().tolist())


def sizes_in(x: Static, name: str, least: int = 0) -> Shape:
    """The `integers` of an input, none of which may be less than `least`."""
    sizes = integers(x)
    if sizes and any(size is not None and size < least for size in sizes):
        limit = f"less than {least}" if least else "negative"
        raise ShapeError(f"{name} is {list(sizes)}, but none of it may be {limit}.")
    return sizes


def per_axis(
    values: Sequence[Any] | None, shape: Shape, name: str
) -> list[tuple[Size, Any]] | None:
    """Pair each size of a shape with its entry in an input; `None` if neither tells the rank."""
    if values is None:
        return None if shape is None else [(size, None) for size in shape]
    if shape is None:
        return [(None, value) for value in values]
    if len(values) != len(shape):
        raise ShapeError(
            f"{name} has length {len(values)}, but needs one entry for each axis of shape {shape}."
        )
    return list(zip(shape, values, strict=True))


def axis_in(x: Static, rank: int, name: str) -> int | None:
    """The one axis that an input holds, counted from the front, if it is known."""
    value = x.value
    return None if value is None else normalize_axis(value.item(), rank, name)


def total(*sizes: Size) -> Size:
    """The sum of sizes, if all are known."""
    return sum(sizes) if is_known(sizes) else None


def with_size(shape: Sizes, axis: int, *sizes: Size) -> Sizes:
    """`shape` with `sizes`, of which there may be any number, in place of one axis."""
    return (*shape[:axis], *sizes, *shape[axis + 1 :])


def reshaped(old: Shape, new: Sizes, name: str) -> Sizes:
    """`new` with its -1 or its one unknown size worked out, if it fits the elements of `old`."""
    if new.count(-1) > 1 or any(size is not None and size < -1 for size in new):
        raise ShapeError(f"{name} is {list(new)}, but the only negative size allowed is one -1.")
    sizes = tuple(None if size == -1 else size for size in new)
    count = element_count(old)
    if count is None:
        return sizes
    given = math.prod(size for size in sizes if size is not None)
    fits = count % given == 0 if given and None in sizes else count == given
    if not fits:
        raise ShapeError(f"{name} is {list(new)}, which cannot hold the {count} elements of {old}.")
    if sizes.count(None) != 1:
        return sizes
    if given:
        return with_size(sizes, sizes.index(None), count // given)
    if -1 not in new or not is_known(old):
        return sizes
    # Any size would do beside a 0. Leaving the zeros out flattens an empty batch like a full one.
    missing = math.prod(filter(None, old)) // math.prod(filter(None, sizes))
    return with_size(sizes, sizes.index(None), missing)


def moving_kernel(*ops: str, data: int = 0) -> Callable[[F], F]:
    """Register a kernel that only moves the elements of its input at position `data`.

    It then is the op's value rule as well: unknown elements move like any others.
    """

    def register(function: F) -> F:
        @wraps(function)
        def known_elements(*inputs: Any, **attrs: Any) -> Any:
            arguments = [x.value for x in (*inputs[:data], *inputs[data + 1 :])]
            moved = inputs[data]
            partials = [x.partial for x in (moved if isinstance(moved, list) else [moved])]
            if any(known is None for known in (*arguments, *partials)):
                return None
            arguments.insert(data, partials if isinstance(moved, list) else partials[0])
            return function(*arguments, **attrs)

        value_rule(*ops)(known_elements)
        return kernel(*ops)(function)

    return register

"""How an operation's flat run of tensors maps onto the inputs or outputs of its definition."""

from collections.abc import Sequence
from typing import Any, Final, TypeAlias

from opwright.spec import ArgDef

SINGLE: Final = -1
Layout: TypeAlias = tuple[int | None, ...]
"""For each argument: `SINGLE`, the length of its list, or `None` if it is absent."""


def tensor_count(length: int | None) -> int:
    """How many tensors one item of a layout stands for."""
    return 1 if length == SINGLE else length or 0


def regroup(layout: Layout, flat: Sequence[Any], collect: Any = tuple) -> list[Any]:
    """One item for each argument: a value, a collection of values, or `None`."""
    groups: list[Any] = []
    start = 0
    for length in layout:
        if length is None:
            groups.append(None)
        elif length == SINGLE:
            groups.append(flat[start])
            start += 1
        else:
            groups.append(collect(flat[start : start + length]))
            start += length
    return groups


def flat_args(args: Sequence[ArgDef], layout: Layout) -> list[tuple[ArgDef, str]]:
    """For each tensor, its argument and the name that messages give it."""
    return [
        (arg, arg.name if length == SINGLE else f"{arg.name}[{index}]")
        for arg, length in zip(args, layout, strict=True)
        for index in range(tensor_count(length))
    ]

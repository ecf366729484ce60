"""Stacks that last for one run."""

from __future__ import annotations

from opwright import ArgumentError, Array, kernel

from opwright_kernels.common.keeping import kept
from opwright_kernels.legacy.handles import handle_of, resource_at


class Stack:
    def __init__(self, max_size: int) -> None:
        self.max_size = max_size
        self.items: list[Array] = []


@kernel("StackV2")
def stack(max_size: Array) -> Array:
    return handle_of(Stack(int(max_size)))


@kernel("StackPushV2")
def stack_push(handle: Array, elem: Array) -> Array:
    target = resource_at(handle, Stack)
    if len(target.items) == target.max_size:
        raise ArgumentError(f"the stack is full: its max_size is {target.max_size}.")
    target.items.append(kept(elem))
    return target.items[-1]


@kernel("StackPopV2")
def stack_pop(handle: Array) -> Array:
    items = resource_at(handle, Stack).items
    if not items:
        raise ArgumentError("the stack is empty.")
    return items.pop()

"""The value that a list's handle holds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from opwright import ArgumentError, Array, DType, DTypeError, Shape, ShapeError
from opwright.dtypes import dtype_name
from opwright.extend import add_n_kernel, zeros, zeros_like_kernel
from opwright.shapes import common, compatible, is_known, merge

from opwright_kernels.common.keeping import kept
from opwright_kernels.lists import trie
from opwright_kernels.lists.trie import Trie


@dataclass(slots=True, eq=False, repr=False)
class ListValue:
    """A list of read-only arrays, which is never changed. An item that is not set is zeros."""

    dtype: DType
    element_shape: Shape
    length: int = 0
    max_length: int = -1
    items: Trie = field(default_factory=dict)
    models: Trie = field(default_factory=dict)
    """In a gradient: the items of the original list, whose shapes the unset items have."""

    def __repr__(self) -> str:
        return f"<list of {self.length} {dtype_name(self.dtype)} of shape {self.element_shape}>"

    def _with(self, length: int, items: Trie, models: Trie) -> ListValue:
        if length < 0:
            raise ArgumentError(f"the list's length would be {length}.")
        if 0 <= self.max_length < length:
            raise ArgumentError(f"the list may not have more than {self.max_length} items.")
        return ListValue(self.dtype, self.element_shape, length, self.max_length, items, models)

    def _find(self, index: int) -> Array | None:
        self.require_index(index)
        item: Array | None = trie.lookup(self.items, index)
        if item is None and (model := trie.lookup(self.models, index)) is not None:
            return zeros_like_kernel(model, T=self.dtype)
        return item

    def find_all(self, indices: Iterable[int]) -> list[Array | None]:
        return list(map(self._find, indices))

    def require_index(self, index: int) -> None:
        if not 0 <= index < self.length:
            raise ArgumentError(f"index {index} is out of range for a list of {self.length}.")

    def zeros(self, shape: Shape) -> Array:
        if not is_known(shape):
            raise ShapeError(
                f"an item was never set, and its shape is only known as {shape}.\n"
                "  Give every size in element_shape."
            )
        return zeros(shape, self.dtype)

    def get(self, index: int, shape: Shape) -> Array:
        item = self._find(index)
        if item is None:
            shape = merge(self.element_shape, shape)
            if not is_known(shape):
                shapes = [x.shape for x in self.find_all(range(self.length)) if x is not None]
                shape = agreed(shape, shapes)
            return self.zeros(shape)
        _require_shape(item.shape, shape)
        return item

    def stack(self, indices: Sequence[int], shape: Shape) -> Array:
        items = self.find_all(indices)
        shape = agreed(merge(self.element_shape, shape), [x.shape for x in items if x is not None])
        if not items and not is_known(shape):
            raise ShapeError(f"there are no items, and their shape is only known as {shape}.")
        zeros = None if items and all(x is not None for x in items) else self.zeros(shape)
        assert is_known(shape)
        stacked = np.empty((len(items), *shape), self.dtype)
        for position, item in enumerate(items):
            stacked[position, ...] = zeros if item is None else item
        return stacked

    def set(self, index: int, item: Array) -> ListValue:
        """The list with `item` at `index`, made longer if need be."""
        _require_shape(item.shape, self.element_shape)
        items = trie.with_item(self.items, index, kept(item))
        return self._with(max(self.length, index + 1), items, self.models)

    def set_all(self, indices: Sequence[int], items: Sequence[Array]) -> ListValue:
        """Like `set` for each pair. The items are views of an array that is kept already."""
        if min(indices, default=0) < 0:
            raise ArgumentError(f"index {min(indices)} is negative.")
        for shape in {item.shape for item in items}:
            _require_shape(shape, self.element_shape)
        new = trie.from_items(zip(indices, items, strict=True))
        length = max(self.length, max(indices, default=-1) + 1)
        return self._with(length, trie.merged(self.items, new, lambda _, b: b), self.models)

    def resized(self, length: int) -> ListValue:
        if length >= self.length:
            return self._with(length, self.items, self.models)
        return self._with(length, *(trie.truncated(t, length) for t in (self.items, self.models)))

    def zeros_like(self) -> ListValue:
        models = trie.merged(self.models, self.items, lambda _, b: b)
        return self._with(self.length, trie.EMPTY, models)

    def __add__(self, other: ListValue) -> ListValue:
        if (self.dtype, self.length) != (other.dtype, other.length):
            raise ArgumentError(f"{self!r} and {other!r} cannot be added.")
        shape = common(self.element_shape, other.element_shape)
        items = trie.merged(self.items, other.items, _sum)
        models = self.models or other.models
        return ListValue(self.dtype, shape, self.length, self.max_length, items, models)


def list_of(handle: Array, dtype: DType | None = None) -> ListValue:
    value = handle.item()
    if type(value) is not ListValue:
        raise DTypeError(f"it needs a tensor list, not {value!r}.")
    if dtype is not None and dtype is not value.dtype:
        raise DTypeError(
            f"the list holds {dtype_name(value.dtype)}, but element_dtype is {dtype_name(dtype)}."
        )
    return value


def agreed(shape: Shape, shapes: Iterable[Shape]) -> Shape:
    """The one shape of some items, which must also fit `shape`."""
    for each in dict.fromkeys(shapes):
        _require_shape(each, shape)
        shape = each
    return shape


def _require_shape(found: Shape, wanted: Shape) -> None:
    if found != wanted and not compatible(found, wanted):
        raise ShapeError(f"an item has shape {found}, but must have shape {wanted}.")


def _sum(a: Array, b: Array) -> Array:
    _require_shape(a.shape, b.shape)
    return kept(np.asarray(add_n_kernel([a, b]), a.dtype))

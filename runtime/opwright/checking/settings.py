"""The attrs that a caller passed, and the cache of what was inferred for calls with them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from opwright.building.tensor import SINGLE, Layout, Tensor
from opwright.checking.attr_values import checked_value, comparable, default_value, is_given
from opwright.checking.signature import Signature
from opwright.checking.static import value_key
from opwright.errors import ArgumentError, did_you_mean
from opwright.spec import UNSET

if TYPE_CHECKING:
    from opwright.opsets.opset import OpType

_CACHE_SIZE = 512


class _Fork:
    """The place where a shape rule read an input's value. What follows depends on that value."""

    __slots__ = ("branches", "position")

    def __init__(self, position: int) -> None:
        self.position = position
        self.branches: dict[Hashable, Signature | _Fork] = {}


class Settings:
    """An op with checked values for all the attrs that its inputs do not determine."""

    __slots__ = ("_count", "cache", "op_type", "values")

    def __init__(self, op_type: OpType, given: Mapping[str, Any]) -> None:
        self.op_type = op_type
        self.values: dict[str, Any] = {}
        for attr in op_type.definition.settable:
            if attr.required and attr.name not in given:
                raise ArgumentError(f"{attr.name} is required; it is of type {attr.type}.")
            self.values[attr.name] = given[attr.name] if attr.name in given else default_value(attr)
        self.cache: dict[Hashable, Signature | _Fork] = {}
        """By layout and input types. For a few inputs, the key is `((layout, first), second)`."""
        self._count = 0

    def signature(self, layout: Layout, inputs: Sequence[Tensor]) -> Signature:
        """Check a call with these inputs, or recall the check of an equal one."""
        key: Any = layout
        if len(inputs) < 4:  # without a comprehension, which is a call of its own
            for tensor in inputs:
                key = (key, tensor.type)
        else:
            key = (layout, *[tensor.type for tensor in inputs])
        entry = self.cache.get(key)
        if type(entry) is Signature:
            return entry
        while isinstance(entry, _Fork):
            entry = entry.branches.get(value_key(inputs[entry.position]))
        if entry is None:
            entry = Signature(self, layout, inputs)
            self._remember(key, entry, inputs)
        return entry

    def _remember(self, key: Hashable, signature: Signature, inputs: Sequence[Tensor]) -> None:
        value_keys = [value_key(inputs[position]) for position in signature.reads]
        if UNSET in value_keys or signature.has_repeated_read:
            return
        self._count += 1
        if self._count > _CACHE_SIZE:
            self.cache, self._count = {}, 0
        table = self.cache
        for position, next_key in zip(signature.reads, value_keys, strict=True):
            fork = table.setdefault(key, _Fork(position))
            if not isinstance(fork, _Fork) or fork.position != position:
                return  # only a rule that depends on more than its arguments gets here
            table, key = fork.branches, next_key
        table[key] = signature


class SettingsTable:
    """One op's `Settings`, shared between the calls that pass equal attrs."""

    def __init__(self, op_type: OpType) -> None:
        definition = op_type.definition
        self._op_type = op_type
        self._settable = definition.settable
        # Tensors and functions can be big, and a cache would keep them alive.
        self._cacheable = all(attr.kind not in ("tensor", "func") for attr in self._settable)
        self._cache: dict[Hashable, Settings] = {}
        self.untouched: Settings | None = None
        """The settings for `None` in each attr's place, once a call has had them."""
        has_lists = any(map(definition.is_list, definition.inputs))
        self.flat_layout: Layout | None = None if has_lists else (SINGLE,) * len(definition.inputs)
        """The layout of a call that leaves no input out, if no input is a list."""

    def positional(self, values: tuple[Any, ...]) -> Settings:
        """The settings for one value, or its absence, for each settable attr in order."""
        # With the types in the key, 1, 1.0 and True differ.
        items: list[object] = []
        for value in values:
            if type(value) is list or type(value) is tuple:
                items.append(len(value))
                items += value
            else:
                items += (None, value)
        key = (*items, *map(type, items))
        try:
            settings = self._cache.get(key)
        except (TypeError, ValueError):
            settings = None
        if settings is None:
            settings = self.named({a.name: v for a, v in zip(self._settable, values, strict=True)})
            if self._cacheable and all(map(_is_own_key, items)):
                self._remember(key, settings)
            if all(value is None for value in values):
                self.untouched = settings
        return settings

    def _remember(self, key: Hashable, settings: Settings) -> Settings:
        if len(self._cache) > _CACHE_SIZE:
            self._cache = {}
        self._cache[key] = settings
        return settings

    def named(self, values: Mapping[str, Any]) -> Settings:
        """The settings for attrs given by their names in the definition."""
        definition = self._op_type.definition
        given = {}
        for name, value in values.items():
            attr = definition.attr_by_name.get(name)
            if attr is None:
                hint = did_you_mean(name, definition.attr_by_name)
                raise ArgumentError(f'there is no attr "{name}".{hint}')
            if name not in definition.inferred and is_given(attr, value):
                given[name] = checked_value(attr, value)
        if not self._cacheable:
            return Settings(self._op_type, given)
        key = frozenset([(name, comparable(value)) for name, value in given.items()])
        return self._cache.get(key) or self._remember(key, Settings(self._op_type, given))


def _is_own_key(value: object) -> bool:
    """Whether every equal value of the same type means the same; -0.0 and (True,) do not."""
    if type(value) is float:
        return value < 0 or value > 0
    return value is None or value is UNSET or type(value) in (bool, int, str, type)

"""An immutable sparse array, in which a change copies four small dicts and shares the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

Trie: TypeAlias = dict[int, Any]
"""Nested dicts, keyed by ever longer prefixes of an index's bits. None is ever changed."""

EMPTY: Trie = {}
_BITS, _TOP = 6, 18


def lookup(trie: Trie, index: int) -> Any:
    """The value at `index`, or `None`."""
    for shift in (_TOP, _TOP - _BITS, _BITS):
        trie = trie.get(index >> shift, EMPTY)
    return trie.get(index)


def with_item(trie: Trie, index: int, value: object, shift: int = _TOP) -> Trie:
    key, changed = index >> shift, trie.copy()
    changed[key] = with_item(trie.get(key, EMPTY), index, value, shift - _BITS) if shift else value
    return changed


def from_items(items: Iterable[tuple[int, object]]) -> Trie:
    root: Trie = {}
    for index, value in items:
        node = root
        for shift in (_TOP, _TOP - _BITS, _BITS):
            node = node.setdefault(index >> shift, {})
        node[index] = value
    return root


def merged(a: Trie, b: Trie, combine: Callable[[Any, Any], Any], shift: int = _TOP) -> Trie:
    """The values of both, with `combine` for an index that both have."""
    result = a | b
    for key in a.keys() & b.keys():
        x, y = a[key], b[key]
        result[key] = merged(x, y, combine, shift - _BITS) if shift else combine(x, y)
    return result


def truncated(trie: Trie, length: int, shift: int = _TOP) -> Trie:
    """The values at indices below `length`."""
    edge = length >> shift
    result = {key: value for key, value in trie.items() if key < edge}
    if shift and edge in trie:
        result[edge] = truncated(trie[edge], length, shift - _BITS)
    return result

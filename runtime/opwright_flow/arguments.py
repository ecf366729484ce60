"""Checks of what callers hand to this package's helpers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from opwright import DTypeError

__opwright_plumbing__ = True

Item = TypeVar("Item")


def list_of(label: str, kind: type[Item], given: Iterable[Item]) -> list[Item]:
    items = list(given) if isinstance(given, Iterable) else None
    if items is None or not all(isinstance(item, kind) for item in items):
        raise DTypeError(f"{label} needs a list of {kind.__name__}s, not {given!r:.80}.")
    return items

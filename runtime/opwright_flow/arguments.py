"""Checks of what callers hand to this package's helpers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from opwright import DTypeError, Scope

__opwright_plumbing__ = True

Item = TypeVar("Item")


def list_of(label: str, kind: type[Item], given: Iterable[Item]) -> list[Item]:
    items = list(given) if isinstance(given, Iterable) else None
    if items is None or not all(isinstance(item, kind) for item in items):
        raise DTypeError(f"{label} needs a list of {kind.__name__}s, not {given!r:.80}.")
    return items


def result_of(label: str, callable_: Any, scope: Scope, /, *args: Any, **kwargs: Any) -> Any:
    """`callable_(scope, *args, **kwargs)`, with a plain error if it cannot be called that way."""
    try:
        return callable_(scope, *args, **kwargs)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise  # the call began, so this is the function's own error
        call = "f(scope, ...)" if args or kwargs else "f(scope)"
        raise DTypeError(f"{label} must be callable as {call}: {error}.") from None

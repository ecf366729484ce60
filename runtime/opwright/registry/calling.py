"""The calling convention of kernels and rules: inputs by position, attrs by keyword."""

from __future__ import annotations

import inspect
import keyword
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any


def _parameters(function: Callable[..., Any], skip: int) -> tuple[frozenset[str], bool]:
    """The names that can be passed by keyword after `skip` positions, and whether any other can."""
    try:
        return _inspected(function, skip)
    except TypeError:  # a callable object, such as a dataclass, need not be hashable
        return _inspected.__wrapped__(function, skip)


@lru_cache(maxsize=4096)
def _inspected(function: Callable[..., Any], skip: int) -> tuple[frozenset[str], bool]:
    if not (inspect.isroutine(function) or hasattr(function, "func")) and hasattr(function, "nin"):
        return frozenset(["out"]), False  # a NumPy ufunc
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return frozenset(), False
    names = frozenset(
        parameter.name
        for position, parameter in enumerate(parameters)
        if parameter.kind is parameter.KEYWORD_ONLY
        or (parameter.kind is parameter.POSITIONAL_OR_KEYWORD and position >= skip)
    )
    return names, any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)


def names_keyword(function: Callable[..., Any], skip: int, name: str) -> bool:
    return name in _parameters(function, skip)[0]


def attr_keywords(
    function: Callable[..., Any], skip: int, attrs: Mapping[str, Any], inferred: frozenset[str]
) -> dict[str, Any]:
    """The attrs that `function` names. `**attrs` also gets all that are not inferred."""
    names, takes_any = _parameters(function, skip)
    keywords = {}
    for name, value in attrs.items():
        escaped = f"{name}_"
        if keyword.iskeyword(name) or (escaped in names and escaped not in attrs):
            spelling = escaped
        else:
            spelling = name
        if spelling in names or (takes_any and name not in inferred):
            keywords[spelling] = value
    return keywords

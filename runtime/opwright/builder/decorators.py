"""The decorators that generated `create` and facade methods can have."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from opwright.errors import ArgumentError

__all__ = ["also_named", "deprecated"]
__opwright_plumbing__ = True

F = TypeVar("F", bound=Callable[..., Any])


def also_named(**parameters: str) -> Callable[[F], F]:
    """Accept, as keywords, the definition's names for parameters that have a `python_name`."""

    def decorate(function: F) -> F:
        @wraps(function)
        def call(*args: Any, **keywords: Any) -> Any:
            for name in parameters.keys() & keywords.keys():
                if parameters[name] in keywords:
                    raise ArgumentError(f"{name} and {parameters[name]} are one parameter.")
                keywords[parameters[name]] = keywords.pop(name)
            return function(*args, **keywords)

        return cast(F, call)

    return decorate


if TYPE_CHECKING:
    from typing_extensions import deprecated
else:
    # The standard one imports asyncio, and its frame would pass for the line that created the op.
    def deprecated(message):
        def decorate(function):
            @wraps(function)
            def call(*args, **keywords):
                warnings.warn(message, DeprecationWarning, stacklevel=2)
                return function(*args, **keywords)

            call.__deprecated__ = message
            return call

        return decorate

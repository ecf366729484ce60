"""The static types of what can stand in for an operand."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from typing_extensions import TypeVar

T = TypeVar("T", bound=np.generic, default=Any)
_T_co = TypeVar("_T_co", bound=np.generic, covariant=True)
_Leaf = TypeVar("_Leaf")


class HasDType(Protocol[_T_co]):
    """A NumPy array or scalar."""

    @property
    def dtype(self) -> np.dtype[_T_co]: ...


# These are not recursive. To a checker, a `str` would be a sequence of anything that is nested
# without end, and jedi would crash.
Nested: TypeAlias = _Leaf | Sequence[_Leaf | Sequence[_Leaf | Sequence[_Leaf | Sequence[_Leaf]]]]
_Scalar: TypeAlias = complex | str | bytes
LiteralLike: TypeAlias = _Scalar | Sequence[_Scalar | Sequence[_Scalar | Sequence[Any]]]
DTypeLike: TypeAlias = type[T] | np.dtype[T]
"""What can be passed for a `type` attr."""

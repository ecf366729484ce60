"""What elementwise ops share: seeing through partly known values, and a few checks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from opwright import Array, Static, kernel, value_rule
from opwright.extend import quietly

F = TypeVar("F", bound=Callable[..., Any])


def transparent_kernel(*ops: str) -> Callable[[F], F]:
    """Register an elementwise kernel that also works out the known elements of a shape vector."""

    def register(function: F) -> F:
        value_rule(*ops)(lambda *inputs: elementwise_values(function, *inputs))
        return kernel(*ops)(function)

    return register


def elementwise_values(function: Callable[..., Any], *inputs: Static) -> Array | None:
    """The elements of `function(*inputs)` for which all that they depend on is known."""
    parts = [split_known(x) for x in inputs]
    found = [part for part in parts if part is not None]
    if len(found) < len(parts):
        return None
    values, masks = zip(*found, strict=True)
    known = np.logical_and.reduce(np.broadcast_arrays(*masks))
    return join_known(quietly().run(function, *values), known)


def split_known(x: Static) -> tuple[Array, Array] | None:
    """The value with 1 for each unknown element, and a mask of the known ones."""
    partial = x.partial
    if partial is None or np.dtype(x.dtype).hasobject:
        return None
    known = np.array([item is not None for item in partial.flat], np.bool_).reshape(partial.shape)
    return np.where(known, partial, 1).astype(x.dtype), known


def join_known(values: Any, known: Any) -> Array:
    """An object array of `values`, with `None` where they are not known."""
    return np.where(known, np.asarray(values).astype(object), np.array(None))


def by_parts(function: Callable[..., Any], *inputs: Array) -> Array:
    """Apply a real function to the real parts and to the imaginary parts of complex numbers."""
    real, imag = function(*(x.real for x in inputs)), function(*(x.imag for x in inputs))
    return complex_from(real, imag, inputs[0].dtype)


def complex_from(real: Array, imag: Array, dtype: Any) -> Array:
    # Not real + 1j * imag, which turns an infinite part into NaN in the other.
    result = np.empty(np.broadcast(real, imag).shape, dtype)
    result.real, result.imag = real, imag
    return result

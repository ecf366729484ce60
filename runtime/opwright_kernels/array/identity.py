"""Ops that pass their input on, perhaps after a check."""

from __future__ import annotations

import numpy as np
from opwright import ArgumentError, Array, DType, Shape, ShapeError, Static, kernel, shape_rule
from opwright.extend import identity_kernel
from opwright.shapes import compatible

from opwright_kernels.common.parameters import moving_kernel
from opwright_kernels.common.precision import widened

moving_kernel("Identity", "StopGradient", "PreventGradient", "EnsureShape")(identity_kernel)


@moving_kernel("IdentityN")
def identity_n(xs: list[Array]) -> list[Array]:
    return xs


@moving_kernel("Snapshot")
def snapshot(x: Array) -> Array:
    return x.copy()


@kernel("CheckNumerics")
def check_numerics(tensor: Array, *, message: str) -> Array:
    finite = np.isfinite(widened(tensor))
    if not finite.all():
        place = np.unravel_index(finite.argmin(), tensor.shape)
        where = str(list(map(int, place))) if place else ""
        raise ArgumentError(f"{message}: tensor{where} is {tensor[place]}, but must be finite.")
    return tensor


@kernel("PlaceholderWithDefault")
def placeholder_with_default(default: Array, *, context: object) -> Array:
    # Asking for the context marks the op as impure, so that nothing takes its default for the
    # value that it will have.
    return default


@shape_rule("Bitcast")
def bitcast_shape(x: Static, *, type: DType) -> Shape:
    old, new = np.dtype(x.dtype).itemsize, np.dtype(type).itemsize
    if x.shape is None or old == new:
        return x.shape
    if old > new:
        return (*x.shape, old // new)
    if not compatible(x.shape[-1:], (new // old,)):
        raise ShapeError(
            f"input has shape {x.shape}, but its last size must be {new // old} to fill the "
            f"{new} bytes of the new dtype."
        )
    return x.shape[:-1]


@kernel("Bitcast")
def bitcast(x: Array, *, type: DType) -> Array:
    dtype = np.dtype(type)
    if x.itemsize == dtype.itemsize:
        return x.view(dtype)
    if x.itemsize > dtype.itemsize:
        return x[..., np.newaxis].view(dtype)
    return np.ascontiguousarray(x).view(dtype)[..., 0]

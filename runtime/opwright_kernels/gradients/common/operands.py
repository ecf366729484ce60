"""Small steps of gradient rules that add no op where the answer is known already."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, DType, Operand, Scope, Static
from opwright.dtypes import dtype_kind
from opwright.shapes import is_known
from opwright_ops.array import Shape
from opwright_ops.math import Cast, Conj, DivNoNan

from opwright_kernels.gradients.common.dtypes import T


def constant_value(x: Operand[Any]) -> Array | None:
    """The value of a small operand, if it follows from constants and static shapes."""
    return Static.of(x).value


def shape_of(scope: Scope, x: Operand[Any]) -> Operand[np.int32]:
    """The shape of `x` as a vector; a constant where it is known, so that `x` need not be kept."""
    return scope.constant(x.shape, np.int32) if is_known(x.shape) else Shape.create(scope, x)


def is_complex(x: Operand[Any]) -> bool:
    return dtype_kind(x.dtype) == "complex"


def conjugate(scope: Scope, x: Operand[T]) -> Operand[T]:
    """The complex conjugate. A gradient is multiplied by that of the derivative."""
    unknown: Operand[Any] = x
    return Conj.create(scope, unknown) if is_complex(x) else x


def converted(scope: Scope, x: Operand[Any], dtype: DType) -> Operand[Any]:
    return x if x.dtype is dtype else Cast.create(scope, x, dtype)


def for_counting(scope: Scope, x: Operand[Any], grad: Operand[Any]) -> Operand[Any]:
    """`x` in a dtype that can count the sharers of `grad`. A float16 ends at 65504."""
    return converted(scope, x, np.float32 if grad.dtype is np.float16 else grad.dtype)


def shared(scope: Scope, grad: Operand[T], counts: Operand[Any]) -> Operand[T]:
    """`grad / counts`, or zero where there is nothing to share among."""
    wide = [for_counting(scope, each, grad) for each in (grad, counts)]
    return converted(scope, DivNoNan.create(scope, wide[0], wide[1]), grad.dtype)

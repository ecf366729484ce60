"""Matrix notation for gradient rules. Everything works on stacks of unknown rank."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from opwright import Operand, Scope
from opwright_ops.array import ExpandDims, Shape
from opwright_ops.linalg import (
    BatchMatMulV2,
    Einsum,
    MatrixBandPart,
    MatrixDiagPart,
    MatrixSetDiag,
    MatrixTriangularSolve,
)
from opwright_ops.math import Real

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.operands import conjugate, converted, is_complex

Matrix: TypeAlias = Operand[Any]


def real_part(scope: Scope, x: Operand[Any]) -> Operand[Any]:
    """`x` with any imaginary part set to zero."""
    if not is_complex(x):
        return x
    return converted(scope, Real.create(scope, x, Tout=np.finfo(x.dtype).dtype), x.dtype)


def size(scope: Scope, x: Operand[T], axis: int) -> Operand[np.int32]:
    """The size of one axis, as a constant where it is known."""
    known = None if x.shape is None else x.shape[axis]
    return Shape.create(scope, x)[axis] if known is None else scope.constant(known, np.int32)


def adjoint(scope: Scope, x: Operand[T]) -> Operand[T]:
    return conjugate(scope, Einsum.create(scope, [x], "...ij->...ji"))


def adjoint_times(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return BatchMatMulV2.create(scope, x, y, adj_x=True)


def times_adjoint(scope: Scope, x: Operand[T], y: Operand[T]) -> Operand[T]:
    return BatchMatMulV2.create(scope, x, y, adj_y=True)


def over_adjoint(scope: Scope, x: Operand[T], upper_factor: Operand[T]) -> Operand[T]:
    """`x` times the inverse of the adjoint of an upper triangle."""
    solved = MatrixTriangularSolve.create(scope, upper_factor, adjoint(scope, x), lower=False)
    return adjoint(scope, solved)


def lower(scope: Scope, x: Operand[T]) -> Operand[T]:
    return MatrixBandPart.create(scope, x, -1, 0)


def upper(scope: Scope, x: Operand[T]) -> Operand[T]:
    return MatrixBandPart.create(scope, x, 0, -1)


def lower_half(scope: Scope, x: Operand[T]) -> Operand[T]:
    """The lower triangle with its diagonal halved: added to its adjoint, it is Hermitian."""
    return MatrixSetDiag.create(scope, lower(scope, x), MatrixDiagPart.create(scope, x) * 0.5)


def plus_adjoint(scope: Scope, x: Operand[T]) -> Operand[T]:
    return x + adjoint(scope, x)


def as_row(scope: Scope, vector: Operand[T]) -> Operand[T]:
    return ExpandDims.create(scope, vector, -2)


def as_column(scope: Scope, vector: Operand[T]) -> Operand[T]:
    return ExpandDims.create(scope, vector, -1)

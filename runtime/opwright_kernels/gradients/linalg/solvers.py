"""Gradients of determinants, inverses and linear systems."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Gradients, Operand, Scope, gradient
from opwright.extend import zeros_like
from opwright_ops.array import ConcatV2, Pack, StopGradient, Unpack
from opwright_ops.linalg import (
    LogMatrixDeterminant,
    MatrixDeterminant,
    MatrixDiagPart,
    MatrixInverse,
    MatrixSetDiag,
    MatrixSolve,
    MatrixSolveLs,
    MatrixTriangularSolve,
    TridiagonalSolve,
)
from opwright_ops.math import Equal, EuclideanNorm, SelectV2, Sum

from opwright_kernels.gradients.common.dtypes import T
from opwright_kernels.gradients.common.indexing import sum_of_all
from opwright_kernels.gradients.common.operands import conjugate, converted, is_complex
from opwright_kernels.gradients.linalg.matrices import (
    Matrix,
    adjoint,
    adjoint_times,
    as_column,
    lower,
    real_part,
    size,
    times_adjoint,
    upper,
)
from opwright_kernels.gradients.linalg.products import unbroadcast_batch


def _scaled_inverse(scope: Scope, scale: Operand[T], x: Operand[T]) -> Operand[T]:
    # Not `adjoint=True`: factoring `x` itself makes a tiny pivot cancel against its determinant's.
    inverse = adjoint(scope, MatrixInverse.create(scope, x))
    return as_column(scope, as_column(scope, scale)) * inverse


def _shifted(scope: Scope, matrix: Operand[T], shift: Operand[T]) -> Operand[T]:
    return MatrixSetDiag.create(scope, matrix, MatrixDiagPart.create(scope, matrix) + shift)


@gradient(MatrixDeterminant)
def determinant_gradient(
    scope: Scope, inputs: MatrixDeterminant.Inputs[T], grad: Operand[T]
) -> Gradients:
    """The cofactors. A singular matrix has them too, so it is moved by a rounding error first."""
    limits = np.finfo(grad.dtype)
    norm = StopGradient.create(scope, EuclideanNorm.create(scope, inputs.input, [-2, -1]))
    nudge = norm * float(4 * limits.eps) + float(limits.tiny)
    shift = SelectV2.create(scope, Equal.create(scope, inputs.wrapper, 0), nudge, 0)
    x = _shifted(scope, inputs.input, as_column(scope, shift))
    determinant = MatrixDeterminant.create(scope, x)
    return {"input": _scaled_inverse(scope, grad * conjugate(scope, determinant), x)}


@gradient(LogMatrixDeterminant)
def log_determinant_gradient(
    scope: Scope, inputs: LogMatrixDeterminant.Inputs[T], of_sign: Operand[T], of_log: Operand[T]
) -> Gradients:
    scale = real_part(scope, of_log)
    if is_complex(of_sign):
        turn = of_sign * conjugate(scope, inputs.outputs[0])
        scale += turn - real_part(scope, turn)
    return {"input": _scaled_inverse(scope, scale, inputs.input)}


@gradient(MatrixInverse)
def inverse_gradient(scope: Scope, inputs: MatrixInverse.Inputs[T], grad: Operand[T]) -> Gradients:
    (inverse,) = inputs.outputs
    found = -adjoint_times(scope, inverse, times_adjoint(scope, grad, inverse))
    return {"input": adjoint(scope, found) if inputs.adjoint else found}


def _of_matrix(
    scope: Scope, of_rhs: Operand[T], solution: Operand[T], is_adjoint: bool
) -> Operand[T]:
    left, right = (solution, of_rhs) if is_adjoint else (of_rhs, solution)
    return times_adjoint(scope, -left, right)


@gradient(MatrixSolve)
def solve_gradient(scope: Scope, inputs: MatrixSolve.Inputs[T], grad: Operand[T]) -> Gradients:
    of_rhs = MatrixSolve.create(scope, inputs.matrix, grad, adjoint=not inputs.adjoint)
    return {"matrix": _of_matrix(scope, of_rhs, inputs.wrapper, inputs.adjoint), "rhs": of_rhs}


@gradient(MatrixTriangularSolve)
def triangular_solve_gradient(
    scope: Scope, inputs: MatrixTriangularSolve.Inputs[T], grad: Operand[T]
) -> Gradients:
    matrix, rhs = inputs.matrix, inputs.rhs
    of_rhs = MatrixTriangularSolve.create(
        scope, matrix, grad, lower=inputs.lower, adjoint=not inputs.adjoint
    )
    full = _of_matrix(scope, of_rhs, inputs.wrapper, inputs.adjoint)
    triangle = lower if inputs.lower else upper
    return {
        "matrix": triangle(scope, unbroadcast_batch(scope, full, matrix, rhs)),
        "rhs": unbroadcast_batch(scope, of_rhs, rhs, matrix),
    }


@gradient(MatrixSolveLs)
def least_squares_gradient(
    scope: Scope, inputs: MatrixSolveLs.Inputs[T], grad: Operand[T]
) -> Gradients:
    """After Golub and Pereyra (1973), who differentiate the pseudo-inverse at constant rank."""
    a, b, weight, (x,) = inputs.matrix, inputs.rhs, inputs.l2_regularizer, inputs.outputs
    a_h = adjoint(scope, a)
    of_b = MatrixSolveLs.create(scope, a_h, grad, weight, fast=inputs.fast)
    # How far `b` lies outside the range of `a`, and `grad` outside that of its adjoint.
    b_left, grad_left = b - a @ x, grad - a_h @ of_b
    if inputs.fast:
        # The matrix was either tall or wide. The other case's term is zero, and its singular
        # Gram matrix is shifted, so that no branch is needed when the sizes are unknown.
        is_tall = converted(scope, size(scope, a, -2) >= size(scope, a, -1), a.dtype)
        shift = converted(scope, weight, a.dtype)
        z: Matrix = MatrixSolve.create(
            scope, _shifted(scope, a_h @ a, shift + (1 - is_tall)), grad * is_tall
        )
        y: Matrix = MatrixSolve.create(
            scope, _shifted(scope, a @ a_h, shift + is_tall), b * (1 - is_tall)
        )
        slope = sum_of_all(scope, conjugate(scope, z) * x) + sum_of_all(
            scope, conjugate(scope, of_b) * y
        )
        of_weight = converted(scope, -slope, np.float64)
    else:
        z = MatrixSolveLs.create(scope, a, of_b, weight, fast=False)
        y = MatrixSolveLs.create(scope, a_h, x, weight, fast=False)
        of_weight = zeros_like(scope, weight)
    of_a = times_adjoint(scope, b_left, z) + times_adjoint(scope, y, grad_left)
    return {
        "matrix": of_a - times_adjoint(scope, of_b, x),
        "rhs": of_b,
        "l2_regularizer": of_weight,
    }


@gradient(TridiagonalSolve)
def tridiagonal_solve_gradient(
    scope: Scope, inputs: TridiagonalSolve.Inputs[T], grad: Operand[T]
) -> Gradients:
    above, main, below = Unpack.create(scope, conjugate(scope, inputs.diagonals), 3, axis=-2)
    transposed = [_next(scope, below, -1), main, _previous(scope, above, -1)]
    of_rhs = TridiagonalSolve.create(
        scope,
        Pack.create(scope, transposed, axis=-2),
        grad,
        partial_pivoting=inputs.partial_pivoting,
        perturb_singular=inputs.perturb_singular,
    )
    x = -conjugate(scope, inputs.wrapper)
    neighbours = [_next(scope, x, -2), x, _previous(scope, x, -2)]
    rows = [Sum.create(scope, of_rhs * neighbour, -1) for neighbour in neighbours]
    return {"diagonals": Pack.create(scope, rows, axis=-2), "rhs": of_rhs}


def _along(x: Operand[Any], axis: int, part: slice) -> Operand[Any]:
    return x[(..., part, *[slice(None)] * (-1 - axis))]


def _next(scope: Scope, x: Operand[T], axis: int) -> Operand[T]:
    """At each place along `axis`, the value at the next one, or zero."""
    zero = zeros_like(scope, _along(x, axis, slice(1)))
    return ConcatV2.create(scope, [_along(x, axis, slice(1, None)), zero], axis)


def _previous(scope: Scope, x: Operand[T], axis: int) -> Operand[T]:
    zero = zeros_like(scope, _along(x, axis, slice(1)))
    return ConcatV2.create(scope, [zero, _along(x, axis, slice(-1))], axis)

"""Gradients of factorizations and of the matrix square root."""

from __future__ import annotations

import numpy as np
from opwright import Gradients, Operand, Scope, gradient, is_zero
from opwright.extend import add_n, ones_like, zeros_like
from opwright_ops.array import ConcatV2, OneHot, Split
from opwright_ops.linalg import (
    Cholesky,
    Lu,
    MatrixDiag,
    MatrixDiagPart,
    MatrixSetDiag,
    MatrixSquareRoot,
    MatrixTriangularSolve,
    Qr,
    SelfAdjointEigV2,
    Svd,
)
from opwright_ops.math import DivNoNan, Minimum

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.operands import is_complex
from opwright_kernels.gradients.linalg.matrices import (
    adjoint,
    adjoint_times,
    as_column,
    as_row,
    lower_half,
    over_adjoint,
    plus_adjoint,
    real_part,
    size,
    times_adjoint,
    upper,
)


@gradient(Cholesky)
def cholesky_gradient(scope: Scope, inputs: Cholesky.Inputs[T], grad: Operand[T]) -> Gradients:
    (factor,) = inputs.outputs
    middle = plus_adjoint(scope, lower_half(scope, adjoint_times(scope, factor, grad))) * 0.5
    half = MatrixTriangularSolve.create(scope, factor, middle, adjoint=True)
    return {
        "input": MatrixTriangularSolve.create(scope, factor, adjoint(scope, half), adjoint=True)
    }


@gradient(Lu)
def lu_gradient(scope: Scope, inputs: Lu.Inputs[T, Index], grad: Operand[T], _: None) -> Gradients:
    packed, order = inputs.outputs
    u, of_u = upper(scope, packed), upper(scope, grad)
    ones = ones_like(scope, MatrixDiagPart.create(scope, packed))
    unit_lower = MatrixSetDiag.create(scope, packed - u, ones)
    from_lower = adjoint_times(scope, unit_lower, grad - of_u)
    middle = from_lower + upper(scope, times_adjoint(scope, of_u, u) - from_lower)
    left = MatrixTriangularSolve.create(scope, unit_lower, middle, adjoint=True)
    one, zero = scope.constant(1, grad.dtype), scope.constant(0, grad.dtype)
    permutation = OneHot.create(scope, order, size(scope, packed, -1), one, zero)
    return {"input": adjoint_times(scope, permutation, over_adjoint(scope, left, u))}


def _leading_columns(
    scope: Scope, q: Operand[T], grad: Operand[T], count: Operand[np.int32]
) -> tuple[Operand[T], Operand[T]]:
    """The first columns of a unitary matrix, and their gradient. The others turn with them."""
    leading, others = q[..., :count], q[..., count:]
    turn = others @ adjoint_times(scope, grad[..., count:], leading)
    return leading, grad[..., :count] - turn


@gradient(Qr)
def qr_gradient(
    scope: Scope, inputs: Qr.Inputs[T], of_q: Operand[T], of_r: Operand[T]
) -> Gradients:
    """After Liao, Liu, Wang and Xiang (2019). Columns past the square part are just `q @ r`."""
    a, (q, r) = inputs.input, inputs.outputs
    k = Minimum.create(scope, size(scope, a, -2), size(scope, a, -1))
    if inputs.full_matrices:
        (q, of_q), r, of_r = _leading_columns(scope, q, of_q, k), r[..., :k, :], of_r[..., :k, :]
    square, of_square, of_rest = r[..., :k], of_r[..., :k], of_r[..., k:]
    of_q += times_adjoint(scope, a[..., k:], of_rest)
    middle = times_adjoint(scope, square, of_square) - adjoint_times(scope, of_q, q)
    leading = over_adjoint(scope, of_q + q @ plus_adjoint(scope, lower_half(scope, middle)), square)
    return {"input": ConcatV2.create(scope, [leading, q @ of_rest], -1)}


def _over_gaps(scope: Scope, x: Operand[T], values: Operand[T]) -> Operand[T]:
    """`x[i, j] / (values[j] - values[i])`, or zero where the two are equal."""
    return DivNoNan.create(scope, x, as_row(scope, values) - as_column(scope, values))


@gradient(SelfAdjointEigV2)
def eigh_gradient(
    scope: Scope, inputs: SelfAdjointEigV2.Inputs[T], of_e: Operand[T], of_v: Operand[T]
) -> Gradients:
    e, v = inputs.outputs if inputs.compute_v else SelfAdjointEigV2.create(scope, inputs.input)
    left = v * as_row(scope, of_e)
    if inputs.compute_v and not is_zero(of_v):
        left += v @ _over_gaps(scope, adjoint_times(scope, v, of_v), e)
    # Only the lower triangle was read, so it gets the gradient of both.
    return {"input": lower_half(scope, plus_adjoint(scope, times_adjoint(scope, left, v)))}


@gradient(Svd)
def svd_gradient(
    scope: Scope, inputs: Svd.Inputs[T], of_s: Operand[T], of_u: Operand[T], of_v: Operand[T]
) -> Gradients:
    """After Townsend (2016), with the term for complex matrices of Wan and Zhang (2019)."""
    s, u, v = inputs.outputs if inputs.compute_uv else Svd.create(scope, inputs.input)
    only_values = not inputs.compute_uv or (is_zero(of_u) and is_zero(of_v))
    if inputs.compute_uv and inputs.full_matrices:
        u, of_u = _leading_columns(scope, u, of_u, size(scope, s, -1))
        v, of_v = _leading_columns(scope, v, of_v, size(scope, s, -1))
    row, column = as_row(scope, s), as_column(scope, s)
    terms = [times_adjoint(scope, u * as_row(scope, real_part(scope, of_s)), v)]
    if not only_values:
        in_u, in_v = adjoint_times(scope, u, of_u), adjoint_times(scope, v, of_v)
        skew_u, skew_v = in_u - adjoint(scope, in_u), in_v - adjoint(scope, in_v)
        middle = _over_gaps(scope, skew_u * row + column * skew_v, s * s)
        if is_complex(s):
            phases = DivNoNan.create(scope, MatrixDiagPart.create(scope, skew_u), s * 2)
            middle += MatrixDiag.create(scope, phases)
        beyond_u = DivNoNan.create(scope, of_u - u @ in_u, row)
        beyond_v = DivNoNan.create(scope, of_v - v @ in_v, row)
        terms += [times_adjoint(scope, u @ middle + beyond_u, v), times_adjoint(scope, u, beyond_v)]
    return {"input": add_n(scope, terms)}


@gradient(MatrixSquareRoot)
def square_root_gradient(
    scope: Scope, inputs: MatrixSquareRoot.Inputs[T], grad: Operand[T]
) -> Gradients:
    """A matrix function of `[[A, E], [0, A]]` has its derivative along `E` at the top right."""
    a = adjoint(scope, inputs.input)
    rows = [ConcatV2.create(scope, row, -1) for row in ([a, grad], [zeros_like(scope, a), a])]
    root = MatrixSquareRoot.create(scope, ConcatV2.create(scope, rows, -2))
    top = Split.create(scope, -2, root, 2)[0]
    return {"input": Split.create(scope, -1, top, 2)[1]}

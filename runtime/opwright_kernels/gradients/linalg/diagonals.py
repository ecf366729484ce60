"""Gradients of the ops that read and write diagonals."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient
from opwright.extend import zeros_like
from opwright_ops import Ops
from opwright_ops.linalg import (
    MatrixBandPart,
    MatrixDiag,
    MatrixDiagPart,
    MatrixDiagPartV3,
    MatrixDiagV3,
    MatrixSetDiag,
    MatrixSetDiagV3,
)

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import numbered, sum_of_all
from opwright_kernels.gradients.common.operands import shape_of


@gradient(MatrixBandPart)
def band_part_gradient(
    scope: Scope, inputs: MatrixBandPart.Inputs[T, Index], grad: Operand[T]
) -> Gradients:
    return {"input": MatrixBandPart.create(scope, grad, inputs.num_lower, inputs.num_upper)}


@gradient(MatrixDiag)
def diag_gradient(scope: Scope, inputs: MatrixDiag.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"diagonal": MatrixDiagPart.create(scope, grad)}


@gradient(MatrixDiagPart)
def diag_part_gradient(
    scope: Scope, inputs: MatrixDiagPart.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {"input": MatrixSetDiag.create(scope, zeros_like(scope, inputs.input), grad)}


@gradient(MatrixSetDiag)
def set_diag_gradient(scope: Scope, inputs: MatrixSetDiag.Inputs[T], grad: Operand[T]) -> Gradients:
    return {
        "input": MatrixSetDiag.create(scope, grad, zeros_like(scope, inputs.diagonal)),
        "diagonal": MatrixDiagPart.create(scope, grad),
    }


@gradient(MatrixDiagV3)
def diag_v3_gradient(scope: Scope, inputs: MatrixDiagV3.Inputs[T], grad: Operand[T]) -> Gradients:
    # The band may reach past the matrix that it gives, which the ops that read bands refuse. So
    # the elements are numbered, and the op itself shows where each one went.
    ops, shape = Ops.create(scope), shape_of(scope, inputs.diagonal)
    layout = inputs.k, inputs.num_rows, inputs.num_cols
    sources = MatrixDiagV3.create(scope, numbered(scope, shape), *layout, -1, align=inputs.align)
    sums = ops.math.unsorted_segment_sum(grad, sources, ops.math.prod(shape, 0))
    return {
        "diagonal": ops.array.reshape(sums, shape),
        "padding_value": sum_of_all(scope, ops.math.select_v2(sources < 0, grad, 0)),
    }


@gradient(MatrixDiagPartV3)
def diag_part_v3_gradient(
    scope: Scope, inputs: MatrixDiagPartV3.Inputs[T], grad: Operand[T]
) -> Gradients:
    k, align, zeros = inputs.k, inputs.align, zeros_like(scope, inputs.input)
    is_padding = MatrixDiagPartV3.create(scope, zeros, k, 1, align=align)
    return {
        "input": MatrixSetDiagV3.create(scope, zeros, grad, k, align=align),
        "padding_value": sum_of_all(scope, grad * is_padding),
    }


@gradient(MatrixSetDiagV3)
def set_diag_v3_gradient(
    scope: Scope, inputs: MatrixSetDiagV3.Inputs[T], grad: Operand[T]
) -> Gradients:
    k, align, zeros = inputs.k, inputs.align, zeros_like(scope, inputs.diagonal)
    return {
        "input": MatrixSetDiagV3.create(scope, grad, zeros, k, align=align),
        "diagonal": MatrixDiagPartV3.create(scope, grad, k, 0, align=align),
    }

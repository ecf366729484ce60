"""Samples of the linear algebra ops."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from opwright import Array, Operand, Operation, Scope, samples
from opwright_ops import Ops

from opwright_kernels.gradients.common.operands import conjugate
from opwright_kernels.gradients.linalg.matrices import plus_adjoint
from opwright_kernels.samples.common import Arguments, by_position

if TYPE_CHECKING:
    from opwright_testing import Sampler

_EQUATIONS = {
    1: ["ab->ba", "aa->a", "ab->", "...ab->b...", "a->aa", "aba->b"],
    2: ["ab,bc->ac", "a,b->ab", "...ab,...bc->...ac", "ab,ab->", "aab,c->ca", "abc,adc->db"],
}


@samples("Einsum")
def einsum(draw: Sampler) -> Arguments:
    equation = draw.choice(_EQUATIONS[min(draw.attr("N"), 2)])
    sizes = {letter: (draw.size(),) for letter in "abcd"} | {".": draw.shape(0, 2)}
    terms = equation.replace("...", ".").partition("->")[0].split(",")
    shapes = [[size for letter in term for size in sizes[letter]] for term in terms]
    return {"inputs": [draw.array("inputs", shape) for shape in shapes], "equation": equation}


@samples("BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", "MatMul")
def product(draw: Sampler) -> Arguments:
    m, k, n = draw.shape(3, 3)
    flags = [name for name in draw.attr_names if name.startswith(("adj_", "transpose_"))]
    matrices = []
    for name, flag, sizes in zip(draw.input_names, flags, [(m, k), (k, n)], strict=True):
        batch = draw.array(name).shape[:-2]
        matrices.append(draw.array(name, batch + (sizes[::-1] if draw.attr(flag) else sizes)))
    return by_position(draw, *matrices)


def _well_conditioned(draw: Sampler, name: str) -> Array:
    """Matrices whose diagonal outweighs the rest, with values that are well apart."""
    noise = draw.array(name, low=-0.5, high=0.5)
    rows, columns = noise.shape[-2:]
    diagonal = np.eye(rows, columns) * np.arange(3, 3 + 2 * columns, 2)
    return np.asarray(noise + diagonal, noise.dtype)


def hermitian(scope: Scope, *, matrix: Operand[Any]) -> Operand[Any]:
    return plus_adjoint(scope, matrix)


def _defined_parts(scope: Scope, op: Operation, *, count: int) -> list[Operand[Any]]:
    """Each of the first `count` vectors is defined up to its phase, and the rest as a subspace."""
    ops = Ops.create(scope)
    found: list[Operand[Any]] = []
    for name, [y] in op.outputs_by_name.items():
        if name not in ("q", "u", "v"):
            found.append(y)
            continue
        leading, others = y[..., :count], y[..., count:]
        found.append(leading if name == "q" else leading * conjugate(scope, leading))
        found.append(ops.linalg.batch_mat_mul_v2(others, others, adj_y=True))
    return found


@samples("Cholesky", "Qr", "SelfAdjointEigV2", "Svd")
def decomposition(draw: Sampler) -> Arguments:
    matrix = _well_conditioned(draw, "input")
    if all(draw.attr(name) for name in draw.attr_names if name.startswith("compute_")):
        draw.observe(partial(_defined_parts, count=min(matrix.shape[-2:])))
    is_hermitian = draw.op_name in ("Cholesky", "SelfAdjointEigV2")
    return {"input": draw.made_by(hermitian, matrix=matrix) if is_hermitian else matrix}


@samples("MatrixInverse", "MatrixSolve", "MatrixSquareRoot", "MatrixTriangularSolve")
def of_regular_matrices(draw: Sampler) -> Arguments:
    return by_position(draw, _well_conditioned(draw, draw.input_names[0]))


@samples("MatrixSolveLs")
def least_squares(draw: Sampler) -> Arguments:
    return {"matrix": _well_conditioned(draw, "matrix"), "l2_regularizer": draw.choice([0.5, 0.0])}


@samples("MatrixSetDiag")
def set_diag(draw: Sampler) -> Arguments:
    x = draw.array("input")
    return by_position(draw, x, draw.array("diagonal", [*x.shape[:-2], min(x.shape[-2:])]))


@samples("MatrixDiagPartV3", "MatrixDiagV3", "MatrixSetDiagV3")
def band(draw: Sampler) -> Arguments:
    *batch, m, n = shape = draw.shape(2)
    low, high = sorted(draw.integer(min(1 - m, 0), max(n - 1, 0)) for _ in range(2))
    longest = min(m + min(high, 0), n - max(low, 0))
    shapes = {"input": shape, "diagonal": [*batch, *[high - low + 1] * (low < high), longest]}
    given = {name: draw.array(name, shapes[name]) for name in draw.input_names if name in shapes}
    sizes = {"num_rows": draw.choice([m, -1]), "num_cols": draw.choice([n, -1])}
    k = draw.choice([[low, high], low, [low]]) if low == high else [low, high]
    return {**given, "k": k, **(sizes if "num_rows" in draw.input_names else {})}

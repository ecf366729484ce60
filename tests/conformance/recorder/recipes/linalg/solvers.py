"""Determinants, inverses and solvers."""

import numpy as np

from tests.conformance.recorder.kit import (
    Arguments,
    Rand,
    floats,
    recipe,
    refusal,
)
from tests.conformance.recorder.recipes.linalg.common import (
    FIELDS,
    SINGULAR,
    broadcastable,
    conditioned,
    dominant,
    some_batch,
    some_flags,
)


def _square(r: Rand) -> np.ndarray:
    n = r.int(1, 4)
    return conditioned(r, some_batch(r), n, n, r.cycle(FIELDS))


@recipe("MatrixDeterminant", group="linalg", count=14)
def _determinant(r: Rand) -> Arguments:
    return {"input": {12: SINGULAR, 13: np.zeros([2, 0, 0])}.get(r.index, _square(r))}


@recipe("LogMatrixDeterminant", group="linalg", count=15, gradient=False)
def _log_determinant(r: Rand) -> Arguments:
    """The last determinant overflows float32, though its logarithm does not."""
    return {
        "input": conditioned(r, [2], 4, 4, np.float32) * 1e12
        if r.index == 14
        else 2 * _determinant(r)["input"]
    }


@recipe("MatrixInverse", group="linalg", count=16)
def _inverse(r: Rand) -> Arguments:
    return {"input": _square(r)} | some_flags(r, "adjoint")


@recipe("MatrixSolve", group="linalg", count=16)
def _solve(r: Rand) -> Arguments:
    x = _square(r)
    return {"matrix": x, "rhs": r.array([*x.shape[:-1], r.int(1, 3)], x.dtype)} | some_flags(
        r, "adjoint"
    )


@recipe("MatrixTriangularSolve", group="linalg", count=28)
def _triangular_solve(r: Rand) -> Arguments:
    """The other triangle holds noise, which is not read."""
    (left, right), n, dtype = broadcastable(r), r.int(2, 4), r.cycle(FIELDS)
    attrs = r.pick([{}, {"lower": True}, {"lower": False}, {"lower": False}]) | some_flags(
        r, "adjoint"
    )
    return {
        "matrix": dominant(r, left, n, dtype),
        "rhs": r.array([*right, n, r.int(1, 3)], dtype),
    } | attrs


@recipe("MatrixSolveLs", group="linalg", count=24)
def _least_squares(r: Rand) -> Arguments:
    """With fast=False the regulariser is ignored, and a rank-deficient system gets its least-norm
    solution.
    """
    batch, rows, columns, dtype = some_batch(r), r.int(2, 4), r.int(2, 4), r.cycle(FIELDS)
    attrs, x = (
        r.cycle([{}, {"fast": False}, {"fast": True}]),
        conditioned(r, batch, rows, columns, dtype),
    )
    if r.index in (1, 4):
        x = np.concatenate([np.zeros_like(x[..., :1]), x], -1)
    rhs = r.array([*batch, rows, r.int(2, 3)], dtype)
    return {"matrix": x, "rhs": rhs, "l2_regularizer": np.float64(r.pick([0, 0.5]))} | attrs


@recipe("TridiagonalSolve", group="linalg", count=16)
def _tridiagonal_solve(r: Rand) -> Arguments:
    """The two corners outside the matrix hold noise, which is not read."""
    batch, n, dtype = some_batch(r), r.int(1, 5), r.cycle(FIELDS)
    attrs = r.cycle([{}, {"partial_pivoting": False}, {"partial_pivoting": True}])
    diagonals = r.array([*batch, 3, n], dtype, -1, 1) + np.array([[0], [4], [0]], dtype)
    if r.index in (0, 5):  # solvable only by exchanging rows
        n, diagonals = 4, r.array([*batch, 3, 4], dtype, 1, 2) * np.array([[1], [0], [1]], dtype)
    return {"diagonals": diagonals, "rhs": r.array([*batch, n, r.int(1, 3)], dtype)} | attrs


@refusal("MatrixSolve")
def _singular_system(r: Rand) -> Arguments:
    return {"matrix": SINGULAR, "rhs": floats(r, 2, 1)}


for _a, _b in (([3, 3], [2, 1]), ([3, 3], [3]), ([3, 2], [3, 1])):
    refusal("MatrixSolve MatrixTriangularSolve")(
        lambda r, a=_a, b=_b: {"matrix": floats(r, *a), "rhs": floats(r, *b)}
    )


@refusal("MatrixSolve")
def _solve_does_not_broadcast(r: Rand) -> Arguments:
    return {"matrix": dominant(r, [1], 2, np.float32), "rhs": floats(r, 3, 2, 1)}


@refusal("MatrixSolveLs")
def _row_counts_differ(r: Rand) -> Arguments:
    return {"matrix": floats(r, 3, 2), "rhs": floats(r, 2, 1), "l2_regularizer": np.float64(0)}


@refusal("MatrixSolveLs")
def _rank_deficient_and_fast(r: Rand) -> Arguments:
    return {
        "matrix": np.float32([[1, 0], [2, 0], [3, 0]]),
        "rhs": floats(r, 3, 1),
        "l2_regularizer": np.float64(0),
    }


for _a, _b in (([2, 4], [4, 1]), ([3, 4], [3, 1])):
    refusal("TridiagonalSolve")(
        lambda r, a=_a, b=_b: {"diagonals": floats(r, *a), "rhs": floats(r, *b)}
    )

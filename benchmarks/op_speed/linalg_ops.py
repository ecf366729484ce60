"""Workloads of the linalg group. Factorizations take cubic time, so their matrices are smaller."""

import numpy as np
from opwright import Array

from op_speed.inputs import SIDE, i32, normal, workload

STACK = (16, 256, 256)
ZERO, BAND = np.float32(0), i32(-2, 2)

workload("MatMul", lambda: [normal(), normal()])
workload("BatchMatMul BatchMatMulV2", lambda: [normal(*STACK), normal(*STACK)])
workload("BatchMatMulV3", lambda: [normal(*STACK), normal(*STACK)], Tout=np.float32)
workload(
    "Einsum", lambda: [[normal(8, 256, 8, 64), normal(8, 256, 8, 64)]], equation="bqhd,bkhd->bhqk"
)
workload("Cross", lambda: [normal(333_333, 3), normal(333_333, 3)])

workload("MatrixBandPart", lambda: [normal(*STACK), -1, 0])
workload("MatrixDiag", lambda: [normal(16, 256)])
workload("MatrixDiagV3", lambda: [normal(16, 5, 256), BAND, -1, -1, ZERO])
workload("MatrixDiagPart", lambda: [normal(*STACK)])
workload("MatrixDiagPartV3", lambda: [normal(*STACK), BAND, ZERO])
workload("MatrixSetDiag", lambda: [normal(*STACK), normal(16, 256)])
workload("MatrixSetDiagV3", lambda: [normal(*STACK), normal(16, 5, 256), BAND])


def near_identity() -> Array:
    return np.eye(256, dtype=np.float32) + normal(*STACK) / 64


def positive_definite() -> Array:
    """Evenly spaced eigenvalues, so that float32 determines the eigenvectors."""
    q = np.linalg.qr(normal(4, 256, 256)).Q
    return q * np.linspace(1, 256, 256, dtype=np.float32) @ q.mT


workload("LogMatrixDeterminant Lu MatrixDeterminant MatrixInverse", lambda: [near_identity()])
workload("MatrixSquareRoot", lambda: [near_identity()[:4]])
workload("MatrixSolve MatrixTriangularSolve", lambda: [near_identity(), normal(16, 256, 64)])
workload("MatrixSolveLs", lambda: [normal(16, 512, 128), normal(16, 512, 16), np.float64(0.1)])
workload(
    "TridiagonalSolve",
    lambda: [normal(256, 3, SIDE) + np.float32([[0], [12], [0]]), normal(256, SIDE, 1)],
)
workload("Cholesky", lambda: [np.tile(positive_definite(), (4, 1, 1))])
workload("Qr", lambda: [near_identity()], {"q": "abs", "r": "abs"})
workload("SelfAdjointEigV2", lambda: [positive_definite()], {"v": "abs"})
workload("Svd", lambda: [positive_definite()], {"u": "abs", "v": "abs"})

"""Matrix and cross products."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from opwright import (
    Array,
    DType,
    Operand,
    Scope,
    kernel,
    operator_rule,
)
from opwright_ops.linalg import BatchMatMulV2, MatMul

from opwright_kernels.common.precision import in_float32, is_narrow, widened

_FEW_PRODUCTS = 1 << 14
"""Below this much work, NumPy's plain loop over integers beats converting them for BLAS."""


def conjugate_transpose(x: Array) -> Array:
    return x.mT.conj() if x.dtype.kind == "c" else x.mT


def multiply(x: Array, y: Array) -> Array:
    """`x @ y` for stacks of one dtype, on BLAS wherever that gives the right answer."""
    dtype = x.dtype
    if is_narrow(dtype):
        return multiply(widened(x), widened(y)).astype(dtype)
    if dtype.kind in "iu" and x.size * y.shape[-1] > _FEW_PRODUCTS and y.size:
        for exact in (np.float32, np.float64):
            if _magnitude(x) * _magnitude(y) * x.shape[-1] <= 2 ** np.finfo(exact).nmant:
                # By way of int64, so that narrower integers wrap around as they would have.
                result = multiply(x.astype(exact), y.astype(exact)).astype(np.int64)
                return result.astype(dtype, copy=False)
    if x.shape[-1] == 1:
        return np.asarray(x * y)  # an outer product, for which NumPy does not call BLAS
    if y.ndim == 2 < x.ndim and x.flags.c_contiguous:
        rows = x.reshape(math.prod(x.shape[:-1]), x.shape[-1])
        return np.asarray(np.matmul(rows, y)).reshape(*x.shape[:-1], y.shape[1])
    return np.asarray(np.matmul(x, y))


def _magnitude(x: Array) -> int:
    return max(int(x.max()), -int(x.min()))


@kernel("MatMul")
def mat_mul(a: Array, b: Array, *, transpose_a: bool = False, transpose_b: bool = False) -> Any:
    if transpose_a:
        a = a.T
    if transpose_b:
        b = b.T
    # Small products in float32 and float64 are the common call, and `dot` starts fastest. But it
    # takes a single element for a scale, and then skips a zero even beside an infinity.
    is_quick = a.size < 4096 and len(b) > 1 and a.dtype.char in "fd"
    return a.dot(b) if is_quick else multiply(a, b)


@kernel("BatchMatMul", "BatchMatMulV2")
def batch_mat_mul(x: Array, y: Array, *, adj_x: bool, adj_y: bool) -> Array:
    return multiply(conjugate_transpose(x) if adj_x else x, conjugate_transpose(y) if adj_y else y)


@kernel("BatchMatMulV3")
def batch_mat_mul_v3(x: Array, y: Array, *, Tout: DType, adj_x: bool, adj_y: bool) -> Array:
    if not issubclass(Tout, np.complexfloating):
        x, y = x.real, y.real
    x, y = x.astype(Tout, copy=False), y.astype(Tout, copy=False)
    return batch_mat_mul(x, y, adj_x=adj_x, adj_y=adj_y)


@operator_rule("BatchMatMulV2")
def matmul_operator(scope: Scope, x: Any, y: Any) -> Operand[Any]:
    """Two matrices get the op that every TensorFlow runtime has, unless it lacks their dtype."""
    if all(len(getattr(v, "shape", None) or ()) == 2 and v.dtype != np.int16 for v in (x, y)):
        return MatMul.create(scope, x, y)
    return BatchMatMulV2.create(scope, x, y)


@kernel("Cross")
@in_float32
def cross(a: Array, b: Array) -> Array:
    result = np.empty(a.shape, a.dtype)
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        np.subtract(a[..., j] * b[..., k], a[..., k] * b[..., j], out=result[..., i])
    return result

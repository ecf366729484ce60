"""The matrix product that kernels use, which stays quick when some cores are busy."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from opwright import Array

from opwright_kernels.common.threads import SHARE, UNTHREADED, even_runs, share_out

_HUGE = 1 << 32
"""So many multiplications dwarf any wait among BLAS's own threads, which divide them better."""
_FEW_CUTS = 4
"""So many products that BLAS would not thread take less time than holding it to one thread."""
_READ = 8
"""Reading an element from memory takes about as long as this many multiplications."""


def product(a: Array, b: Array, out: Array | None = None) -> Any:
    """`np.matmul` for matrices, or stacks of them, of one dtype."""
    work = max(a.size * b.shape[-1], b.size * a.shape[-2])
    each = a.shape[-2] * a.shape[-1] * b.shape[-1]
    if (each < UNTHREADED and work < 2 * SHARE) or each > _HUGE or a.dtype.kind not in "fc":
        return np.matmul(a, b, out)
    if out is None:
        stack = a.shape[:-2] if b.ndim == 2 else np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        out = np.empty((*stack, a.shape[-2], b.shape[-1]), a.dtype)
    if work < _FEW_CUTS * UNTHREADED:
        for piece in _pieces(a, b, out, work // UNTHREADED + 1):
            _multiply(piece)
    else:
        cost = work + _READ * (a.size + b.size + out.size)
        share_out(_multiply, partial(_pieces, a, b, out), cost)
    return out


def _multiply(piece: tuple[Array, Array, Array]) -> None:
    np.matmul(*piece)


def _pieces(a: Array, b: Array, out: Array, count: int) -> list[tuple[Array, Array, Array]]:
    if count == 1:
        return [(a, b, out)]
    *stack, rows, columns = out.shape
    if stack and max(stack) >= count:
        a, b = (np.broadcast_to(x, (*stack, *x.shape[-2:])) for x in (a, b))
        lead = (slice(None),) * stack.index(max(stack))
        parts = [(*lead, run) for run in even_runs(max(stack), count)]
        return [(a[part], b[part], out[part]) for part in parts]
    # Every piece repacks the matrix that is not cut, so that should be the smaller.
    if rows >= columns:
        return [(a[..., run, :], b, out[..., run, :]) for run in even_runs(rows, count)]
    return [(a, b[..., run], out[..., run]) for run in even_runs(columns, count)]

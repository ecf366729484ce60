"""Updates of variables that are passed by reference, done by the kernels for handles."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from opwright import Array, DType, Reference, kernel, shape_rule

from opwright_kernels.legacy.variables import variable_at
from opwright_kernels.state.cell import Cell
from opwright_kernels.state.optimizers import apply_adam, apply_momentum, check_adam_dtype
from opwright_kernels.state.variables import scatterer


def _through_handles(update: Callable[..., None], count: int, *inputs: Any, T: DType) -> Reference:
    """Run `update` on cells that stand for the first `count` inputs."""
    variables = list(map(variable_at, inputs[:count]))
    cells = [Cell("ref", T, None) for _ in variables]
    with variables[0].lock:
        for cell, variable in zip(cells, variables, strict=True):
            cell.write(variable.read())
        update(*map(np.array, cells), *inputs[count:])
        for cell, variable in zip(cells, variables, strict=True):
            variable.write(cell.read())
    return variables[0]


@kernel("ApplyMomentum")
def momentum(*inputs: Any, T: DType, use_nesterov: bool) -> Reference:
    return _through_handles(
        partial(apply_momentum, T=T, use_nesterov=use_nesterov), 2, *inputs, T=T
    )


shape_rule("ApplyAdam")(check_adam_dtype)


@kernel("ApplyAdam")
def adam(*inputs: Any, T: DType, use_nesterov: bool) -> Reference:
    return _through_handles(partial(apply_adam, T=T, use_nesterov=use_nesterov), 3, *inputs, T=T)


def scatter(
    combine: np.ufunc | None, ref: Reference, indices: Array, updates: Array, *, T: DType
) -> Reference:
    return _through_handles(partial(scatterer(combine), dtype=T), 1, ref, indices, updates, T=T)


for _name, _combine in {"Update": None, "Add": np.add, "Sub": np.subtract}.items():
    kernel(f"Scatter{_name}")(partial(scatter, _combine))

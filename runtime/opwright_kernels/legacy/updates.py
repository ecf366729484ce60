"""Updates of variables that are passed by reference, done by the kernels for handles."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from opwright import DType, kernel

from opwright_kernels.legacy.variables import variable_at
from opwright_kernels.state import optimizers
from opwright_kernels.state.variables import scatterer


def _through_handles(update: Callable[..., None], count: int, *inputs: Any, **attrs: Any) -> Any:
    """Run `update` with handles in place of the first `count` inputs."""
    handles = [np.array(variable_at(ref).cell) for ref in inputs[:count]]
    update(*handles, *inputs[count:], **attrs)
    return inputs[0]


@kernel("ApplyMomentum")
def momentum(*inputs: Any, T: DType, use_nesterov: bool) -> Any:
    return _through_handles(optimizers.apply_momentum, 2, *inputs, T=T, use_nesterov=use_nesterov)


@kernel("ApplyAdam")
def adam(*inputs: Any, T: DType, use_nesterov: bool) -> Any:
    return _through_handles(optimizers.apply_adam, 3, *inputs, T=T, use_nesterov=use_nesterov)


@kernel("ApplyAdagrad")
def adagrad(*inputs: Any, T: DType, update_slots: bool) -> Any:
    return _through_handles(optimizers.apply_adagrad, 2, *inputs, T=T, update_slots=update_slots)


@kernel("ApplyRMSProp")
def rms_prop(*inputs: Any, T: DType) -> Any:
    return _through_handles(optimizers.apply_rms_prop, 3, *inputs, T=T)


def scatter(combine: np.ufunc | None, *inputs: Any, T: DType) -> Any:
    return _through_handles(scatterer(combine), 1, *inputs, dtype=T)


for _name, _combine in {"Update": None, "Add": np.add, "Sub": np.subtract}.items():
    kernel(f"Scatter{_name}")(partial(scatter, _combine))

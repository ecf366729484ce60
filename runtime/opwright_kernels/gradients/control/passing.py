"""Gradient rules of the control ops that only hand values on."""

from __future__ import annotations

from typing import Any

from opwright import GradientError, Gradients, Operand, Scope, gradient
from opwright_ops.control import OptionalFromValue, OptionalGetValue, Print

from opwright_kernels.gradients.common.dtypes import T


@gradient(Print)
def print_gradient(scope: Scope, inputs: Print.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"input": grad}


@gradient(OptionalFromValue, OptionalGetValue)
def optional_gradient(scope: Scope, inputs: Any, grad: Any) -> Gradients:
    raise GradientError("a gradient that TensorFlow built for a branch has no gradient here.")

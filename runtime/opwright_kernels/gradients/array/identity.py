"""Gradients of the ops that keep the elements and their order."""

from __future__ import annotations

from opwright import GradientError, Gradients, Operand, Scope, gradient, is_zero
from opwright_ops.array import (
    CheckNumerics,
    EnsureShape,
    ExpandDims,
    Identity,
    IdentityN,
    PlaceholderWithDefault,
    PreventGradient,
    Reshape,
    Snapshot,
    Squeeze,
)

from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.indexing import (
    reshaped_like,
)


@gradient(Identity, Snapshot, EnsureShape, PlaceholderWithDefault)
def identity_gradient(scope: Scope, inputs: Identity.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"input": grad}


@gradient(IdentityN)
def identity_n_gradient(
    scope: Scope, inputs: IdentityN.Inputs, grads: list[Operand | None]
) -> Gradients:
    return {"input": [None if is_zero(grad) else grad for grad in grads]}


@gradient(PreventGradient)
def prevent_gradient(
    scope: Scope, inputs: PreventGradient.Inputs[T], grad: Operand[T]
) -> Gradients:
    reason = f": {inputs.message}" if inputs.message else "."
    raise GradientError(f"it must not be differentiated{reason}")


@gradient(CheckNumerics)
def check_numerics_gradient(
    scope: Scope, inputs: CheckNumerics.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {"tensor": CheckNumerics.create(scope, grad, f"{inputs.message} (its gradient)")}


@gradient(Reshape)
def reshape_gradient(scope: Scope, inputs: Reshape.Inputs[T, Index], grad: Operand[T]) -> Gradients:
    return {"tensor": reshaped_like(scope, grad, inputs.tensor)}


@gradient(ExpandDims, Squeeze)
def unit_axes_gradient(
    scope: Scope, inputs: ExpandDims.Inputs[T, Index] | Squeeze.Inputs[T], grad: Operand[T]
) -> Gradients:
    return {"input": reshaped_like(scope, grad, inputs.input)}

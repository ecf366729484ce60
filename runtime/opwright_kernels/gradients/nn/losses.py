"""Gradients of softmax and the losses."""

from __future__ import annotations

from opwright import Gradients, Operand, Scope, gradient, is_zero
from opwright_ops.array import BroadcastTo, ExpandDims
from opwright_ops.math import Exp, SelectV2, Sum
from opwright_ops.nn import (
    L2Loss,
    LogSoftmax,
    Softmax,
    SoftmaxCrossEntropyWithLogits,
    SparseSoftmaxCrossEntropyWithLogits,
)

from opwright_kernels.gradients.common.broadcasting import broadcast_gradients
from opwright_kernels.gradients.common.dtypes import Index, T
from opwright_kernels.gradients.common.operands import shape_of


def _row_sums(scope: Scope, x: Operand[T]) -> Operand[T]:
    return Sum.create(scope, x, -1, keep_dims=True)


def _less_shares(scope: Scope, softmax: Operand[T], grad: Operand[T]) -> Operand[T]:
    """`grad - softmax * sum(grad)`, which is the gradient through the logarithm of a softmax.

    For a class whose probability is near 1 that cancels. But each row sums to zero, so the
    other classes give its value.
    """
    result, is_likely = grad - softmax * _row_sums(scope, grad), softmax > 0.75
    others = _row_sums(scope, SelectV2.create(scope, is_likely, 0, result))
    return SelectV2.create(scope, is_likely, -others, result)


def _through_softmax(scope: Scope, softmax: Operand[T], grad: Operand[T]) -> Operand[T]:
    return _less_shares(scope, softmax, grad * softmax)


@gradient(Softmax)
def softmax_gradient(scope: Scope, inputs: Softmax.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"logits": _through_softmax(scope, inputs.wrapper, grad)}


@gradient(LogSoftmax)
def log_softmax_gradient(scope: Scope, inputs: LogSoftmax.Inputs[T], grad: Operand[T]) -> Gradients:
    softmax = Exp.create(scope, inputs.wrapper)
    return {"logits": _less_shares(scope, softmax, grad)}


@gradient(SoftmaxCrossEntropyWithLogits)
def cross_entropy_gradient(
    scope: Scope,
    inputs: SoftmaxCrossEntropyWithLogits.Inputs[T],
    loss_grad: Operand[T],
    backprop_grad: Operand[T],
) -> Gradients:
    backprop, weights = inputs.outputs[1], ExpandDims.create(scope, loss_grad, -1)

    def whole(x: Operand[T]) -> Operand[T]:
        return BroadcastTo.create(scope, x, shape_of(scope, backprop))

    def for_features() -> Operand[T]:
        # `backprop` is the derivative only where the labels sum to 1.
        softmax = Softmax.create(scope, whole(inputs.features))
        grad = -weights * _less_shares(scope, softmax, whole(inputs.labels))
        if not is_zero(backprop_grad):
            grad += _through_softmax(scope, softmax, backprop_grad)
        return grad

    def for_labels() -> Operand[T]:
        grad = -weights * LogSoftmax.create(scope, whole(inputs.features))
        return grad if is_zero(backprop_grad) else grad - backprop_grad

    return broadcast_gradients(scope, inputs, features=for_features, labels=for_labels)


@gradient(SparseSoftmaxCrossEntropyWithLogits)
def sparse_cross_entropy_gradient(
    scope: Scope,
    inputs: SparseSoftmaxCrossEntropyWithLogits.Inputs[T, Index],
    loss_grad: Operand[T],
    backprop_grad: Operand[T],
) -> Gradients:
    grad = ExpandDims.create(scope, loss_grad, -1) * inputs.outputs[1]
    if not is_zero(backprop_grad):
        grad += _through_softmax(scope, Softmax.create(scope, inputs.features), backprop_grad)
    return {"features": grad}


@gradient(L2Loss)
def l2_loss_gradient(scope: Scope, inputs: L2Loss.Inputs[T], grad: Operand[T]) -> Gradients:
    return {"t": inputs.t * grad}

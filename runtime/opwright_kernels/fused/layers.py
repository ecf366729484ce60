"""Each fused op is built from the ops that it stands for, which also gives its gradient."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from opwright import ArgumentError, Operand, Scope, composite
from opwright_ops import op_class

_ACTIVATIONS = ("Elu", "Relu", "Relu6", "Sigmoid", "Softplus", "Tanh")
ARGUMENT_COUNTS = {"Add": 1, "BiasAdd": 1, "FusedBatchNorm": 4} | dict.fromkeys(
    (*_ACTIVATIONS, "GeluApproximate", "GeluExact", "LeakyRelu"), 0
)


@composite("_FusedMatMul")
def fused_mat_mul(
    scope: Scope,
    a: Operand,
    b: Operand,
    args: Sequence[Operand],
    *,
    transpose_a: bool,
    transpose_b: bool,
    **attrs: Any,
) -> Operand:
    product = _op(scope, "MatMul", a, b, transpose_a=transpose_a, transpose_b=transpose_b)
    return _followed_by(scope, product, args, **attrs)


@composite("_FusedConv2D")
def fused_conv2d(
    scope: Scope,
    input: Operand,
    filter: Operand,
    args: Sequence[Operand],
    host_args: Sequence[Operand],
    **attrs: Any,
) -> Operand:
    if host_args or attrs["filter_format"] != "HWIO":
        raise ArgumentError('only TensorFlow runs it with host_args, or a filter not in "HWIO".')
    own = {name: attrs[name] for name in (*_WINDOW_ATTRS, "explicit_paddings")}
    return _followed_by(scope, _op(scope, "Conv2D", input, filter, **own), args, **attrs)


@composite("_FusedDepthwiseConv2dNative")
def fused_depthwise_conv2d(
    scope: Scope, input: Operand, filter: Operand, args: Sequence[Operand], **attrs: Any
) -> Operand:
    own = {name: attrs[name] for name in _WINDOW_ATTRS}
    convolved = _op(scope, "DepthwiseConv2dNative", input, filter, **own)
    return _followed_by(scope, convolved, args, **attrs)


_WINDOW_ATTRS = ("strides", "padding", "data_format", "dilations")


def _op(scope: Scope, name: str, *inputs: Any, **attrs: Any) -> Any:
    """By name, so that only the wrappers that a model uses are imported."""
    return op_class(name).create(scope, *inputs, **attrs)


def _followed_by(
    scope: Scope,
    x: Operand,
    args: Sequence[Operand],
    *,
    fused_ops: Sequence[str],
    epsilon: float,
    leakyrelu_alpha: float,
    data_format: str = "NHWC",
    **unused: Any,
) -> Operand:
    if unknown := [name for name in fused_ops if name not in ARGUMENT_COUNTS]:
        allowed = ", ".join(sorted(ARGUMENT_COUNTS))
        raise ArgumentError(f'fused_ops holds "{unknown[0]}"; allowed are {allowed}.')
    if (needed := sum(ARGUMENT_COUNTS[name] for name in fused_ops)) != len(args):
        raise ArgumentError(f"args has {len(args)} items, but fused_ops needs {needed}.")
    rest = iter(args)
    for name in fused_ops:
        own = [next(rest) for _ in range(ARGUMENT_COUNTS[name])]
        if name == "BiasAdd":
            x = _op(scope, name, x, *own, data_format=data_format)
        elif name == "FusedBatchNorm":
            attrs = {"epsilon": epsilon, "data_format": data_format, "is_training": False}
            x = _op(scope, "FusedBatchNormV3", x, *own, **attrs).y
        elif name == "LeakyRelu":
            x = _op(scope, name, x, alpha=leakyrelu_alpha)
        elif name == "GeluExact":
            x = 0.5 * x * _op(scope, "Erfc", x * -(0.5**0.5))
        elif name == "GeluApproximate":
            x = x * _op(scope, "Sigmoid", (8 / math.pi) ** 0.5 * (x + 0.044715 * x**3))
        else:
            x = _op(scope, name, x, *own)
    return x

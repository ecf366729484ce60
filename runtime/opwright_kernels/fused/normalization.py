"""Batch normalisation with the ops after it."""

from __future__ import annotations

from typing import Any

from opwright import Operand, Scope, composite
from opwright_ops.nn import FusedBatchNormV3, Relu


@composite("_FusedBatchNormEx")
def batch_norm(
    scope: Scope, *inputs: Any, activation_mode: str, **attrs: Any
) -> tuple[Operand[Any], ...]:
    y, *moments = FusedBatchNormV3.create(scope, *inputs[:-1], **attrs)
    y = sum(inputs[-1], y)
    return Relu.create(scope, y) if activation_mode == "Relu" else y, *moments

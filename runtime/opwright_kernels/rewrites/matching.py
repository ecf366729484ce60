"""What rewrites ask about the ops before the one that they were called for."""

from __future__ import annotations

from typing import Any

import numpy as np
from opwright import Array, Operand, Operation, Static, same_tensor, sole_producer
from opwright.extend import BaseInputs
from opwright.shapes import is_known


def producer(operand: Operand[Any], *types: str, output: int = 0) -> Operation | None:
    """The bundled op of one of these types that has it as `output`, if nothing else reads it."""
    op = sole_producer(operand)
    if op is None or op.type not in types or op.op_type.op_set.package != "opwright_ops":
        return None
    return op if output < len(op.outputs) and same_tensor(op.outputs[output], operand) else None


def is_wide_float(operand: Operand[Any]) -> bool:
    """Whether its floats are wide enough that another order of rounding hardly shows."""
    return operand.dtype in (np.float32, np.float64)


def small_value(operand: Operand[Any]) -> Array | None:
    return Static.of(operand).value


def same_shape(inputs: BaseInputs) -> Operand[Any] | None:
    """The first input, if the output has its shape and nothing is left to check at run time."""
    x, op = inputs.op.inputs[0], inputs.op
    is_same = x.shape == op.outputs[0].shape and x.shape is not None and None not in x.shape
    return x if is_same and op.call.is_settled else None


def is_channels_last(op: Operation) -> bool:
    return bool(op.attrs.get("data_format", "C").endswith("C"))


def is_per_channel(x: Operand[Any], factor: Operand[Any]) -> bool:
    """Whether `factor` has one element, or one for each channel, and leaves the shape of `x`."""
    if not x.shape or not is_known(factor.shape) or len(factor.shape) > len(x.shape):
        return False
    *others, last = factor.shape or (1,)
    return x.shape[-1] is not None and last in (1, x.shape[-1]) and set(others) <= {1}

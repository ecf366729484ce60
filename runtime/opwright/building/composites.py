"""Composite ops, whose shapes, results and gradients all come from the ops that they stand for."""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

from opwright.building.function import Function
from opwright.building.operand import Operand
from opwright.building.scope import Scope
from opwright.building.tensor import Tensor, regroup
from opwright.building.tracing import operators_in, trace
from opwright.checking.signature import Signature
from opwright.dtypes import DType, dtype_name
from opwright.errors import KernelError, OpwrightError

_MAX_DEPTH = 32
_DEPTH: ContextVar[int] = ContextVar("composite_depth", default=0)


class _Endless(Exception):
    """Passes up to the outermost composite without gaining the name of each op on the way."""


def expand(scope: Scope, signature: Signature, inputs: Sequence[Operand[Any]]) -> Sequence[Any]:
    """Build, in `scope`, the ops that a composite op stands for. The outputs are flat."""
    body = signature.op_type.find("composite")
    assert body is not None
    if _DEPTH.get() > _MAX_DEPTH:
        raise _Endless
    token = _DEPTH.set(_DEPTH.get() + 1)
    try:
        with operators_in(scope, signature.op_type.op_set):
            grouped = regroup(signature.layout, inputs, list)
            result = body(scope, *grouped, **signature.keywords(body, leading=1))
    except OpwrightError:
        raise
    except _Endless:
        if token.old_value is token.MISSING:
            raise KernelError("its composite calls composites without end.") from None
        raise
    except Exception as error:
        raise KernelError(f"its composite failed with {type(error).__name__}: {error}") from error
    finally:
        _DEPTH.reset(token)
    # A wrapper with several outputs, or with a list, is as good as a tuple of them.
    if hasattr(result, "op") and not isinstance(result, Operand):
        result = tuple(result)
    outputs = signature.flatten_outputs(result)
    for position, output in enumerate(outputs):
        if not isinstance(output, Operand):
            label, given = signature.output_label(position), type(output).__name__
            raise KernelError(f"its composite must return an operand for {label}, not {given}.")
    return outputs


def trace_composite(
    signature: Signature, inputs: Sequence[Tensor], dtypes: Sequence[DType]
) -> Function:
    function = trace(
        lambda scope, *operands: expand(scope, signature, operands),
        [tensor.type for tensor in inputs],
        name=signature.op_type.name,
    )
    for position, (output, dtype) in enumerate(zip(function.outputs, dtypes, strict=True)):
        if output.dtype is not dtype:
            raise KernelError(
                f"its composite gives {dtype_name(output.dtype)} for output {position}, "
                f"which must be {dtype_name(dtype)}."
            )
    return function

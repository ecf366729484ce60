"""Composite ops, whose shapes, results and gradients all come from the ops that they stand for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from opwright.dtypes import DType, dtype_name
from opwright.errors import KernelError, OpwrightError
from opwright.function import Function
from opwright.operand import Operand
from opwright.scope import Scope
from opwright.signature import Signature
from opwright.tensor import Tensor, regroup
from opwright.tracing import operators_in, trace


def expand(scope: Scope, signature: Signature, inputs: Sequence[Operand[Any]]) -> Sequence[Any]:
    """Build, in `scope`, the ops that a composite op stands for. The outputs are flat."""
    body = signature.op_type.find("composite")
    assert body is not None
    try:
        with operators_in(scope):
            grouped = regroup(signature.layout, inputs, list)
            result = body(scope, *grouped, **signature.keywords(body, leading=1))
    except OpwrightError:
        raise
    except Exception as error:
        raise KernelError(f"its composite failed with {type(error).__name__}: {error}") from error
    # A wrapper with several outputs, or with a list, is as good as a tuple of them.
    if hasattr(result, "op") and not isinstance(result, Operand):
        result = tuple(result)
    return signature.flatten_outputs(result)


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

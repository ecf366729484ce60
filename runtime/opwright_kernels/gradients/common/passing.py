"""Handing one op's attrs and operands on to the ops that make up its gradient."""

from __future__ import annotations

from typing import Any

from opwright import DType, Operand, Scope
from opwright.views import BaseInputs
from opwright_ops.math import Cast


def given_attrs(inputs: BaseInputs, *left_out: str) -> dict[str, Any]:
    """The attrs that were not inferred, as keywords for another op of the same family."""
    skipped = inputs.op.signature.definition.inferred.union(left_out)
    return {name: value for name, value in inputs.op.attrs.items() if name not in skipped}


def cast(scope: Scope, x: Operand[Any], dtype: DType) -> Operand[Any]:
    """`x` in this dtype, with no op if it has it already."""
    return x if x.dtype is dtype else Cast.create(scope, x, dtype)

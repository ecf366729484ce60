"""Handing one op's attrs on to the ops that make up its gradient."""

from __future__ import annotations

from typing import Any

from opwright.extend import BaseInputs


def given_attrs(inputs: BaseInputs, *left_out: str) -> dict[str, Any]:
    """The attrs that were not inferred, as keywords for another op of the same family."""
    skipped = inputs.op.definition.inferred.union(left_out)
    return {name: value for name, value in inputs.op.attrs.items() if name not in skipped}

"""Checks the parameters of kernels and rules against the definition."""

from __future__ import annotations

import inspect

from opwright import OpType
from opwright.errors import did_you_mean
from opwright.extend import Role, attr_keywords

from opwright_testing.outcome import Failure

_CALLED_LIKE_KERNELS: tuple[Role, ...] = ("kernel", "shape_rule", "value_rule", "composite")


def check_signatures(op_type: OpType) -> None:
    """The kernel and rules take what the core will pass, under the definition's names."""
    definition = op_type.definition
    inputs = [arg.name for arg in definition.inputs]
    attrs = dict.fromkeys(definition.attr_by_name)
    rules = [(role, op_type.find(role)) for role in _CALLED_LIKE_KERNELS]
    rules += [("lowering", op_type.find("lowering", to)) for to in op_type.details("lowering")]
    for role, function in rules:
        leading = int(role in ("composite", "lowering"))
        if not inspect.isfunction(function):
            continue
        signature = inspect.signature(function)
        names = list(signature.parameters)[leading:]
        keywords = attr_keywords(function, leading + len(inputs), attrs, definition.inferred)
        extras = {"context": None} if "context" in names and role == "kernel" else {}
        unused = [attr.name for attr in definition.settable if attr.name not in keywords]
        start = (
            f"its @{role} {function.__name__}{signature.replace(return_annotation=signature.empty)}"
        )
        try:
            inspect.signature(function, follow_wrapped=False).bind(
                *[None] * (leading + len(inputs)), **keywords | extras
            )
        except TypeError as error:
            wanted = f"the inputs ({', '.join(inputs)}) and attrs ({', '.join(attrs)})"
            raise Failure("signature", f"{start} does not fit {wanted}: {error}.") from None
        if any(a != b and a in inputs and b in names for a, b in zip(names, inputs, strict=False)):
            raise Failure("signature", f"{start} must take {', '.join(inputs)} in that order.")
        for name in set(names[len(inputs) :]) - {*keywords, "context", "out", "attrs"}:
            if hint := did_you_mean(name, unused):
                raise Failure("signature", f"{start} takes {name}, which is no attr.{hint}")

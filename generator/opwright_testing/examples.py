"""Runs the `>>>` examples in an op's description."""

from __future__ import annotations

import doctest
import re
from types import ModuleType
from typing import Any

import numpy as np
import opwright
from opwright.extend import Struct
from opwright_gen.model import Op

from opwright_testing.calls import operators_of
from opwright_testing.outcome import Failure


def check_examples(op: Op, op_type: opwright.OpType, package: ModuleType) -> int:
    """How many there are. They see `np`, `opwright`, an eager `scope`, `ops`, ops and structs."""
    if ">>>" not in op.description:
        return 0
    # A fence that closes an example would otherwise count as a line of its output.
    text = re.sub(r"(?m)^\s*(```|~~~).*$", "", op.description)
    scope = opwright.Eager(operators=operators_of(op_type)).scope
    words = set(re.findall(r"\w+", text))
    mentioned = words.intersection(package.op_names())
    names: dict[str, Any] = {c.__name__: c for c in map(package.op_class, [op.name, *mentioned])}
    exports = {word: getattr(package, word, None) for word in words if word[0].isupper()}
    names |= {k: v for k, v in exports.items() if isinstance(v, type) and issubclass(v, Struct)}
    names |= {"np": np, "opwright": opwright, "scope": scope, "Ops": package.Ops}
    names["ops"] = package.Ops.create(scope)
    try:
        test = doctest.DocTestParser().get_doctest(text, names, op.name, None, 0)
    except ValueError as error:
        raise Failure("example", f"an example in its description is malformed: {error}") from None
    output: list[str] = []
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS | doctest.FAIL_FAST
    result = doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=output.append)
    if result.failed:
        report = "".join(output).partition("Failed example:")[2].rstrip()
        # The frames would be doctest's and the core's, and bury the error.
        report = re.sub(
            r"(?s)(?<=Exception raised:\n).*\n {6}File [^\n]*\n( {8}[^\n]*\n)*", "", report
        )
        raise Failure("example", f"an example in its description ({op.position}) fails:{report}")
    return result.attempted

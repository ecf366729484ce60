"""The notation of shape contracts, which is jaxtyping's: `"*batch m k"`, `"#n"`, `"_ ..."`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from opwright.spec.expressions import MAX_LENGTH, Expression, parse_expression

ITEM = "item"
"""In the contract of a list output, an item's position. The op's own names hide it."""

_NAME = r"[A-Za-z]\w*"


class Axis(NamedTuple):
    """One word of a contract. With neither name nor formula, it matches anything."""

    text: str
    name: str | None = None
    formula: Expression | None = None
    """Computes the size or, if the axis is variadic, a list of sizes."""
    variadic: bool = False
    broadcast: bool = False


@lru_cache(maxsize=4096)
def parse_contract(text: str) -> tuple[Axis, ...]:
    """The axes of a contract. A `ValueError` says what is wrong with it."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"it is longer than the limit of {MAX_LENGTH} characters")
    words, depth = [""], 0
    for token in re.findall(r""""[^"]*"|'[^']*'|.""", text, re.DOTALL):
        depth += (token in "([") - (token in ")]")
        if token == "," and not depth:
            raise ValueError("axes are separated by spaces, not commas")
        if token.isspace() and not depth:
            words.append("")
        else:
            words[-1] += token
    return tuple(_parse_axis(word) for word in words if word)


def _parse_axis(word: str) -> Axis:
    if word == "...":
        return Axis(word, variadic=True)
    labelled = re.sub(rf"^([#*]*){_NAME}=(?!=)", r"\1", word)
    body = labelled.lstrip("#*")
    marks = labelled[: len(labelled) - len(body)]
    axis = Axis(word, variadic="*" in marks, broadcast="#" in marks)
    if len(set(marks)) < len(marks) or re.fullmatch(r"[-+/%]*|-\w.*", body):
        raise ValueError(f'"{word}" is not an axis; an expression with spaces needs parentheses')
    if re.fullmatch(r"_\w*", body, re.ASCII):
        return axis
    if re.fullmatch(rf"{_NAME}|\{{{_NAME}\}}", body, re.ASCII):
        return axis._replace(name=body.strip("{}"))
    try:
        return axis._replace(formula=parse_expression(body))
    except ValueError as error:
        raise ValueError(f'in "{word}", {error}') from None

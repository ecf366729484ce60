"""The notation of shape contracts, which is jaxtyping's: `"*batch m k"`, `"#n"`, `"_ ..."`."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

MAX_LENGTH = 200

_ARITHMETIC: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}
_NAME = r"[A-Za-z]\w*"


class Axis(NamedTuple):
    """One word of a contract. With neither name nor formula, it matches anything."""

    text: str
    name: str | None = None
    formula: ast.expr | None = None
    variadic: bool = False
    broadcast: bool = False

    @property
    def needs(self) -> list[str]:
        """The names that the formula reads."""
        nodes = ast.walk(self.formula) if self.formula else ()
        return [node.id for node in nodes if isinstance(node, ast.Name)]


@lru_cache(maxsize=4096)
def parse_contract(text: str) -> tuple[Axis, ...]:
    """The axes of a contract. A `ValueError` says what is wrong with it."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"it is longer than the limit of {MAX_LENGTH} characters")
    if "," in text:
        raise ValueError("axes are separated by spaces, not commas")
    axes = tuple(map(_parse_axis, text.split()))
    if sum(axis.variadic for axis in axes) > 1:
        raise ValueError('only one of "..." and "*name" may appear')
    return axes


def _parse_axis(word: str) -> Axis:
    if word == "...":
        return Axis(word, variadic=True)
    labelled = re.sub(rf"^([#*]*){_NAME}=", r"\1", word)
    body = labelled.lstrip("#*")
    marks = labelled[: len(labelled) - len(body)]
    axis = Axis(word, variadic="*" in marks, broadcast="#" in marks)
    body = re.sub(rf"\{{({_NAME})\}}", r"\1", body)
    if len(set(marks)) == len(marks) and body.isascii():
        if re.fullmatch(r"_\w*", body):
            return axis
        if re.fullmatch(_NAME, body):
            return axis._replace(name=body)
        if not axis.variadic and (formula := _parse_formula(body)):
            return axis._replace(formula=formula)
    raise ValueError(f'"{word}" is not a size, a name, "_", "..." or arithmetic with + - * //')


def _parse_formula(text: str) -> ast.expr | None:
    if not re.fullmatch(r"[\w+\-*/()]+", text):
        return None
    try:
        formula = ast.parse(text, mode="eval").body
    except SyntaxError:
        return None
    plain = all(
        type(node.value) is int
        if isinstance(node, ast.Constant)
        else isinstance(node, (ast.BinOp, ast.Name, ast.Load, *_ARITHMETIC))
        for node in ast.walk(formula)
    )
    return formula if plain else None


def evaluate(formula: ast.expr, sizes: Mapping[str, int | None]) -> int | None:
    """The value of an axis's formula, or `None` if it reads a size that is unknown."""
    match formula:
        case ast.Constant(int(size)):
            return size
        case ast.Name(name):
            return sizes.get(name)
    assert isinstance(formula, ast.BinOp)
    left, right = evaluate(formula.left, sizes), evaluate(formula.right, sizes)
    if left is None or right is None or (right == 0 and isinstance(formula.op, ast.FloorDiv)):
        return None
    return _ARITHMETIC[type(formula.op)](left, right)

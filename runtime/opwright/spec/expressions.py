"""The syntax of the expressions in contracts and constraints: a small part of Python's."""

from __future__ import annotations

import ast
import keyword
import re
from functools import lru_cache
from typing import NamedTuple

from opwright.errors import did_you_mean

MAX_LENGTH = 2000
MAX_DEPTH = 100
FUNCTIONS = (
    *("abs", "all", "any", "distinct", "index", "len", "max", "min"),
    *("prod", "range", "rank", "shape", "sorted", "sum", "zip"),
)

_WORDS = {"and", "or", "not", "if", "else", "for", "in", "is", "None", "True", "False"}
_NODES = (
    *(ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.UnaryOp, ast.USub),
    *(ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop, ast.Not, ast.IfExp, ast.Call),
    *(ast.GeneratorExp, ast.ListComp, ast.comprehension, ast.expr_context),
)
_STRING = r""""[^"\\]*"|'[^'\\]*'"""
_FOREIGN = r"\b_\w+|[#\\]|[^ -~]|&&|\|\||\b\d[\d.]*(?:and|else|for|i[fns]|not|or)"
_TOKEN = re.compile(rf"{_STRING}|\{{([A-Za-z]\w*)\}}|\b([A-Za-z]\w*)|({_FOREIGN})")


class Expression(NamedTuple):
    """An expression that is within the language. The generator has checked its types."""

    text: str
    tree: ast.expr
    names: tuple[str, ...]
    """The attrs, axes and inputs that it reads."""


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression:
    """A `ValueError` says what is wrong with the text, as the end of a sentence."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"it is longer than the limit of {MAX_LENGTH} characters")
    try:
        tree = ast.parse(_TOKEN.sub(_escaped, re.sub(r"\s", " ", text)).strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"it is not an expression ({error.msg.rstrip('.')})") from None
    except (RecursionError, MemoryError):  # how Python's parser reports deep nesting
        raise ValueError(f"it is nested deeper than the limit of {MAX_DEPTH} levels") from None
    return Expression(text, tree, tuple(dict.fromkeys(_free_names(tree, tree, MAX_DEPTH))))


def _escaped(token: re.Match[str]) -> str:
    """Hide names that are Python's keywords from its parser. Our own words need braces: `{in}`."""
    braced, word, foreign = token.groups()
    if foreign:
        raise ValueError(f"{foreign!r} cannot stand in an expression")
    if braced or (keyword.iskeyword(word or "") and word not in _WORDS):
        return f"__{braced or word}"
    return token[0]


def _free_names(node: ast.AST, parent: ast.AST, room: int) -> list[str]:
    """Refuses what is outside the language, and gives escaped names their spelling back."""
    if room < 0:
        raise ValueError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")
    if not isinstance(node, _NODES):
        hint = "; to divide, use //" if isinstance(node, ast.Div) else ""
        shown = ast.unparse(node if isinstance(node, ast.expr) else parent)
        raise ValueError(f"`{shown[:60]}` is outside the language{hint}")  # noqa: TRY004
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name):
        node.id = node.id.removeprefix("__")
        return [node.id]
    if isinstance(node, ast.Attribute):
        node.attr = node.attr.removeprefix("__")
    elif isinstance(node, ast.Call):
        if (name := getattr(children.pop(0), "id", "")) not in FUNCTIONS:
            hint = did_you_mean(name, FUNCTIONS) or f" There are {', '.join(FUNCTIONS)}"
            raise ValueError(f"`{name or 'a method'}` is not a function of the language.{hint}")
    elif isinstance(node, ast.GeneratorExp | ast.ListComp):
        names = _free_names(node.elt, node, room - 1)
        for loop in reversed(node.generators):
            names += [name for test in loop.ifs for name in _free_names(test, node, room - 1)]
            bound = _free_names(loop.target, node, room - 1)
            names = _free_names(loop.iter, node, room - 1) + [n for n in names if n not in bound]
        return names
    return [name for child in children for name in _free_names(child, node, room - 1)]

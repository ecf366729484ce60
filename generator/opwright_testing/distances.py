"""How far a call is from satisfying a constraint, so that a search can tell progress."""

from __future__ import annotations

import ast
from functools import lru_cache
from typing import Any

from opwright.spec.evaluation import EvaluationError, InputShapes, Values, evaluate
from opwright.spec.expressions import Expression

_UNDEFINED = 4.0
"""For a check that has no value, as when an index is out of range."""
_SYMBOLS = {ast.Eq: "==", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def distance(check: Expression, values: Values, inputs: InputShapes) -> float:
    """0 if the check holds or cannot be told, and more the more there is to change."""
    try:
        if evaluate(check, values, inputs) is not False:
            return 0
    except EvaluationError:
        return _UNDEFINED
    try:
        return max(_cost(evaluate(_traced(check), values, inputs)), 0.5)
    except EvaluationError:  # in a part that the check itself never came to
        return _UNDEFINED / 2


@lru_cache(maxsize=1024)
def _traced(check: Expression) -> Expression:
    """An expression that gives, in place of each verdict, the values that it rests on."""
    return check._replace(tree=_trace(check.tree))


def _trace(node: ast.expr) -> ast.expr:
    match node:
        case ast.BoolOp(op, parts):
            return _tagged("all" if isinstance(op, ast.And) else "any", _list(*map(_trace, parts)))
        case ast.Call(ast.Name("all" | "any" as word), [ast.GeneratorExp(item, loops)]):
            return _tagged(word, ast.ListComp(_trace(item), loops))
        case ast.Call(ast.Name("distinct"), [items]):
            return _tagged("distinct", items)
        case ast.Compare(left, ops, rest) if all(type(op) in _SYMBOLS for op in ops):
            pairs = zip(ops, [left, *rest], rest, strict=False)
            return _tagged("all", _list(*(_tagged(_SYMBOLS[type(op)], a, b) for op, a, b in pairs)))
    return _tagged("is", node)


def _tagged(word: str, *parts: ast.expr) -> ast.expr:
    return _list(ast.Constant(word), *parts)


def _list(*items: ast.expr) -> ast.expr:
    return ast.List(list(items), ast.Load())


def _cost(trace: Any) -> float:
    word, first, *rest = trace
    if first is None or None in rest:
        return 0
    match word:
        case "all":
            return sum(map(_cost, first))
        case "any":
            return min(map(_cost, first), default=1)
        case "is":
            return float(not first)
        case "distinct":
            return len(first) - len(set(first))
        case "==":
            return _difference(first, rest[0])
    excess = first - rest[0] if "<" in word else rest[0] - first
    return 0 if excess < 0 or (excess == 0 and "=" in word) else _squashed(excess + 1)


def _difference(a: Any, b: Any) -> float:
    if a is None or b is None or a == b:
        return 0
    if not isinstance(a, tuple):
        return _squashed(abs(a - b)) if isinstance(a, int) else 1
    in_place = sum(map(_difference, a, b))
    # One wrong item moves all that follow it in a sorted list, so count what is missing as well.
    missing = len(set(a) ^ set(b)) / 2
    return abs(len(a) - len(b)) + min(in_place, missing + in_place / 16)


def _squashed(gap: float) -> float:
    """Between 0.5 and 1, so that one large gap does not outweigh several checks."""
    return 1 - 1 / (2 * max(gap, 1))

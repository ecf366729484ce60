"""Turns Python's operators into the ops that an op set has for them."""

from __future__ import annotations

import sys
from dis import opname
from functools import cache
from types import FrameType
from typing import Any

import numpy as np

from opwright.builder.ambient import AMBIENT, operators_in, user_site
from opwright.builder.dispatch import add_operation
from opwright.builder.scope import Environment, Scope, environment_of
from opwright.dtypes import String, dtype_name
from opwright.errors import DTypeError, RegistrationError
from opwright.ir.nodes import Operand, Output, Owner
from opwright.registry.calling import names_keyword
from opwright.registry.op_set import OpSet, op_set_of
from opwright.shapes import element_count
from opwright.spec.operators import OPERATORS

__opwright_plumbing__ = True


def current_scope(home: Owner) -> Scope:
    """The scope of the function or rule that is being built or, outside any, the root of `home`."""
    return AMBIENT.get().scope or environment_of(home).scope


def apply_operator(env: Environment, operator: str, owner: Operand[Any], *operands: Any) -> Any:
    """Create the op that backs a Python operator for the dtype of `owner`."""
    scope = AMBIENT.get().scope or env.scope
    if operator in ("eq", "ne"):
        if isinstance(operands[1], Operand):
            return Comparison(scope, operator, *operands)
        if not is_tensor_like(operands[1], strings=owner.dtype is String):
            return NotImplemented
    return _create(scope, operator, owner, operands)


def is_tensor_like(value: object, strings: bool = False) -> bool:
    if isinstance(value, (str, bytes)):
        return strings
    is_array = hasattr(value, "__array__") and not isinstance(value, type)
    return is_array or isinstance(value, (int, float, complex, list, tuple, range))


def _create(
    scope: Scope, operator: str, owner: Operand[Any], operands: tuple[Any, ...]
) -> Operand[Any]:
    op_set = scope.env.operators
    if author := AMBIENT.get().author:
        op_set = op_set_of(author)
        op_set = op_set if operator in op_set.operators else None
    op_set = op_set or _default_operators()
    names = op_set.operators.get(operator)
    if not names:
        symbol = OPERATORS[operator].symbol
        raise DTypeError(f"no op of {op_set.package} backs the operator {symbol}.")
    op_type = op_set.op_type(names[0])
    if len(names) > 1:
        dtype = dtype_name(owner.dtype)
        candidates = map(op_set.op_type, names)
        op_type = next((c for c in candidates if c.definition.first_takes(dtype)), op_type)
    if rule := op_type.find("operator_rule"):
        asks = names_keyword(rule, 1 + len(operands), "operator")
        keywords = {"operator": OPERATORS[operator].symbol} if asks else {}
        with operators_in(scope, op_type, user_site()):
            result: Operand[Any] = rule(scope, *operands, **keywords)
        return result
    absent = (None,) * (len(op_type.definition.inputs) - len(operands))
    op = add_operation(scope, op_type, operands + absent, op_type.no_attrs, None)
    return Output(op, op.output_tensors[0])


class Comparison(Operand[np.bool_]):
    """`a == b` or `a != b` of two operands.

    Lists and dicts also compare operands, to find one. So the op is created only when the result
    is first used as an operand, and its truth is decided without the op.
    """

    __slots__ = ("_author", "_operands", "_operator", "_scope", "_site")

    def __init__(self, scope: Scope, operator: str, *operands: Operand[Any]) -> None:
        self._scope, self._operator, self._operands = scope, operator, operands
        self._author, self._site = AMBIENT.get().author, user_site(3)

    def __getattr__(self, name: str) -> Any:
        if name not in ("_op", "_tensor"):
            raise AttributeError(f"'Operand' object has no attribute {name!r}")
        with operators_in(self._scope, self._author, self._site):
            created = _create(self._scope, self._operator, self._operands[0], self._operands)
        self._op, self._tensor = created._op, created._tensor
        return getattr(self, name)

    def __bool__(self) -> bool:
        return self._are_equal() == (self._operator == "eq")

    def _are_equal(self) -> bool:
        x, y = self._operands
        a, b = x._tensor, y._tensor
        # `x != x` asks for NaN. Lists and dicts never compare an object with itself.
        if a is b and (x is not y or (self._operator == "eq" and a.graph is not None)):
            return True
        if a.graph is None and b.graph is None:
            try:
                return bool(np.all(a.value == b.value))
            except ValueError:  # their shapes do not broadcast
                return False
        if not (_has_many(x.shape) or _has_many(y.shape) or _is_searching(sys._getframe(2))):
            raise DTypeError(
                f"whether {x!r} equals {y!r} is not known until the graph runs.\n"
                "  To branch on it, pass it to a conditional op or a helper such as cond. To ask "
                "whether they are one tensor, use opwright.same_tensor."
            )
        return a is b


def _is_searching(caller: FrameType) -> bool:
    """Whether the caller is running `x in items`, which looks for an operand and not a value."""
    return opname[caller.f_code.co_code[caller.f_lasti]] == "CONTAINS_OP"


def _has_many(shape: Any) -> bool:
    """Whether a tensor has too many elements to be a condition."""
    return (element_count(size for size in shape or () if size is not None) or 0) > 1


@cache
def _default_operators() -> OpSet:
    from importlib.metadata import entry_points  # slow to import

    packages = sorted({point.module for point in entry_points(group="opwright.operators")})
    if len(packages) != 1:
        found = f"Several claim to be the default: {', '.join(packages)}. " if packages else ""
        raise RegistrationError(
            f"Python operators need an op set. {found}Choose one with Graph(operators=...) or "
            "Eager(operators=...)."
        )
    return op_set_of(packages[0])

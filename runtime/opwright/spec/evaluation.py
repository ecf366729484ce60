"""Evaluates expressions, in three-valued logic: `None` is unknown, also as an item of a list."""

from __future__ import annotations

import ast
import operator
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from opwright.errors import ShapeError
from opwright.spec.attrs import UNSET
from opwright.spec.dtypes import as_written
from opwright.spec.expressions import Expression, parse_expression

MAX_STEPS = 1_000_000
"""One evaluation takes a step for each part that it computes and each item that it visits."""
MAX_BITS = 256

Values: TypeAlias = Mapping[str, Any]
"""Attrs and axes by name. An absent attr is `None`, and a name that is missing is unknown."""
InputShapes: TypeAlias = Mapping[str, Any]
"""Each input's shape; for a list, a tuple of shapes; for an absent input, `UNSET`."""

_Locals: TypeAlias = dict[str, Any]
_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_brief = reprlib.Repr()
_brief.maxtuple, _brief.maxlevel, _brief.maxother = 16, 3, 200


class EvaluationError(ShapeError):
    """An expression has no value, as when an index is out of range."""


class Constraint(NamedTuple):
    """What every call of an op must satisfy, and the author's words for one that does not."""

    check: str
    message: str = ""

    @property
    def expression(self) -> Expression:
        return parse_expression(self.check)

    def holds(self, values: Values, inputs: InputShapes) -> bool | None:
        """`None` if that depends on something unknown or absent. A check with no value fails."""
        try:
            verdict: bool | None = evaluate(self.expression, values, inputs)
        except EvaluationError:
            return False
        return verdict

    def explain(self, values: Values, inputs: InputShapes) -> str:
        """Why a call fails this constraint, with the values that the check read."""
        evaluation, cause = _Evaluation(values, inputs), "is false"
        try:
            evaluation.value(self.expression.tree, {})
        except EvaluationError as error:
            cause = f"cannot be computed ({error})"
        return f"{self.message} `{' '.join(self.check.split())}` {cause}{evaluation}.".lstrip()


def evaluate(expression: Expression, values: Values, inputs: InputShapes) -> Any:
    """The value, with tuples for lists, or `None` if it is unknown; or an `EvaluationError`."""
    evaluation = _Evaluation(values, inputs)
    try:
        return evaluation.value(expression.tree, {})
    except EvaluationError as error:
        problem = f"`{expression.text}` cannot be computed ({error}){evaluation}."
        raise EvaluationError(problem) from None


class _Evaluation:
    def __init__(self, values: Values, inputs: InputShapes) -> None:
        self._values, self._inputs = values, inputs
        self._steps = 0
        self._read: dict[str, Any] = {}

    def __str__(self) -> str:
        """What was read, as the end of a sentence."""
        read = [f"{name} {_brief.repr(as_written(value))}" for name, value in self._read.items()]
        return f": {', '.join(read)}" if read else ""

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise EvaluationError(f"it takes more than the limit of {MAX_STEPS:,} steps")

    def value(self, node: ast.expr | None, local: _Locals) -> Any:
        self._spend(1)
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                if name in local:
                    return local[name]
                return self._noted(name) if name in self._values else self._input(node, local)
            case ast.BinOp(left, op, right):
                return self._apply(type(op), self.value(left, local), self.value(right, local))
            case ast.Compare():
                return self._decide(self._comparisons(node, local), decisive=False)
            case ast.Call(ast.Name("rank" | "shape" as function), [argument]):
                shape = self._input(argument, local)
                return shape if function == "shape" or shape is None else len(shape)
            case ast.Call(ast.Name(function), arguments):
                return self._call(function, [self.value(each, local) for each in arguments])
            case ast.Subscript(sequence, index):
                return self._subscript(self.value(sequence, local), index, local)
            case ast.Attribute(ast.Name(name), field) if name not in local:
                return self._noted(name, field)
            case ast.Attribute(struct, field):
                return getattr(self.value(struct, local), field, None)
            case ast.BoolOp(op, operands):
                verdicts = (self.value(operand, local) for operand in operands)
                return self._decide(verdicts, decisive=isinstance(op, ast.Or))
            case ast.UnaryOp(op, operand):
                known = self.value(operand, local)
                return None if known is None else not known if isinstance(op, ast.Not) else -known
            case ast.IfExp(test, body, otherwise):
                known = self.value(test, local)
                return None if known is None else self.value(body if known else otherwise, local)
            case ast.List(items) | ast.Tuple(items):
                return tuple(self.value(item, local) for item in items)
            case ast.GeneratorExp(item, loops) | ast.ListComp(item, loops):
                return self._comprehension(item, loops, local)
        raise AssertionError(node)

    def _noted(self, name: str, field: str = "") -> Any:
        value = getattr(self._values.get(name), field, None) if field else self._values[name]
        self._read[f"{name}.{field} is" if field else f"{name} is"] = value
        return value

    def _input(self, node: ast.expr, local: _Locals) -> Any:
        """An input stands for its shape. Here its name wins over that of an axis."""
        if not isinstance(node, ast.Name) or node.id in local:
            return self.value(node, local)
        if (shape := self._inputs.get(node.id, UNSET)) is UNSET:
            return None
        self._read[f"{node.id} has shape"] = shape
        return shape

    def _is_absent(self, node: ast.expr, local: _Locals) -> bool | None:
        if isinstance(node, ast.Attribute):
            struct = self.value(node.value, local)
            return None if struct is None else getattr(struct, node.attr) is None
        assert isinstance(node, ast.Name)
        if node.id in self._inputs:
            return self._inputs[node.id] is UNSET
        return self._values[node.id] is None if node.id in self._values else None

    def _apply(self, op: type[ast.AST], left: Any, right: Any) -> Any:
        if right == 0 and op in (ast.FloorDiv, ast.Mod):
            raise EvaluationError("it divides by zero")
        if left is None or right is None:
            return None
        if isinstance(left, tuple):
            self._spend(len(left) + len(right))
        result = _OPERATORS[op](left, right)
        if isinstance(result, int) and result.bit_length() > MAX_BITS:
            raise EvaluationError(f"a number needs more than the limit of {MAX_BITS} bits")
        return result

    def _decide(self, verdicts: Iterable[bool | None], *, decisive: bool) -> bool | None:
        """`or` if true is decisive, else `and`."""
        result: bool | None = not decisive
        try:
            for verdict in verdicts:
                if verdict is None:
                    result = None
                elif verdict == decisive:
                    return decisive
        except EvaluationError:
            # An unknown operand may yet turn out to guard the one that failed.
            if result is not None or self._steps > MAX_STEPS:
                raise
        return result

    def _comparisons(self, node: ast.Compare, local: _Locals) -> Iterator[bool | None]:
        left = self.value(node.left, local)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand, local)
            if isinstance(op, ast.Is | ast.IsNot):
                verdict = self._is_absent(node.left, local)
            elif isinstance(op, ast.Eq | ast.NotEq):
                verdict = self._equal(left, right)
            elif isinstance(op, ast.In | ast.NotIn):
                matches = [None] if right is None else (self._equal(left, each) for each in right)
                verdict = self._decide(matches, decisive=True)
            else:
                verdict = self._apply(type(op), left, right)
            negated = isinstance(op, ast.IsNot | ast.NotEq | ast.NotIn)
            yield None if verdict is None else verdict != negated
            left = right

    def _equal(self, left: Any, right: Any) -> bool | None:
        self._spend(1)
        if left is None or right is None:
            return None
        if not isinstance(left, tuple):
            return bool(as_written(left) == as_written(right))
        pairs = map(self._equal, left, right)
        return len(left) == len(right) and self._decide(pairs, decisive=False)

    def _subscript(self, items: Any, index: ast.expr, local: _Locals) -> Any:
        if isinstance(index, ast.Slice):
            parts = (index.lower, index.upper, index.step)
            bounds = [part and self.value(part, local) for part in parts]
            if items is None or bounds.count(None) > parts.count(None):
                return None
            if bounds[2] == 0:
                raise EvaluationError("a slice has a step of zero")
            self._spend(len(taken := items[slice(*bounds)]))
            return taken
        position = self.value(index, local)
        if items is None or position is None:
            return None
        if not -len(items) <= position < len(items):
            raise EvaluationError(f"the index {position} is out of range for {_brief.repr(items)}")
        return items[position]

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension], local: _Locals) -> Any:
        """The items, or `None` if it is unknown which there are."""
        if not loops:
            return (self.value(item, local),)
        if (source := self.value(loops[0].iter, local)) is None:
            return None
        items: list[Any] = []
        local = dict(local)
        for each in source:
            self._bind(loops[0].target, each, local)
            kept = self._decide((self.value(test, local) for test in loops[0].ifs), decisive=False)
            more = self._comprehension(item, loops[1:], local) if kept else ()
            if kept is None or more is None:
                return None
            items += more
        return tuple(items)

    def _bind(self, target: ast.expr, value: Any, local: _Locals) -> None:
        self._spend(1)
        if isinstance(target, ast.Name):
            local[target.id] = value
            return
        assert isinstance(target, ast.Tuple | ast.List)
        if value is not None and len(value) != len(target.elts):
            raise EvaluationError(f"{_brief.repr(value)} must have {len(target.elts)} items")
        for position, part in enumerate(target.elts):
            self._bind(part, value and value[position], local)

    def _call(self, function: str, arguments: list[Any]) -> Any:
        if None in arguments:
            return None
        first = arguments[0]
        if function in ("len", "abs"):
            return len(first) if function == "len" else abs(first)
        if function == "range":
            if arguments[2:] == [0]:
                raise EvaluationError("a range has a step of zero")
            self._spend(len(numbers := range(*arguments)[: MAX_STEPS + 1]))
            return tuple(numbers)
        items = arguments if function in ("min", "max") and len(arguments) > 1 else first
        self._spend(len(items) * len(arguments))
        match function:
            case "all" | "any":
                return self._decide(items, decisive=function == "any")
            case "zip":
                if len(set(map(len, arguments))) > 1:
                    raise EvaluationError("the lists in a zip differ in length")
                return tuple(zip(*arguments, strict=True))
            case "distinct":
                known = [as_written(item) for item in items if item is not None]
                return len(set(known)) == len(known) and (len(known) == len(items) or None)
            case "sum" | "prod":
                op, start = (ast.Add, 0) if function == "sum" else (ast.Mult, 1)
                return reduce(lambda total, item: self._apply(op, total, item), items, start)
            case _ if None in items:
                return None
            case "sorted":
                return tuple(sorted(items))
            case "index":
                if as_written(arguments[1]) not in (written := list(map(as_written, items))):
                    raise EvaluationError(f"{arguments[1]} is not in {_brief.repr(items)}")
                return written.index(as_written(arguments[1]))
        if not items:
            raise EvaluationError(f"an empty list has no {function}")
        return min(items) if function == "min" else max(items)

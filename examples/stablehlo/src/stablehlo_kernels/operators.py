"""What Python's operators mean. Unlike the ops, they repeat a scalar to fit the other side."""

from typing import Any

from opwright import Operand, OperandLike, Scope, ShapeError, operator_rule
from opwright.extend import as_operand
from stablehlo_ops import (
    Add,
    And,
    BroadcastInDim,
    Compare,
    ComparisonDirection,
    Divide,
    DotDimensionNumbers,
    DotGeneral,
    Multiply,
    Or,
    Subtract,
    Xor,
)

_OPS: dict[str, Any] = {
    "+": Add,
    "-": Subtract,
    "*": Multiply,
    "/": Divide,
    "&": And,
    "|": Or,
    "^": Xor,
}
_DIRECTIONS: dict[str, ComparisonDirection] = {
    "==": "EQ",
    "!=": "NE",
    ">=": "GE",
    ">": "GT",
    "<=": "LE",
    "<": "LT",
}


@operator_rule(*_OPS.values())
def arithmetic(scope: Scope, *sides: OperandLike[Any], operator: str) -> Operand[Any]:
    result: Operand[Any] = _OPS[operator].create(scope, *_matched(scope, *sides))
    return result


@operator_rule(Compare)
def comparison(scope: Scope, *sides: OperandLike[Any], operator: str) -> Operand[Any]:
    lhs, rhs = _matched(scope, *sides)
    return Compare.create(scope, lhs, rhs, _DIRECTIONS[operator])


@operator_rule(DotGeneral)
def matrix_product(scope: Scope, *sides: OperandLike[Any]) -> Operand[Any]:
    lhs, rhs = _operands(scope, *sides)
    if not (lhs.shape and rhs.shape and len(lhs.shape) <= 2 and len(rhs.shape) <= 2):
        shapes = f"{lhs.shape} and {rhs.shape}"
        raise ShapeError(f"@ takes vectors and matrices, not the shapes {shapes}. Use DotGeneral.")
    numbers = DotDimensionNumbers(
        lhs_contracting_dimensions=[len(lhs.shape) - 1], rhs_contracting_dimensions=[0]
    )
    return DotGeneral.create(scope, lhs, rhs, numbers)


def _operands(scope: Scope, *sides: OperandLike[Any]) -> list[Operand[Any]]:
    dtype = next(side.dtype for side in sides if isinstance(side, Operand))
    return [as_operand(scope, x, None if hasattr(x, "dtype") else dtype) for x in sides]


def _matched(scope: Scope, *sides: OperandLike[Any]) -> list[Operand[Any]]:
    operands = _operands(scope, *sides)
    shape = next((x.shape for x in operands if x.shape), ())
    if not shape or all(x.shape != () for x in operands):
        return operands
    sizes = [size for size in shape if size is not None]
    if len(sizes) < len(shape):
        raise ShapeError(f"a scalar cannot be repeated to {shape}, as that has an unknown size.")
    return [BroadcastInDim.create(scope, x, sizes, []) if x.shape == () else x for x in operands]

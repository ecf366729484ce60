"""The Python operators that an op can back."""

from typing import NamedTuple


class Operator(NamedTuple):
    """How an operator is written, and how many operands it takes."""

    symbol: str
    arity: int


# The keys are the names in Python's `operator` module, without a trailing underscore. "stack" is
# for a list that holds operands where one tensor is needed; its op takes that list.
OPERATORS = {
    "add": Operator("+", 2),
    "sub": Operator("-", 2),
    "mul": Operator("*", 2),
    "truediv": Operator("/", 2),
    "floordiv": Operator("//", 2),
    "mod": Operator("%", 2),
    "pow": Operator("**", 2),
    "matmul": Operator("@", 2),
    "and": Operator("&", 2),
    "or": Operator("|", 2),
    "xor": Operator("^", 2),
    "lshift": Operator("<<", 2),
    "rshift": Operator(">>", 2),
    "lt": Operator("<", 2),
    "le": Operator("<=", 2),
    "gt": Operator(">", 2),
    "ge": Operator(">=", 2),
    "eq": Operator("==", 2),
    "ne": Operator("!=", 2),
    "stack": Operator("[,]", 1),
    "getitem": Operator("[]", 2),
    "neg": Operator("-", 1),
    "invert": Operator("~", 1),
    "abs": Operator("abs", 1),
}

"""What a graph and eager mode have in common."""

from __future__ import annotations

import importlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from contextvars import ContextVar
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from opwright.building.dispatch import create_operation
from opwright.building.operand import Operand, Output
from opwright.building.operation import Operation
from opwright.building.scope import Scope
from opwright.building.tensor import Tensor
from opwright.checking.signature import Signature
from opwright.dtypes import dtype_name
from opwright.errors import ArgumentError, DTypeError, NotFoundError, RegistrationError
from opwright.opsets.opset import LOADED, OpSet
from opwright.spec.operators import OPERATORS

if TYPE_CHECKING:
    from opwright.building.graph import Graph

__opwright_plumbing__ = True

Operators = ModuleType | str | OpSet | None

TRACING: ContextVar[Scope | None] = ContextVar("tracing", default=None)
"""The scope that operators use while a function body or a gradient rule is being built."""
IMPLEMENTING: ContextVar[OpSet | None] = ContextVar("implementing", default=None)
"""The op set whose rule or composite is running. Its code cannot know the user's operators."""


class Environment(ABC):
    """A place where ops are created.

    Args:
        operators: The generated package, or its name, whose ops back `+`, `@`, `[]` and the like.
            The default is the package that the `opwright.operators` entry point names.
    """

    graph: Graph | None
    """The graph that this environment's tensors belong to."""

    def __init__(self, *, operators: Operators = None) -> None:
        self.operators = operators if operators is None else op_set_of(operators)
        self.scope = Scope(self)
        """The root scope."""
        self.traces: dict[Hashable, Any] = {}
        """For tracing helpers: functions that capture operands from here, and so end with it."""

    @abstractmethod
    def add(
        self, scope: Scope, signature: Signature, inputs: Sequence[Tensor], name: str | None
    ) -> Operation:
        """Record or run a checked call."""

    @abstractmethod
    def add_constant(self, scope: Scope, tensor: Tensor, name: str | None = None) -> Operation:
        """Make a read-only array that nobody else holds the output of a new `Const`."""

    @abstractmethod
    def output_for(self, tensor: Tensor) -> Output[Any]:
        """One of this environment's tensors as an operand."""

    @abstractmethod
    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        """What an op must wait for here so that it runs after `op`."""

    def unique_prefix(self, prefix: str) -> str:
        return prefix

    def adopt(self, operand: Operand[Any]) -> Tensor:
        """The tensor that stands for `operand` here."""
        tensor = operand._tensor
        if tensor.graph is self.graph:
            return tensor
        if tensor.graph is None:
            raise ArgumentError(
                f"{operand!r} is eager, but the op is in a graph; pass its numpy()."
            )
        place = "eager mode" if self.graph is None else "a different one"
        raise ArgumentError(f"{operand!r} belongs to a graph, but the op is in {place}.")

    def apply_operator(
        self, operator: str, owner: Operand[Any], operands: tuple[object, ...]
    ) -> Operand[Any]:
        """Create the op that backs a Python operator for the dtype of `owner`."""
        scope = TRACING.get() or self.scope
        if author := IMPLEMENTING.get():
            op_set = author if operator in author.operators else _default_operators()
        else:
            op_set = scope.env.operators or _default_operators()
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
            result: Operand[Any] = rule(scope, *operands)
            return result
        absent = (None,) * (len(op_type.definition.inputs) - len(operands))
        return create_operation(scope, op_type, operands + absent).outputs[0]


def op_set_of(operators: ModuleType | str | OpSet) -> OpSet:
    """The op set of a generated package, which may be given by its name."""
    if isinstance(operators, OpSet):
        return operators
    if isinstance(operators, str):
        try:
            operators = importlib.import_module(operators)
        except ImportError as error:
            raise NotFoundError(f"the op set cannot be imported: {error}") from error
    package = operators.__name__ if isinstance(operators, ModuleType) else None
    if package not in LOADED:
        raise ArgumentError(f"an op set must be a generated package, not {operators!r}.")
    return LOADED[package]


@cache
def _default_operators() -> OpSet:
    from importlib.metadata import entry_points

    packages = sorted({point.module for point in entry_points(group="opwright.operators")})
    if len(packages) != 1:
        found = f"Several claim to be the default: {', '.join(packages)}. " if packages else ""
        raise RegistrationError(
            f"Python operators need an op set. {found}Choose one with Graph(operators=...) or "
            "Eager(operators=...)."
        )
    return op_set_of(packages[0])

"""Scopes, which say where new ops go, and what the environments behind them have in common."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from types import ModuleType
from typing import Any, TypeAlias, final, overload

from opwright.dtypes import Array, DType, as_dtype
from opwright.errors import ArgumentError, DTypeError, OpwrightError, attributed
from opwright.inference.cache import checked_call
from opwright.inference.literals import to_array
from opwright.ir.call import Call, OpType
from opwright.ir.layout import SINGLE
from opwright.ir.nodes import (
    Function,
    OpBacked,
    Operand,
    Operation,
    Owner,
    Placement,
    Tensor,
    Tensors,
)
from opwright.ir.operand_types import DTypeLike, HasDType, LiteralLike, T
from opwright.registry.core_ops import CONST, PLACEHOLDER
from opwright.registry.op_set import OpSet, op_set_of
from opwright.shapes import ShapeLike

__opwright_plumbing__ = True

Operators: TypeAlias = ModuleType | str | OpSet | None

_is_name = re.compile(r"[\w.][\w.\-/>]*", re.ASCII).fullmatch


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not _is_name(name):
        raise ArgumentError(f"{name!r} is not a name; allowed are letters, digits and _ . - / >.")
    return name


@final
class Scope(Placement):
    """An immutable set of choices for new ops. Start from `graph.scope` or `Eager().scope`."""

    __slots__ = ()

    env: Environment

    def __repr__(self) -> str:
        return f"<Scope {self.prefix!r} of {type(self.env).__name__}>"

    def with_sub_scope(self, name: str) -> Scope:
        """A scope whose ops are named `name/...`. A name that is in use gains a number."""
        prefix = self.env.unique_prefix(self.prefix + checked_name(name).rstrip("/"))
        return Scope(self.env, f"{prefix}/", None, self.device, self.control_inputs)

    def with_name(self, name: str) -> Scope:
        """A scope whose ops are called `name`, in place of the name of their type."""
        return Scope(self.env, self.prefix, checked_name(name), self.device, self.control_inputs)

    def with_device(self, device: str) -> Scope:
        """A scope whose ops ask for `device`. The NumPy runtime records it and runs on the CPU."""
        if not isinstance(device, str):
            raise DTypeError(f'a device is a string such as "/CPU:0", not {device!r}.')
        return Scope(self.env, self.prefix, self.name, device, self.control_inputs)

    def with_control_dependencies(self, ops: Iterable[Operation | OpBacked]) -> Scope:
        """A scope whose ops also wait for `ops`. In eager mode, those have run already."""
        if isinstance(ops, (Operation, OpBacked)):
            ops = [ops]
        added: list[Operation] = []
        for item in ops:
            op = item.op if isinstance(item, OpBacked) else item
            if not isinstance(op, Operation):
                raise DTypeError(f"a control dependency is an op or an operand, not {item!r}.")
            added += self.env.adopt_control(op)
        controls = tuple(dict.fromkeys([*self.control_inputs, *added]))
        return Scope(self.env, self.prefix, self.name, self.device, controls)

    def placeholder(
        self, dtype: DTypeLike[T], shape: ShapeLike = None, *, name: str | None = None
    ) -> Operand[T]:
        """An input of a graph, to be fed when it runs."""
        try:
            call = checked_call(PLACEHOLDER, (dtype, shape), (), (), self.env)
            return self.env.add(self, call, (), name).outputs[0]
        except OpwrightError as error:
            raise refusal(error, self, PLACEHOLDER, name) from error.__cause__

    @overload
    def constant(self, value: HasDType[T], *, name: str | None = None) -> Operand[T]: ...
    @overload
    def constant(
        self, value: HasDType[T] | LiteralLike, dtype: DTypeLike[T], *, name: str | None = None
    ) -> Operand[T]: ...
    @overload
    def constant(
        self, value: LiteralLike, dtype: None = None, *, name: str | None = None
    ) -> Operand[Any]: ...
    def constant(self, value: Any, dtype: Any = None, *, name: str | None = None) -> Operand[Any]:
        """A fixed tensor that holds a copy of `value`."""
        try:
            if isinstance(value, Operand):
                dtype = dtype or value.dtype
            array, dtype = to_array(value, None if dtype is None else as_dtype(dtype))
            return shared_constant(self, array, dtype, name)
        except OpwrightError as error:
            raise attributed(error, "Const") from None


class Environment(Owner):
    """A place where ops are created.

    Args:
        operators: The generated package, or its name, whose ops back `+`, `@`, `[]` and the like.
            The default is the package that the `opwright.operators` entry point names.
    """

    graph: Environment | None

    def __init__(self, *, operators: Operators = None) -> None:
        self.operators = operators if operators is None else op_set_of(operators)
        self.scope = Scope(self)
        """The root scope."""
        self.functions: dict[str, Function] = {}
        """The function library: what `func` attrs can name."""
        self.traces: dict[Hashable, Any] = {}
        """For tracing helpers: functions that capture operands from here, and so end with it."""

    @abstractmethod
    def add(self, scope: Scope, call: Call, inputs: Tensors, name: str | None) -> Operation:
        """Record or run a checked call."""

    @abstractmethod
    def _append(
        self, scope: Scope, call: Call, inputs: Tensors, outputs: Tensors, name: str | None
    ) -> Operation:
        """Make the operation for outputs that exist already."""

    @abstractmethod
    def adopt_control(self, op: Operation) -> Sequence[Operation]:
        """What an op must wait for here so that it runs after `op`."""

    def add_constant(self, scope: Scope, tensor: Tensor, name: str | None = None) -> Operation:
        """Make a read-only array that nobody else changes the output of a new `Const`."""
        attrs = {"value": tensor.value, "dtype": tensor.type[0]}
        call: Call = Call(CONST, attrs, (), (), (SINGLE,), (tensor.type,), is_pure=True)
        return self._append(
            scope, call, (), (tensor,), None if name is None else checked_name(name)
        )

    def unique_prefix(self, prefix: str) -> str:
        return prefix

    def adopt(self, operand: Operand[Any]) -> Operand[Any]:
        """The operand that stands for `operand` here."""
        graph = operand._tensor.graph
        if graph is self.graph:
            return operand
        if graph is None:
            problem = "is eager, but the op is in a graph; pass its numpy()"
        else:
            place = "eager mode" if self.graph is None else "a different one"
            problem = f"belongs to a graph, but the op is in {place}"
        raise ArgumentError(f"{operand!r} {problem}.")


def environment_of(owner: Owner) -> Environment:
    """`operation.env` or `function.graph`, with its full type."""
    assert isinstance(owner, Environment)
    return owner


def shared_constant(
    scope: Scope, array: Array, dtype: DType, name: str | None = None
) -> Operand[Any]:
    """A constant that holds `array` itself, not a copy. Nothing may change the array afterwards."""
    array.setflags(write=False)
    return scope.env.add_constant(scope, Tensor((dtype, array.shape), array), name).outputs[0]


def refusal(error: Exception, scope: object, op_type: OpType, name: object) -> OpwrightError:
    """`error`, with the op that could not be created."""
    if isinstance(scope, Scope):
        name = scope.requested_name(op_type, name if isinstance(name, str) else None)
    return attributed(error, f"{op_type.name} {name or op_type.name!r}")


def require_scope(scope: object, user: str = "it") -> None:
    if type(scope) is not Scope:
        raise DTypeError(
            f"{user} needs a scope first, such as graph.scope or Eager().scope, "
            f"not {type(scope).__name__}."
        )

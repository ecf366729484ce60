"""The bases of generated wrappers and facades, and the call behind every `create`."""

# ruff: noqa: PYI019
from __future__ import annotations

import typing
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, overload

from typing_extensions import TypeVar

from opwright.builder.dispatch import add_operation
from opwright.builder.operators import is_tensor_like
from opwright.builder.scope import Scope, refusal, require_scope
from opwright.builder.views import BaseAttrs, operation_of
from opwright.errors import DTypeError
from opwright.inference.attrs import V, is_given
from opwright.ir.call import OpType
from opwright.ir.layout import regroup
from opwright.ir.nodes import OpBacked, Operand, Operation, Output
from opwright.ir.operand_types import T
from opwright.spec import UNSET

__opwright_plumbing__ = True

W = TypeVar("W", bound="Wrapper")
Item = TypeVar("Item", default=Any)
# jedi cannot follow `Self` through an inherited method.
F = typing.TypeVar("F", bound="Facade")

_blank = object.__new__


class Wrapper(OpBacked):
    """A typed handle on one operation."""

    __slots__ = ()

    OP_NAME: ClassVar[str]
    """The op's name in its definition."""
    _TYPE: ClassVar[OpType]
    _IS_OPERAND: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if op_type := vars(cls).get("_TYPE"):
            op_type.wrapper = cls
            for view in filter(None, map(vars(cls).get, ("Attrs", "Inputs"))):
                view._TYPE = op_type

    def __init__(self, op: Operation) -> None:
        """Wrap an operation that exists already. To make a new one, call `create`."""
        self._op = operation_of(op, self._TYPE, type(self).__name__)

    def _outputs(self) -> list[Any]:
        return regroup(self._op.call.output_layout, self._op.outputs)

    def _output(self, index: int) -> V:  # type: ignore[type-var]
        group: V = self._outputs()[index]
        return group

    def __eq__(self, other: object) -> bool:
        if is_tensor_like(other):
            raise DTypeError(f"{self!r} is not one tensor; compare the output that you mean.")
        return isinstance(other, type(self)) and self._op is other._op

    def __hash__(self) -> int:
        return hash(self._op)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._op.name!r}>"


def create_op(
    wrapper: type[W],
    scope: Scope,
    name: str | None,
    inputs: tuple[Any, ...] = (),
    passed: tuple[Any, ...] = (),
    attrs: BaseAttrs | None = None,
) -> W:
    """What every generated `create` calls, with a value for each input and each settable attr."""
    op_type = wrapper._TYPE
    if attrs is not None:
        if not isinstance(attrs, BaseAttrs) or attrs._TYPE is not op_type:
            error = DTypeError(f"attrs is {attrs!r}, but must be a {wrapper.__name__}.Attrs.")
            raise refusal(error, scope, op_type, name)
        pairs, held = zip(op_type.definition.settable, passed, strict=True), attrs._use()
        passed = tuple([v if is_given(a, v) else held.get(a.name, UNSET) for a, v in pairs])
    created = _blank(wrapper)
    op = created._op = add_operation(scope, op_type, inputs, passed, name)
    if wrapper._IS_OPERAND:
        created._tensor = op.output_tensors[0]  # type: ignore[attr-defined]
    return created


class NoOutput(Wrapper):
    """An op that is run only for its effect."""

    __slots__ = ()


class SingleOutput(Operand[T], Wrapper):  # type: ignore[misc]
    """An op with one output, which the wrapper stands for."""

    __slots__ = ()

    _IS_OPERAND = True

    def __init__(self, op: Operation) -> None:
        """Wrap an operation that exists already. To make a new one, call `create`."""
        super().__init__(op)
        self._tensor = self._op.output_tensors[0]


class ListOutput(Wrapper, Sequence[Operand[T]]):
    """An op whose one output is a list, which the wrapper stands for."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self._op.output_tensors)

    def __iter__(self) -> Iterator[Operand[T]]:
        return iter(self._op.outputs)

    @overload
    def __getitem__(self, index: int) -> Operand[T]: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Operand[T]]: ...
    def __getitem__(self, index: int | slice) -> Operand[T] | Sequence[Operand[T]]:
        if isinstance(index, slice):
            return self._op.outputs[index]
        return Output(self._op, self._op.output_tensors[index])


class MultiOutput(Wrapper, Generic[Item]):
    """An op with several outputs, or an optional one. It unpacks to one item for each."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Item]:
        return iter(self._outputs())


class Facade:
    """The ops of one group, bound to a scope."""

    def __init__(self, scope: Scope) -> None:
        require_scope(scope, "Ops")
        self._scope = scope

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in {self._scope!r}>"

    @classmethod
    def create(cls: type[F], scope: Scope) -> F:
        """The ops, bound to `scope`."""
        return cls(scope)

    @property
    def scope(self) -> Scope:
        """The scope in which ops are created."""
        return self._scope

    def with_sub_scope(self: F, name: str) -> F:
        """The same ops in `scope.with_sub_scope(name)`."""
        return self.create(self._scope.with_sub_scope(name))

    def with_name(self: F, name: str) -> F:
        """The same ops in `scope.with_name(name)`."""
        return self.create(self._scope.with_name(name))

    def with_device(self: F, device: str) -> F:
        """The same ops in `scope.with_device(device)`."""
        return self.create(self._scope.with_device(device))

    def with_control_dependencies(self: F, ops: Sequence[Operation | OpBacked]) -> F:
        """The same ops in `scope.with_control_dependencies(ops)`."""
        return self.create(self._scope.with_control_dependencies(ops))

"""A typed wrapper around the variable ops."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Generic

import numpy as np
from opwright import (
    UNSET,
    ArgumentError,
    DTypeError,
    DTypeLike,
    Graph,
    Operand,
    OperandLike,
    Operation,
    Resource,
    Scope,
    Shape,
    ShapeLike,
    Unset,
)
from opwright.dtypes import as_dtype, dtype_name
from opwright.extend import (
    FunctionGraph,
    OpBacked,
    T,
    as_operand,
    current_scope,
    is_tensor_like,
    require_scope,
)
from opwright.shapes import as_shape
from opwright_ops import state
from opwright_ops.control import NoOp

from opwright_flow.arguments import list_of

__opwright_plumbing__ = True

Indices = OperandLike[np.int32] | OperandLike[np.int64]


class Variable(Generic[T]):
    """A tensor that keeps its value from one run to the next.

    In a graph, each session has its own value, which is set by running `initializer`. In eager
    mode it is set at once. Each method creates one op, in `scope` if that is given, and otherwise
    in the function that is being traced or at the root of the variable's environment.

    Args:
        dtype: For an initial value that is a Python number or list.
        shape: What all values must fit. The default is the shape of the initial value.
    """

    def __init__(
        self,
        scope: Scope,
        initial_value: OperandLike[T],
        *,
        name: str | None = None,
        dtype: DTypeLike[T] | None = None,
        shape: ShapeLike | Unset = UNSET,
    ) -> None:
        require_scope(scope, "Variable")
        name = name or scope.name or "Variable"
        if isinstance(scope.env, FunctionGraph):
            raise ArgumentError(
                f"Variable {name!r} is created inside a traced function. Create it outside; the "
                "function can use it from there."
            )
        own, graph = scope.with_sub_scope(name), scope.env if isinstance(scope.env, Graph) else None
        # A loaded graph may have a variable of this name already.
        while graph is not None and own.prefix[:-1] in graph:
            own = scope.with_sub_scope(name)
        value = as_operand(own, initial_value, None if dtype is None else as_dtype(dtype))
        self.name = own.prefix[:-1]
        self.dtype: type[T] = value.dtype if dtype is None else as_dtype(dtype)
        self.shape: Shape = value.shape if shape is UNSET else as_shape(shape)
        self.handle: Operand[Resource] = state.VarHandleOp.create(
            Scope(scope.env, device=scope.device),
            dtype=self.dtype,
            shape=self.shape,
            shared_name="" if graph is None else self.name,
            debug_name=self.name if graph is None else "",
            name=self.name,
        )
        initializer = self.assign(value, scope=own)
        # An eager operation holds its inputs, and the first value should not outlive its use.
        self.initializer: Operation = group(own, []) if graph is None else initializer
        """The operation that assigns the initial value."""

    def __repr__(self) -> str:
        return f"<Variable {self.name!r} {dtype_name(self.dtype)} shape={self.shape}>"

    def __eq__(self, other: object) -> bool:
        if is_tensor_like(other):
            raise DTypeError(f"{self!r} is not an operand; compare its read().")
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def _place(self, scope: Scope | None) -> Scope:
        return scope or current_scope(self.handle.op.env)

    def _arguments(self, scope: Scope | None, value: Any) -> tuple[Scope, Operand[T]]:
        scope = self._place(scope)
        return scope, as_operand(scope, value, self.dtype)

    def read(self, scope: Scope | None = None) -> Operand[T]:
        """The value at the time when this op runs. No later write changes it."""
        return state.ReadVariableOp.create(self._place(scope), self.handle, self.dtype)

    def gather(self, indices: Indices, scope: Scope | None = None) -> Operand[T]:
        """The rows at `indices`."""
        positions: Any = indices
        return state.ResourceGather.create(self._place(scope), self.handle, positions, self.dtype)

    def is_initialized(self, scope: Scope | None = None) -> Operand[np.bool_]:
        return state.VarIsInitializedOp.create(self._place(scope), self.handle)

    def assign(self, value: OperandLike[T], scope: Scope | None = None) -> Operation:
        scope, operand = self._arguments(scope, value)
        return state.AssignVariableOp.create(scope, self.handle, operand).op

    def assign_add(self, value: OperandLike[T], scope: Scope | None = None) -> Operation:
        scope, operand = self._arguments(scope, value)
        return state.AssignAddVariableOp.create(scope, self.handle, operand).op

    def assign_sub(self, value: OperandLike[T], scope: Scope | None = None) -> Operation:
        scope, operand = self._arguments(scope, value)
        return state.AssignSubVariableOp.create(scope, self.handle, operand).op

    def scatter_update(
        self, indices: Indices, rows: OperandLike[T], scope: Scope | None = None
    ) -> Operation:
        """Replace the rows at `indices`."""
        return self._scatter(state.ResourceScatterUpdate, indices, rows, scope)

    def scatter_add(
        self, indices: Indices, rows: OperandLike[T], scope: Scope | None = None
    ) -> Operation:
        """Add to the rows at `indices`. Repeated indices add up."""
        return self._scatter(state.ResourceScatterAdd, indices, rows, scope)

    def _scatter(self, wrapper: Any, indices: Any, rows: Any, scope: Scope | None) -> Operation:
        scope, operand = self._arguments(scope, rows)
        op: Operation = wrapper.create(scope, self.handle, indices, operand).op
        return op


def group(scope: Scope, ops: Iterable[Operation | OpBacked]) -> Operation:
    """One operation that runs all of `ops`."""
    require_scope(scope, "group")
    return NoOp.create(scope.with_control_dependencies(ops)).op


def initializer(scope: Scope, variables: Iterable[Variable[Any]]) -> Operation:
    """One operation that gives each of `variables` its initial value."""
    require_scope(scope, "initializer")
    return group(scope, [each.initializer for each in list_of("initializer", Variable, variables)])

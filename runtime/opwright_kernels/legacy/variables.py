"""Variables that are passed by reference."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from opwright import (
    ArgumentError,
    Array,
    Context,
    DType,
    Reference,
    Shape,
    ShapeError,
    Static,
    kernel,
    shape_rule,
)
from opwright.dtypes import dtype_name
from opwright.shapes import compatible, merge

from opwright_kernels.state.cell import LOCK, Cell


class _Variable(Reference):
    """Its value is in a cell, so that the kernels for handles can change it in place."""

    __slots__ = ("cell",)

    def __init__(self, name: str, dtype: DType, shape: Shape) -> None:
        super().__init__(name)
        self.cell = Cell(name, dtype, shape)

    @property
    def is_set(self) -> bool:
        return self.cell.is_initialized

    @property
    def shape(self) -> Shape:
        with LOCK:
            return self.read().shape if self.is_set else None

    def read(self) -> Array:
        return self.cell.read() if self.is_set else super().read()

    def write(self, value: Array) -> None:
        self.cell.write(value)


@shape_rule("Variable")
def _first_variable_shape(*, shape: Shape) -> Shape:
    return shape or None


@kernel("VariableV2")
def variable(
    *, shape: Shape, dtype: DType, container: str, shared_name: str, context: Context
) -> Reference:
    if context.op_name is None:
        raise ArgumentError("it works only in a graph. In eager mode, use VarHandleOp.")
    name = shared_name or context.op_name
    key = ("VariableV2", container, name, dtype_name(dtype))
    return context.resource(key, lambda: _Variable(name, dtype, shape))


@kernel("Variable")
def first_variable(
    *, shape: Shape, dtype: DType, container: str, shared_name: str, context: Context
) -> Reference:
    return variable(
        shape=shape or None,
        dtype=dtype,
        container=container,
        shared_name=shared_name,
        context=context,
    )


def variable_at(ref: Reference | Array) -> _Variable:
    if not isinstance(ref, _Variable):
        raise ArgumentError("its first input must be a VariableV2 that is not fed.")
    return ref


@shape_rule("Assign")
def _assign_shape(ref: Static, value: Static, *, validate_shape: bool) -> Shape:
    return merge(ref.shape, value.shape) if validate_shape else value.shape


@kernel("Assign")
def assign(ref: Reference, value: Array) -> Reference:
    target = variable_at(ref)
    # Even without `validate_shape`: the ops that read the variable have relied on its shape.
    if not compatible(value.shape, declared := target.cell.held[1]):
        raise ShapeError(f"value has shape {value.shape}, but must fit {declared}.")
    target.write(value)
    return target


def _update(ref: Reference, combine: Callable[[Array, Array], Array], amount: Array) -> Reference:
    target = variable_at(ref)
    with LOCK:
        target.write(np.asarray(combine(target.read(), amount)))
    return target


@kernel("AssignAdd")
def assign_add(ref: Reference, value: Array) -> Reference:
    return _update(ref, np.add, value)


@kernel("AssignSub")
def assign_sub(ref: Reference, value: Array) -> Reference:
    return _update(ref, np.subtract, value)


@kernel("ApplyGradientDescent")
def apply_gradient_descent(var: Reference, alpha: Array, delta: Array) -> Reference:
    return _update(var, np.subtract, alpha * delta)


@kernel("IsVariableInitialized")
def is_variable_initialized(ref: Reference) -> np.bool_:
    return np.bool_(variable_at(ref).is_set)

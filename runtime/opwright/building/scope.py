"""Scopes: where new ops go, and the name, device and control dependencies that they get."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, final, overload

from opwright.building.operand import DTypeLike, HasDType, LiteralLike, OpBacked, Operand, T
from opwright.building.operation import Operation
from opwright.building.tensor import Tensor
from opwright.checking.literals import to_array
from opwright.dtypes import as_dtype
from opwright.errors import ArgumentError, DTypeError, OpwrightError, attributed
from opwright.shapes import ShapeLike

if TYPE_CHECKING:
    from opwright.building.environment import Environment
    from opwright.opsets.opset import OpType

__opwright_plumbing__ = True

_is_name = re.compile(r"[\w.][\w.\-/>]*", re.ASCII).fullmatch


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not _is_name(name):
        raise ArgumentError(f"{name!r} is not a name; allowed are letters, digits and _ . - / >.")
    return name


@final
class Scope:
    """An immutable set of choices for new ops. Start from `graph.scope` or `Eager().scope`."""

    __slots__ = ("control_inputs", "device", "env", "name", "prefix")

    def __init__(
        self,
        env: Environment,
        prefix: str = "",
        name: str | None = None,
        device: str = "",
        control_inputs: tuple[Operation, ...] = (),
    ) -> None:
        self.env = env
        self.prefix = prefix
        self.name = name
        self.device = device
        self.control_inputs = control_inputs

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

    def requested_name(self, op_type: OpType, name: str | None) -> str:
        """The full name of a new op, before it is made unique."""
        return self.prefix + (name or self.name or op_type.default_name)

    def placeholder(
        self, dtype: DTypeLike[T], shape: ShapeLike = None, *, name: str | None = None
    ) -> Operand[T]:
        """An input of a graph, to be fed when it runs."""
        from opwright.building.dispatch import create_operation
        from opwright.opsets.core_ops import PLACEHOLDER

        attrs = {"dtype": dtype, "shape": shape}
        return create_operation(self, PLACEHOLDER, (), attrs, name).outputs[0]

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
            return self.env.add_constant(self, Tensor((dtype, array.shape), array), name).outputs[0]
        except OpwrightError as error:
            raise attributed(error, "Const") from None


def require_scope(scope: object, user: str = "it") -> None:
    if type(scope) is not Scope:
        raise DTypeError(
            f"{user} needs a scope first, such as graph.scope or Eager().scope, "
            f"not {type(scope).__name__}."
        )

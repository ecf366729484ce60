"""The bases of generated `Attrs` and `Inputs` classes."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, cast, overload

from typing_extensions import TypeVar

from opwright.errors import DTypeError, NotFoundError, OpwrightError, attributed, did_you_mean
from opwright.inference.attrs import V, checked_value, comparable, default_value, is_given
from opwright.ir.call import OpType
from opwright.ir.layout import regroup
from opwright.ir.nodes import OpBacked, Operand, Operation
from opwright.spec import AttrDef

W_co = TypeVar("W_co", bound=OpBacked, default=Any, covariant=True)


def operation_of(op: object, op_type: OpType | None, user: str) -> Operation:
    """The operation behind `op`, which must be of `op_type`."""
    operation = op.op if isinstance(op, OpBacked) else op
    if not isinstance(operation, Operation):
        raise DTypeError(f"{user} takes an operation, not {op!r}.")
    if op_type is not None and operation.op_type is not op_type:
        raise DTypeError(
            f"{user} takes a {op_type.name} operation of {op_type.op_set.package}, but "
            f"{operation.name!r} is a {operation.type} of {operation.op_type.op_set.package}."
        )
    return operation


class BaseAttrs:
    """An op's optional attrs. Immutable: each setter returns a changed copy."""

    __slots__ = ("_unused", "_values")

    _TYPE: ClassVar[OpType]

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._unused: str | None = None

    def _use(self) -> dict[str, Any]:
        self._unused = None
        return self._values

    def _get(self, name: str) -> V:  # type: ignore[type-var]
        values = self._use()
        attr = self._TYPE.definition.attr_by_name[name]
        value: V = values[name] if name in values else default_value(attr)
        return value

    def _with(self, name: str, value: object) -> V:  # type: ignore[type-var]
        attr = self._TYPE.definition.attr_by_name[name]
        values = {key: kept for key, kept in self._use().items() if key != name}
        try:
            if is_given(attr, value):
                values[name] = checked_value(attr, value)
        except OpwrightError as error:
            raise attributed(error, self._TYPE.name) from None
        changed = type(self)()
        changed._values, changed._unused = values, name
        return cast(V, changed)

    def __del__(self) -> None:
        if name := getattr(self, "_unused", None):
            warnings.warn(
                f"the result of {type(self).__qualname__}.{name}(...) was dropped, never used. "
                "Attrs are immutable: pass the copy that a setter returns.",
                RuntimeWarning,
                stacklevel=2,
            )

    def _key(self) -> tuple[Any, ...]:
        optional = (attr for attr in self._TYPE.definition.settable if not attr.required)
        return tuple(comparable(self._get(attr.name)) for attr in optional)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self._TYPE, self._key()))

    def __repr__(self) -> str:
        calls = "".join(f".{name}({value!r})" for name, value in self._use().items())
        return f"{type(self).__qualname__}(){calls}"

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {"_values": self._use(), "_unused": None}


class BaseInputs(OpBacked, Generic[W_co]):
    """A read-only view of an operation's inputs and attrs."""

    __slots__ = ()

    _TYPE: ClassVar[OpType | None] = None

    @overload
    def __init__(self, op: W_co) -> None: ...
    @overload
    def __init__(self, op: Operation | OpBacked) -> None: ...
    def __init__(self, op: Operation | OpBacked) -> None:
        self._op = operation_of(op, self._TYPE, type(self).__qualname__)

    def _input(self, index: int) -> V:  # type: ignore[type-var]
        op = self._op
        if op.call.layout == op.call.op_type.flat_layout:
            return cast(V, op.env.output_for(op.input_tensors[index]))
        group, output_for = regroup(op.call.layout, op.input_tensors)[index], op.env.output_for
        if isinstance(group, tuple):
            return cast(V, tuple(map(output_for, group)))
        return cast(V, group and output_for(group))

    def _attr(self, name: str) -> V:  # type: ignore[type-var]
        value: V = self._op.call.attrs[name]
        return value

    @property
    def wrapper(self) -> W_co:
        """The operation's typed wrapper, which has its outputs by name."""
        wrapper = self._op.op_type.wrapper
        if wrapper is None:
            raise NotFoundError(f"{self._op.type} has no wrapper class.")
        return cast(W_co, wrapper(self._op))

    @property
    def outputs(self) -> tuple[Operand[Any], ...]:
        """The operation's outputs, with lists flattened."""
        return self._op.outputs

    def attributes(self) -> tuple[AttrDef, ...]:
        """The definitions of all attrs, in order."""
        return self._op.definition.attrs

    def attribute_names(self) -> tuple[str, ...]:
        """The names of all attrs, in the definition's order."""
        return tuple(self._op.attrs)

    def attribute_value(self, name: str) -> Any:
        """The value of the attr that the definition calls `name`."""
        return self._op.attrs[self.attribute_metadata(name).name]

    def attribute_values(self) -> Mapping[str, Any]:
        """Every attr's value, by name."""
        return dict(self._op.attrs)

    def attribute_metadata(self, name: str) -> AttrDef:
        """The attr's definition: its type, default and limits."""
        attrs = self._op.definition.attr_by_name
        if name not in attrs:
            raise NotFoundError(
                f'{self._op.type} has no attr "{name}"; it has {", ".join(attrs) or "none"}.'
                + did_you_mean(str(name), attrs)
            )
        return attrs[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._op is other._op

    def __hash__(self) -> int:
        return hash(self._op)

    def __repr__(self) -> str:
        op = self._op
        fields = dict(
            zip(op.definition.input_names, regroup(op.call.layout, op.inputs), strict=True)
        )
        fields |= op.attrs
        shown = "".join(f", {name}={value!r}" for name, value in fields.items())
        return f"{type(self).__qualname__}({self._op.name!r}{shown})"


def inputs_view(op: Operation) -> Any:
    """The `Inputs` view that the op's rules get."""
    return op.op_type.wrapper.Inputs(op) if op.op_type.wrapper else BaseInputs(op)

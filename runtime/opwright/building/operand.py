"""Operands: the typed values that ops take and give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from opwright.building.tensor import Tensor
from opwright.dtypes import dtype_name
from opwright.errors import DTypeError
from opwright.shapes import Shape

if TYPE_CHECKING:
    from opwright.building.operation import Operation

__opwright_plumbing__ = True

T = TypeVar("T", bound=np.generic, default=Any)
_T_co = TypeVar("_T_co", bound=np.generic, covariant=True)


class HasDType(Protocol[_T_co]):
    """A NumPy array or scalar."""

    @property
    def dtype(self) -> np.dtype[_T_co]: ...


class OpBacked:
    """Something that stands for an operation, or for a part of one."""

    __slots__ = ("_op",)

    _op: Operation

    @property
    def op(self) -> Operation:
        """The operation behind this."""
        return self._op


class Operand(OpBacked, Generic[T]):
    """A tensor of dtype `T`: computed already in eager mode, by a `Session` in a graph.

    `==` asks whether two operands are the same tensor, so that they can be keys of a feed.
    """

    __slots__ = ("_tensor",)

    _tensor: Tensor
    __array_priority__ = 100  # NumPy then leaves `array + operand` to `__radd__`

    @property
    def dtype(self) -> type[T]:
        """The scalar type of the elements."""
        return self._tensor.type[0]

    @property
    def shape(self) -> Shape:
        """The sizes, with `None` for an unknown one; `None` if the rank is unknown."""
        return self._tensor.type[1]

    def as_output(self) -> Output[T]:
        """This tensor as an output of its operation."""
        return Output(self._op, self._tensor)

    def numpy(self) -> NDArray[T]:
        """A copy of an eager operand's value. `np.asarray(operand)` is a read-only view of it."""
        return self._value().copy()

    def _value(self) -> NDArray[T]:
        if self._tensor.graph is not None:
            raise DTypeError(
                f"{self!r} is part of a graph and has no value yet. Get one from Session.run."
            )
        value: NDArray[T] = self._tensor.value
        return value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        view = self._value().view()
        view.setflags(write=False)
        return np.array(view, dtype, copy=copy)

    def _item(self) -> Any:
        value = self._value()
        if value.size != 1:
            raise DTypeError(f"{self!r} is not a single value.")
        return value.item()

    def __bool__(self) -> bool:
        return bool(self._item())

    def __int__(self) -> int:
        return int(self._item())

    def __float__(self) -> float:
        return float(self._item())

    def __format__(self, spec: str) -> str:
        return format(self._item(), spec) if spec else str(self)

    def __contains__(self, item: object) -> bool:
        # Without this, Python would compare `item` with each row by `==`, and find nothing.
        return np.asarray(item) in self._value()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operand) and self._tensor is other._tensor

    def __hash__(self) -> int:
        return hash(self._tensor)

    def __repr__(self) -> str:
        about = f"{self.as_output().name!r} {dtype_name(self.dtype)} shape={self.shape}"
        if self._tensor.graph is None:
            about += " " + np.array2string(self._tensor.value, threshold=20, separator=", ")
        return f"<{type(self).__name__} {about}>"

    def __iter__(self) -> Iterator[Operand[T]]:
        # Without this, Python would index a graph operand forever.
        if not self.shape or self.shape[0] is None:
            raise DTypeError(f"{self!r} cannot be iterated over: it has no known first size.")
        return (self[index] for index in range(self.shape[0]))

    def _apply(self, operator: str, *operands: object) -> Operand[Any]:
        return self._op.env.apply_operator(operator, self, operands)

    def __add__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("add", self, other)

    def __radd__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("add", other, self)

    def __sub__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("sub", self, other)

    def __rsub__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("sub", other, self)

    def __mul__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("mul", self, other)

    def __rmul__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("mul", other, self)

    def __truediv__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("truediv", self, other)

    def __rtruediv__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("truediv", other, self)

    def __floordiv__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("floordiv", self, other)

    def __rfloordiv__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("floordiv", other, self)

    def __mod__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("mod", self, other)

    def __rmod__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("mod", other, self)

    def __pow__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("pow", self, other)

    def __rpow__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("pow", other, self)

    def __matmul__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("matmul", self, other)

    def __rmatmul__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("matmul", other, self)

    def __and__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("and", self, other)

    def __rand__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("and", other, self)

    def __or__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("or", self, other)

    def __ror__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("or", other, self)

    def __xor__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("xor", self, other)

    def __rxor__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("xor", other, self)

    def __lshift__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("lshift", self, other)

    def __rlshift__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("lshift", other, self)

    def __rshift__(self, other: OperandLike[T]) -> Operand[T]:
        return self._apply("rshift", self, other)

    def __rrshift__(self, other: HasDType[T] | LiteralLike) -> Operand[T]:
        return self._apply("rshift", other, self)

    def __lt__(self, other: OperandLike[T]) -> Operand[np.bool_]:
        return self._apply("lt", self, other)

    def __le__(self, other: OperandLike[T]) -> Operand[np.bool_]:
        return self._apply("le", self, other)

    def __gt__(self, other: OperandLike[T]) -> Operand[np.bool_]:
        return self._apply("gt", self, other)

    def __ge__(self, other: OperandLike[T]) -> Operand[np.bool_]:
        return self._apply("ge", self, other)

    def __neg__(self) -> Operand[T]:
        return self._apply("neg", self)

    def __invert__(self) -> Operand[T]:
        return self._apply("invert", self)

    def __abs__(self) -> Operand[T]:
        return self._apply("abs", self)

    def __getitem__(self, key: object) -> Operand[T]:
        return self._apply("getitem", self, key)


class Output(Operand[T]):
    """An operand that is known only by its place among its operation's outputs."""

    __slots__ = ()

    def __init__(self, op: Operation, tensor: Tensor) -> None:
        self._op = op
        self._tensor = tensor

    @property
    def index(self) -> int:
        """The position in `op.outputs`."""
        return self._op.output_tensors.index(self._tensor)

    @property
    def name(self) -> str:
        """The name for `Graph.output`, such as `"layer/BiasAdd:0"`."""
        return f"{self._op.name}:{self.index}"


_Scalar: TypeAlias = complex | str | bytes
# Deeper lists are not looked into, as a recursive alias makes jedi crash.
LiteralLike: TypeAlias = _Scalar | Sequence[_Scalar | Sequence[_Scalar | Sequence[Any]]]
OperandLike: TypeAlias = Operand[T] | HasDType[T] | LiteralLike
"""What can be passed for an input of dtype `T`."""
DTypeLike: TypeAlias = type[T] | np.dtype[T]
"""What can be passed for a `type` attr."""

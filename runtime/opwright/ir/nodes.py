"""What a graph is made of. Tensors, operations, operands and functions all refer to each other."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from operator import index
from types import CodeType, MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeAlias, cast, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from opwright.dtypes import Array, String, dtype_name
from opwright.errors import DTypeError
from opwright.ir.call import Call, OpType, Rule, TensorType, Types
from opwright.ir.layout import regroup
from opwright.ir.operand_types import HasDType, Nested, T
from opwright.shapes import Shape
from opwright.spec import UNSET, OpDef, Unset

__opwright_plumbing__ = True

Site: TypeAlias = tuple[CodeType, int]
"""A place in a program: its code, and the offset of an instruction."""
_Method = TypeVar("_Method")
_Kind_co = TypeVar("_Kind_co", covariant=True, default=Any)


class Owner(ABC):
    """What operations need of the `Graph` or `Eager` that they belong to."""

    graph: Owner | None
    """The graph that its tensors belong to; `None` in eager mode."""
    apply_operator: Callable[..., Any]
    """Takes an operator's name, the operand that it was called on, and all its operands."""

    @abstractmethod
    def output_for(self, tensor: Tensor) -> Output[Any]:
        """One of its tensors as an operand."""

    @abstractmethod
    def trace(
        self, body: Rule, types: Types, name: str, author: OpType | str | None = None
    ) -> Function:
        """The function that `body(scope, *inputs)` builds, perhaps as a rule of the op `author`."""

    def pickled(self, operand: Operand[Any]) -> tuple[Any, ...]:
        raise DTypeError(f"{operand!r} cannot be pickled or copied apart from its {self!r}.")


class Placement:
    """Where an operation is: the data of a `Scope`."""

    __slots__ = ("control_inputs", "device", "env", "name", "prefix")

    def __init__(
        self,
        env: Owner,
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

    def requested_name(self, op_type: OpType, name: str | None) -> str:
        """The full name of a new op, before it is made unique."""
        return self.prefix + (name or self.name or op_type.default_name)


class Tensor:
    """A value's type and its source. Users see it through an `Operand`.

    An eager tensor does not point back at its operation. If it did, each result would keep the
    whole computation before it alive.
    """

    __slots__ = ("graph", "known", "op", "source", "type", "value")

    op: Operation
    """Only set in a graph."""
    known: Array | Unset | None
    """Only set in a graph: what shape rules were told about the value, once one has asked."""
    source: Tensor
    """Only set on a placeholder that stands, in a function, for this tensor from outside."""

    def __init__(self, type: TensorType, value: Any = None) -> None:
        self.type = type
        self.value: Any = value
        self.graph: Owner | None = None


Tensors: TypeAlias = Sequence[Tensor]


class Operation:
    """One node of a graph, or one finished step in eager mode. It never changes."""

    __slots__ = ("_name", "_place", "call", "input_tensors", "output_tensors", "position", "site")

    position: int
    """Only set in a graph: a number that is higher than those of its inputs' operations."""
    site: Site

    def __init__(
        self, place: Placement, name: str | None, call: Call, inputs: Tensors, outputs: Tensors
    ) -> None:
        self._place = place
        self._name = name
        self.call: Call[Function] = call
        self.input_tensors = inputs
        self.output_tensors = outputs

    def join(self, position: int, site: Site) -> None:
        """Finish an operation of a graph."""
        self.position, self.site = position, site
        for tensor in self.output_tensors:
            tensor.graph, tensor.op, tensor.known = self._place.env, self, UNSET

    @property
    def name(self) -> str:
        """The full name. In a graph, no other operation has it."""
        if self._name and self._place.env.graph is not None:
            return self._name
        return self._place.requested_name(self.call.op_type, self._name)

    @property
    def env(self) -> Owner:
        """The `Graph` or `Eager` that it belongs to."""
        return self._place.env

    @property
    def op_type(self) -> OpType:
        return self.call.op_type

    @property
    def definition(self) -> OpDef:
        return self.call.op_type.definition

    @property
    def type(self) -> str:
        """The op's name, such as `"BiasAdd"`."""
        return self.call.op_type.name

    @property
    def device(self) -> str:
        return self._place.device

    @property
    def control_inputs(self) -> tuple[Operation, ...]:
        """The operations that run before this one, though it reads nothing from them."""
        return self._place.control_inputs

    @property
    def inputs(self) -> tuple[Output[Any], ...]:
        """All inputs, with lists flattened and absent ones left out."""
        return tuple(map(self.env.output_for, self.input_tensors))

    @property
    def outputs(self) -> tuple[Output[Any], ...]:
        """All outputs, with lists flattened and absent ones left out."""
        return tuple([Output(self, tensor) for tensor in self.output_tensors])

    @property
    def outputs_by_name(self) -> dict[str, tuple[Output[Any], ...]]:
        """For each output in the definition, its tensors: one, a list of them, or none."""
        groups = regroup(self.call.output_layout, self.outputs)
        return {
            arg.name: (group,) if isinstance(group, Output) else group or ()
            for arg, group in zip(self.definition.outputs, groups, strict=True)
        }

    @property
    def attrs(self) -> Mapping[str, Any]:
        """Every attr: passed, inferred or default. An optional one that is absent is `None`."""
        return MappingProxyType(self.call.attrs)

    @property
    def created_at(self) -> str | None:
        """The `file:line` that added it to its graph."""
        if not hasattr(self, "site"):
            return None
        code, offset = self.site
        line = next(line for start, end, line in code.co_lines() if start <= offset < end)
        return f"{code.co_filename}:{line}"

    def __repr__(self) -> str:
        return f"<Operation {self.name!r} type={self.type}>"


class Function:
    """The part of `graph` that computes `outputs` from the placeholders `inputs`.

    `effects` are operations that run on every call, though no output needs them.
    """

    def __init__(
        self,
        name: str,
        graph: Owner,
        inputs: Sequence[Operand[Any]],
        outputs: Sequence[Operand[Any]],
        effects: Sequence[Operation] = (),
    ) -> None:
        self.name = name
        self.graph = graph
        self.inputs = tuple(inputs)
        self.outputs = tuple(outputs)
        self.effects = tuple(effects)
        self.derived: dict[Hashable, Any] = {}
        """For kernels and engines: what they make from this function, to be freed with it."""

    @property
    def has_gradient_rule(self) -> bool:
        """Whether Python code gives its gradient. No file can hold that."""
        return False

    def with_outputs(self, outputs: Sequence[Operand[Any]]) -> Function:
        """The same function, giving other operands of its graph. It shares the name and state."""
        return Function(self.name, self.graph, self.inputs, outputs, self.effects)

    def __repr__(self) -> str:
        return f"<Function {self.name!r}: {len(self.inputs)} in, {len(self.outputs)} out>"


class OpBacked:
    """Something that stands for an operation, or for a part of one."""

    __slots__ = ("_op",)

    _op: Operation

    @property
    def op(self) -> Operation:
        """The operation behind this."""
        return self._op


class _OfKind(Protocol[T, _Kind_co]):
    """An `Operand[T]` whose `T` is of a kind. mypy ignores the bound of a TypeVar in `self`."""

    @property
    def dtype(self) -> type[_Kind_co]: ...
    def as_output(self) -> Output[T]: ...


_Inexact: TypeAlias = _OfKind[T, np.inexact[Any]]
_Bits: TypeAlias = _OfKind[T, np.integer[Any] | np.bool_]


# The static types of the kinds of operator. A Python literal must be of the operand's kind.
@overload
def _arithmetic(x: Operand[T], y: Same[T] | Nested[int], /) -> Operand[T]: ...
@overload
def _arithmetic(x: _Inexact[T], y: Nested[complex], /) -> Operand[T]: ...
@overload
def _arithmetic(x: Operand[String], y: Nested[str], /) -> Operand[String]: ...
def _arithmetic(x: Any, y: Any, /) -> Any: ...
@overload
def _ordering(x: Operand[T], y: Same[T] | Nested[int], /) -> Operand[np.bool_]: ...
@overload
def _ordering(x: _Inexact[T], y: Nested[float], /) -> Operand[np.bool_]: ...
def _ordering(x: Any, y: Any, /) -> Any: ...
def _division(x: _Inexact[T], y: Same[T] | Nested[complex], /) -> Operand[T]: ...  # type: ignore[empty-body]
def _bitwise(x: _Bits[T], y: Same[T] | Nested[int], /) -> Operand[T]: ...  # type: ignore[empty-body]


def _binary(typed_like: _Method, operator: str, reflected: bool = False) -> _Method:
    def method(self: Operand[Any], other: object) -> Any:
        operands = (other, self) if reflected else (self, other)
        return self._op.env.apply_operator(operator, self, *operands)

    return cast(_Method, method)


class Operand(OpBacked, Generic[T]):
    """A tensor of dtype `T`: computed already in eager mode, by a `Session` in a graph."""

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

    @property
    def ndim(self) -> int | None:
        """The rank, if it is known."""
        return None if self.shape is None else len(self.shape)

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

    if not TYPE_CHECKING:  # or checkers would take `array * operand` for an array

        def __array__(self, dtype=None, copy=None):
            view = self._value().view()
            view.setflags(write=False)
            return np.array(view, dtype, copy=copy)

    def __dlpack__(self, **options: Any) -> Any:
        # A copy, as not every consumer can be told that a buffer is read-only.
        return cast(Array, self.numpy()).__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._value().__dlpack_device__()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._op.env.pickled(self)

    def __copy__(self) -> Self:
        return self

    def _item(self) -> Any:
        if self._value().size != 1:
            raise DTypeError(f"{self!r} is not a single value.")
        return self._value().item()

    def __bool__(self) -> bool:
        return bool(self._item())

    def __int__(self) -> int:
        return int(self._item())

    def __float__(self) -> float:
        return float(self._item())

    def __index__(self) -> int:
        return index(self._value())  # type: ignore[arg-type]

    def __format__(self, spec: str) -> str:
        return format(self._item(), spec) if spec else str(self)

    def __contains__(self, item: object) -> bool:
        return np.asarray(item) in self._value()

    def __len__(self) -> int:
        if not self.shape or self.shape[0] is None:
            raise DTypeError(f"{self!r} has no length and no rows: it has no known first size.")
        return self.shape[0]

    def __iter__(self) -> Iterator[Operand[T]]:
        return (self[row] for row in range(len(self)))

    def __hash__(self) -> int:
        return hash(self._tensor)

    def __repr__(self) -> str:
        about = f"{self.as_output().name!r} {dtype_name(self.dtype)} shape={self.shape}"
        if self._tensor.graph is None:
            about += " " + np.array2string(self._tensor.value, threshold=20, separator=", ")
        return f"<{type(self).__name__} {about}>"

    def _apply(self, operator: str, *others: object) -> Operand[Any]:
        result: Operand[Any] = self._op.env.apply_operator(operator, self, self, *others)
        return result

    def __eq__(self, other: object) -> Operand[np.bool_]:  # type: ignore[override]
        return self._apply("eq", other)

    def __ne__(self, other: object) -> Operand[np.bool_]:  # type: ignore[override]
        return self._apply("ne", other)

    def __neg__(self) -> Operand[T]:
        return self._apply("neg")

    def __invert__(self: _Bits[T]) -> Operand[T]:
        return self.as_output()._apply("invert")

    @overload
    def __abs__(self: Operand[np.complex64]) -> Operand[np.float32]: ...  # type: ignore[overload-overlap]
    @overload
    def __abs__(self: Operand[np.complex128]) -> Operand[np.float64]: ...
    @overload
    def __abs__(self) -> Operand[T]: ...
    def __abs__(self) -> Operand[Any]:
        return self._apply("abs")

    def __getitem__(self, key: object) -> Operand[T]:
        return self._apply("getitem", key)

    __add__ = _binary(_arithmetic, "add")
    __radd__ = _binary(_arithmetic, "add", True)
    __sub__ = _binary(_arithmetic, "sub")
    __rsub__ = _binary(_arithmetic, "sub", True)
    __mul__ = _binary(_arithmetic, "mul")
    __rmul__ = _binary(_arithmetic, "mul", True)
    __truediv__ = _binary(_division, "truediv")
    __rtruediv__ = _binary(_division, "truediv", True)
    __floordiv__ = _binary(_arithmetic, "floordiv")
    __rfloordiv__ = _binary(_arithmetic, "floordiv", True)
    __mod__ = _binary(_arithmetic, "mod")
    __rmod__ = _binary(_arithmetic, "mod", True)
    __pow__ = _binary(_arithmetic, "pow")
    __rpow__ = _binary(_arithmetic, "pow", True)
    __matmul__ = _binary(_arithmetic, "matmul")
    __rmatmul__ = _binary(_arithmetic, "matmul", True)
    __and__ = _binary(_bitwise, "and")
    __rand__ = _binary(_bitwise, "and", True)
    __or__ = _binary(_bitwise, "or")
    __ror__ = _binary(_bitwise, "or", True)
    __xor__ = _binary(_bitwise, "xor")
    __rxor__ = _binary(_bitwise, "xor", True)
    __lshift__ = _binary(_bitwise, "lshift")
    __rlshift__ = _binary(_bitwise, "lshift", True)
    __rshift__ = _binary(_bitwise, "rshift")
    __rrshift__ = _binary(_bitwise, "rshift", True)
    __lt__ = _binary(_ordering, "lt")
    __le__ = _binary(_ordering, "le")
    __gt__ = _binary(_ordering, "gt")
    __ge__ = _binary(_ordering, "ge")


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


def same_tensor(a: Operand[Any], b: Operand[Any]) -> bool:
    """Whether two operands stand for one tensor, whatever their values."""
    return a._tensor is b._tensor


Same: TypeAlias = Operand[T] | HasDType[T]
_Item: TypeAlias = Operand[T] | complex | str | bytes
OperandLike: TypeAlias = (
    _Item[T] | HasDType[T] | Sequence[_Item[T] | Sequence[_Item[T] | Sequence[Any]]]
)
"""What can be passed for an input of dtype `T`."""

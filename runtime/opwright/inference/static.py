"""What is known of a tensor before its graph runs."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from opwright.dtypes import Array, DType, Resource, dtype_kind
from opwright.errors import OpwrightError, ShapeError
from opwright.inference.attrs import comparable
from opwright.inference.results import apply_rule, evaluate
from opwright.ir.call import TensorType
from opwright.ir.nodes import Operand, Operation, Tensor
from opwright.shapes import Shape, Size, element_count, is_known
from opwright.spec import UNSET

SMALL = 64
"""Values are worked out ahead of a run only for tensors of at most this many elements."""


class Static:
    """A shape rule's view of an input. While the op runs, everything in it is known."""

    __slots__ = ("_position", "_reads", "_tensor")

    def __init__(
        self, tensor: Tensor, reads: dict[int, None] | None = None, position: int = 0
    ) -> None:
        self._tensor, self._position = tensor, position
        self._reads = {} if reads is None else reads

    @staticmethod
    def of(operand: Operand[Any]) -> Static:
        """What is known of an operand. Once its value has been read, it cannot be fed."""
        return Static(operand._tensor)

    @property
    def dtype(self) -> DType:
        return self._tensor.type[0]

    @property
    def shape(self) -> Shape:
        return self._tensor.type[1]

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    def size(self, axis: int) -> Size:
        """The size of one axis, or `None` if it or the rank is unknown."""
        return None if self.shape is None else self.shape[axis]

    @property
    def value(self) -> Array | None:
        """The whole value, if it is a constant or follows from constants and static shapes."""
        known = self._read()
        return known if _is_complete(known) else None

    @property
    def partial(self) -> Array | None:
        """The value as an object array with `None` for each unknown element.

        It is `None` itself if the tensor is not small, or if its shape is unknown.
        """
        if not _is_small(self._tensor):
            return None
        known = self._read()
        shape: Any = self.shape
        return np.full(shape, None) if known is None else known.astype(object)

    @property
    def held(self) -> TensorType | None:
        """For a resource handle: the dtype and shape of what it holds, where those are known.

        They are the `held` attribute of the handle's object or, before the graph runs, of the
        object that its op's value rule gives.
        """
        return _held(self._read())

    def as_shape(self) -> Shape:
        """A vector of sizes, read as a shape. Negative sizes are left for the rule to judge."""
        if self.rank not in (1, None):
            raise ShapeError(f"a shape must be a vector, not of shape {self.shape}.")
        partial = self.partial
        return None if partial is None else tuple(partial.tolist())

    def _read(self) -> Array | None:
        self._reads[self._position] = None
        return known_value(self._tensor)


def known_value(tensor: Tensor) -> Array | None:
    """The value or, as an object array with `None` in it, the part of it that is known."""
    if tensor.graph is None:
        value: Array = tensor.value
        return value
    pending = [tensor]
    while pending:
        current = pending[-1]
        if current.known is not UNSET:
            pending.pop()
        elif hasattr(current, "source"):
            # This recurses over the nesting of functions only, not over the depth of a graph.
            current.known = known_value(current.source)
        elif current.value is not None or not _can_work_out(current.op):
            current.known = current.value
        elif unread := [t for t in current.op.input_tensors if t.known is UNSET and _is_small(t)]:
            if values := _from_shapes_alone(current.op):
                _note(current.op, values)
            else:
                pending += unread
        else:
            _note(current.op, _work_out(current.op))
    assert tensor.known is not UNSET
    return tensor.known


def _note(op: Operation, values: Sequence[Array | None]) -> None:
    for output, known in zip(op.output_tensors, values, strict=True):
        output.known = known


def value_key(tensor: Tensor) -> Hashable:
    """Stands for all that a rule can learn of the value; `UNSET` if it is too big to keep."""
    known = known_value(tensor)
    if known is None:
        return None
    if tensor.type[0] is Resource:
        # Not the object, which the cache would keep alive.
        return cast(Hashable, (_held(known),))
    if known.size > SMALL:
        return UNSET
    return comparable(known) if known.dtype.hasobject else known.tobytes()


def held_type(handle: Operand[Any]) -> TensorType | None:
    """For a resource handle: the dtype and shape of what it holds, where those are known."""
    return _held(known_value(handle._tensor)) if handle.dtype is Resource else None


def declare_held(placeholder: Operand[Any], held: TensorType) -> None:
    """Tell shape rules what every handle that a function is given for `placeholder` holds."""
    placeholder._tensor.known = np.array(SimpleNamespace(held=held))


def _held(known: Array | None) -> TensorType | None:
    return None if known is None or known.size != 1 else getattr(known.item(), "held", None)


def is_complete(tensor: Tensor) -> bool:
    """Whether a rule that read the value saw all of it."""
    return _is_complete(known_value(tensor))


def _is_complete(known: Array | None) -> bool:
    return known is not None and not (known.dtype.hasobject and None in known.ravel().tolist())


def _is_small(tensor: Tensor) -> bool:
    shape = tensor.type[1]
    return is_known(shape) and (element_count(shape) or 0) <= SMALL


def _can_work_out(op: Operation) -> bool:
    if any(tensor.type[0] is Resource for tensor in op.output_tensors):
        return op.op_type.find("value_rule") is not None
    return op.call.is_pure and bool(op.input_tensors) and all(map(_is_small, op.output_tensors))


def _may_be_partly_known(op: Operation) -> bool:
    """Value rules are slow, and can say nothing of floats that come from nothing known."""
    kinds = {dtype_kind(tensor.type[0]) for tensor in op.output_tensors}
    return kinds != {"float"} or any(tensor.known is not None for tensor in op.input_tensors)


def _from_shapes_alone(op: Operation) -> Sequence[Array | None]:
    """The outputs of an op that only measures its inputs, which can then still be fed."""
    inputs, outputs = op.input_tensors, op.output_tensors
    if len(inputs) != len(outputs) or dtype_kind(outputs[0].type[0]) != "int":
        return ()
    values = _by_value_rule(op, [Tensor(tensor.type) for tensor in inputs])
    return values if all(map(_is_complete, values)) else ()


def _work_out(op: Operation) -> Sequence[Array | None]:
    inputs = op.input_tensors
    # The op's own run will report a failure, with its name and line.
    with suppress(OpwrightError):
        if op.call.is_pure and all(_is_small(t) and is_complete(t) for t in inputs):
            return evaluate(op.call, [known_value(tensor) for tensor in inputs])
        if _may_be_partly_known(op):
            return _by_value_rule(op, inputs)
    return [None] * len(op.output_tensors)


def _by_value_rule(op: Operation, inputs: Sequence[Tensor]) -> Sequence[Array | None]:
    if rule := op.op_type.find("value_rule"):
        with suppress(OpwrightError):
            partials = apply_rule(op.call, rule, [Static(tensor) for tensor in inputs])
            return list(map(_settled, partials, op.output_tensors))
    return [None] * len(op.output_tensors)


def _settled(partial: Any, tensor: Tensor) -> Array | None:
    if partial is None:
        return None
    known = np.asarray(partial, object)
    if _is_complete(known):
        return known.astype(tensor.type[0])
    return known if any(item is not None for item in known.flat) else None

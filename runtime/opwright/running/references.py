"""References: what stands in for an array where a definition says `ref: true`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from opwright.building.tensor import Layout, Tensor, tensor_count
from opwright.dtypes import Array
from opwright.errors import ArgumentError
from opwright.shapes import Shape
from opwright.spec import ArgDef

if TYPE_CHECKING:
    from opwright.building.operation import Operation


class Reference:
    """A place that holds an array. A kernel may return one for a `ref` output.

    A `ref` input receives the place itself. Any other input, and a fetch, receives what it holds
    at that moment.
    """

    __slots__ = ("_value", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self._value: Array | None = None

    @property
    def is_set(self) -> bool:
        return self._value is not None

    @property
    def shape(self) -> Shape:
        return None if self._value is None else self._value.shape

    def read(self) -> Array:
        if self._value is None:
            raise ArgumentError(f"the variable {self.name!r} is read before it has a value.")
        return self._value

    def write(self, value: Array) -> None:
        """Hold `value`, which nothing may change afterwards."""
        self._value = value.view()
        self._value.setflags(write=False)


def _ref_flags(args: Sequence[ArgDef], layout: Layout) -> list[bool]:
    lengths = map(tensor_count, layout)
    return [arg.ref for arg, length in zip(args, lengths, strict=True) for _ in range(length)]


def reference_outputs(op: Operation) -> list[Tensor]:
    """Those outputs of `op` whose values may be references."""
    outputs = op.signature.definition.outputs
    if not op.signature.definition.gives_references:
        return []
    flags = _ref_flags(outputs, op.signature.output_layout)
    return [tensor for tensor, is_ref in zip(op.output_tensors, flags, strict=True) if is_ref]


def dereferenced(value: Array | Reference) -> Array:
    return value.read() if isinstance(value, Reference) else value


def dereferencing(kernel: Callable[..., Any], op: Operation) -> Callable[..., Any]:
    """`kernel`, given the arrays behind the references that reach its ordinary inputs."""
    flags = _ref_flags(op.signature.definition.inputs, op.signature.layout)
    return lambda *values: kernel(
        *[v if is_ref else dereferenced(v) for v, is_ref in zip(values, flags, strict=True)]
    )

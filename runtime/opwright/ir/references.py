"""References: what stands in for an array where a definition says `ref: true`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from opwright.dtypes import Array
from opwright.errors import ArgumentError
from opwright.ir.layout import flat_args
from opwright.ir.nodes import Operation, Tensor
from opwright.shapes import Shape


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


def reference_outputs(op: Operation) -> list[Tensor]:
    """Those outputs of `op` whose values may be references."""
    if not op.definition.gives_references:
        return []
    args = flat_args(op.definition.outputs, op.call.output_layout)
    return [tensor for tensor, (arg, _) in zip(op.output_tensors, args, strict=True) if arg.ref]


def dereferenced(value: Array | Reference) -> Array:
    return value.read() if isinstance(value, Reference) else value


def dereferencing(kernel: Callable[..., Any], op: Operation) -> Callable[..., Any]:
    """`kernel`, given the arrays behind the references that reach its ordinary inputs."""
    flags = [arg.ref for arg, _ in flat_args(op.definition.inputs, op.call.layout)]
    return lambda *values: kernel(
        *[v if is_ref else dereferenced(v) for v, is_ref in zip(values, flags, strict=True)]
    )
